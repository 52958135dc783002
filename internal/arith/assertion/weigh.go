package assertion

import (
	"math/big"
	"slices"
	"strings"
)

// A candidate is a number in its sentence of the outline.
type candidate struct {
	mention
	sentence, at  int
	before, after string

	given, bold bool
	// stated is true if the sentence puts the number forward, as "is 42" does.
	stated bool
	// worked is true if it is the result of an equation.
	worked bool
	// incidental is true in a check, an explanation or an aside.
	incidental           bool
	operand, otherUnit   bool
	reported, superseded bool

	weight int
	why    string
}

// The weights are ranks more than measures: each outweighs those below it.
const (
	weightSuperseded = -400
	weightBoxed      = 120
	weightAnswer     = 100
	weightAsked      = 60
	weightOtherThing = -50
	weightUsedLater  = -30
	weightIncidental = -25
	weightBold       = 20
	weightInPassing  = -12
	weightWording    = 5
)

func (c *candidate) add(weight int, why string) {
	if c.weight += weight; c.why == "" {
		c.why = why
	}
}

func (c *candidate) rough() bool { return c.places < 0 || roughBefore.MatchString(c.before) }

// clause returns the words around the number, up to the nearest comma or conjunction.
func (c *candidate) clause() (before, after string) {
	before, after = c.before, c.after
	for _, mark := range []string{",", ";", " and ", " but ", " while ", " whereas ", " so ", "(", ")", string(fresh)} {
		if at := strings.LastIndex(before, mark); at >= 0 {
			before = before[at+len(mark):]
		}
		after, _, _ = strings.Cut(after, mark)
	}
	return before, after
}

// weigh returns the numbers that may be the answer, in order, each with its weight.
func weigh(sentences []sentence, q *question) []*candidate {
	var candidates []*candidate
	for i, s := range sentences {
		retracted := i+1 < len(sentences) && retraction.MatchString(sentences[i+1].text)
		for j, c := range s.candidates {
			if c.admit(q, i == len(sentences)-1) && (!retracted || j < len(s.candidates)-1) {
				c.weighWording(q)
				candidates = append(candidates, c)
			}
		}
	}
	if len(candidates) > 1 {
		markSuperseded(sentences, candidates)
		markIncidental(sentences, candidates)
		markUsedLater(sentences)
		markWorking(sentences, candidates)
		if q.larger || q.smaller {
			markWinner(sentences, candidates, q)
		}
	}
	return candidates
}

// admit strikes out what cannot be the answer.
func (c *candidate) admit(q *question, lastSentence bool) bool {
	if labelAfter.MatchString(c.after) || labelBefore.MatchString(c.before) && !c.inWords && !boxed.MatchString(c.before) {
		return false
	}
	if !lastSentence && c.places == 0 && c.value.Cmp(big.NewRat(10, 1)) < 0 && lineStart.MatchString(c.before) && listMarker.MatchString(c.after) && (c.sentence > 0 || c.value.Cmp(one) == 0) {
		return false
	}
	if c.operand = operandBefore.MatchString(c.before) || operandAfter.MatchString(c.after); c.operand {
		return false
	}
	if deniedBefore.MatchString(c.before) || deniedAfter.MatchString(c.after) || boundBefore.MatchString(c.before) {
		return false
	}
	if negativeWord.MatchString(c.before) {
		c.value = new(big.Rat).Neg(c.value)
		c.given = q.gives(c.mention)
	}
	c.worked = equalsBefore.MatchString(c.before)
	alone := aloneBefore.MatchString(c.before) && len(strings.Fields(c.after)) <= 2 && !strings.ContainsAny(c.after, "#@")
	named := boxed.MatchString(c.before) || answerBefore.MatchString(c.before) || answerAfter.MatchString(c.after) ||
		q.remainder && (remainderBefore.MatchString(c.before) || remainderAfter.MatchString(c.after))
	c.stated = alone || named || statedBefore.MatchString(c.before) || statedAfter.MatchString(c.after)
	offered := alternativeBefore.MatchString(c.before) || strings.HasPrefix(c.after, " or ")
	switch {
	case c.given && c.terms != nil && c.terms[1].Cmp(new(big.Rat).SetInt(c.value.Denom())) != 0:
		return false
	case c.given:
		picked := (q.larger || q.smaller) && strings.HasPrefix(c.after, " is ")
		return named || picked || offered || c.stated && !equalsAfter.MatchString(c.after) && (alone || c.worked || len(strings.Fields(c.after)) <= 1)
	case c.inWords && c.value.Cmp(one) == 0:
		return c.stated && !pronoun.MatchString(c.before) && len(strings.Fields(c.after)) <= 2
	}
	return true
}

// weighWording weighs a number by its own sentence.
func (c *candidate) weighWording(q *question) {
	c.reported = reported.MatchString(c.before)
	switch {
	case boxed.MatchString(c.before):
		c.add(weightBoxed, "it is boxed")
	case c.reported:
		c.add(weightInPassing+weightInPassing/2, "")
	case answerBefore.MatchString(c.before) || answerAfter.MatchString(c.after) || answerVia.MatchString(c.before):
		c.add(weightAnswer, "it is called the answer")
	case c.bold:
		c.add(weightBold, "it is in bold")
	}
	if !c.stated {
		c.add(weightInPassing, "")
	}
	if c.given {
		c.add(weightUsedLater, "")
	}
	before, after := c.clause()
	c.otherUnit = q.otherUnit(c.after)
	if c.otherUnit || rateAfter.MatchString(c.after) || rateBefore.MatchString(c.before) {
		c.add(weightOtherThing, "")
	}
	if earlierState.MatchString(before) || earlierState.MatchString(after) {
		c.add(weightIncidental, "")
	} else if q.left && leftWords.MatchString(before+" "+after) {
		c.add(weightWording, "")
	}
	c.weighDivision(q)
	c.weighComparison(q, before, after)
}

func (c *candidate) weighDivision(q *question) {
	quotient := quotientAfter.MatchString(c.after) || quotientBefore.MatchString(c.before)
	remainder := !quotient && (remainderBefore.MatchString(c.before) || remainderAfter.MatchString(c.after))
	switch {
	case q.remainder && remainder:
		c.add(weightAsked, "it is the remainder, which was asked for")
	case q.remainder && quotient:
		c.add(-weightBoxed, "")
	case remainder && !q.left:
		c.add(weightOtherThing, "")
	}
}

func (c *candidate) weighComparison(q *question, before, after string) {
	if margin := marginAfter.MatchString(c.after) || marginBefore.MatchString(c.before); margin && (q.larger || q.smaller) {
		c.add(weightOtherThing, "")
		return
	}
	wanted, unwanted, wins, loses := largerSide, smallerSide, ">", "<"
	if q.smaller {
		wanted, unwanted, wins, loses = unwanted, wanted, loses, wins
	}
	if !q.larger && !q.smaller {
		if contrastBefore.MatchString(c.before) {
			c.add(weightOtherThing, "")
		}
		return
	}
	// In "X is smaller than Y" the comparative describes X, and Y is the opposite.
	if contrastBefore.MatchString(c.before) {
		if !strings.Contains(before, "than") || !unwanted.MatchString(before) {
			c.add(weightOtherThing, "")
		}
		return
	}
	if rest, ok := strings.CutPrefix(c.after, after+", which "); ok {
		after, _, _ = strings.Cut(rest, ",")
	}
	switch before, after = strings.TrimSpace(before), strings.TrimSpace(after); {
	case unwanted.MatchString(before+" "+after) || strings.HasSuffix(before, wins) || strings.HasPrefix(after, loses):
		c.add(weightOtherThing, "")
	case wanted.MatchString(before+" "+after) || strings.HasSuffix(before, loses) || strings.HasPrefix(after, wins):
		c.add(weightAsked, "it is the side of the comparison that was asked for")
	}
}

// markSuperseded sets aside all that comes before the last correction, if a number is stated after it.
func markSuperseded(sentences []sentence, candidates []*candidate) {
	for i := len(sentences) - 1; i >= 0; i-- {
		for _, span := range slices.Backward(correction.FindAllStringIndex(sentences[i].text, -1)) {
			first := slices.IndexFunc(candidates, func(c *candidate) bool { return c.sentence > i || c.sentence == i && c.at > span[0] })
			if first < 0 || !slices.ContainsFunc(candidates[first:], func(c *candidate) bool { return !c.given && c.weight >= weightInPassing }) {
				continue
			}
			for _, c := range candidates[:first] {
				c.superseded = true
				c.add(weightSuperseded, "")
			}
			return
		}
	}
}

// markIncidental finds the checks, explanations and asides that follow a possible answer.
func markIncidental(sentences []sentence, candidates []*candidate) {
	at := slices.IndexFunc(candidates, func(c *candidate) bool { return !c.superseded && c.weight >= weightInPassing })
	if at < 0 {
		return
	}
	lead, digressing := candidates[at], false
	for i := lead.sentence; i < len(sentences); i++ {
		s, from := sentences[i], 0
		if i == lead.sentence {
			from = lead.at
		}
		digressing = digressing && !concluding.MatchString(s.text)
		for _, c := range s.candidates {
			if c.at <= from && i == lead.sentence {
				continue
			}
			since := s.text[max(from, c.at-len(c.before)):c.at]
			c.incidental = digressing || checking.MatchString(since) || explains.MatchString(since) ||
				strings.Count(since, "(") > strings.Count(since, ")") && !c.operand || inAside(s, c, since)
			if c.incidental {
				c.add(weightIncidental, "")
			}
		}
		digressing = digressing || checking.MatchString(s.text[from:]) || explains.MatchString(s.text[from:])
	}
}

// inAside reports whether c is in a "because" that follows another number of its sentence.
func inAside(s sentence, c *candidate, since string) bool {
	span := aside.FindStringIndex(since)
	if span == nil || thenSo.MatchString(since[span[0]:]) {
		return false
	}
	opens := c.at - len(since) + span[0]
	lead := strings.TrimRight(s.text[:opens], " ,;")
	if strings.HasSuffix(lead, " and") || strings.HasSuffix(lead, " but") || strings.HasSuffix(lead, " so") || strings.HasPrefix(since[span[0]:], "after") && strings.Contains(since[span[0]:], ",") {
		return false
	}
	return strings.ContainsRune(lead, fresh)
}

// markUsedLater finds intermediate results: those that a later step works on.
func markUsedLater(sentences []sentence) {
	used := map[string]bool{}
	for _, s := range slices.Backward(sentences) {
		// An equation that leads back to a number of the question is a check.
		check := false
		for _, c := range slices.Backward(s.candidates) {
			switch key := c.value.RatString(); {
			case c.worked && !c.operand:
				check = c.given || c.incidental
				fallthrough
			case !c.operand:
				if used[key] && !c.given {
					c.add(weightUsedLater, "")
					if answerVia.MatchString(c.before) {
						c.add(-weightAnswer, "")
					}
				}
			case !check && !c.incidental && strings.ContainsAny(c.after, "#@"):
				used[key] = true
			}
		}
	}
}

// markWorking treats equations as explanation when the answer opens by stating a result.
func markWorking(sentences []sentence, candidates []*candidate) {
	lead := candidates[0]
	for _, c := range candidates {
		if c.sentence == lead.sentence && c.weight >= lead.weight && !c.worked {
			lead = c
		}
	}
	if lead.sentence > 1 || lead.worked || lead.weight < 0 || continuing.MatchString(sentences[lead.sentence].text) ||
		equalsAfter.MatchString(lead.after) && !expansion.MatchString(lead.after) {
		return
	}
	for _, c := range candidates {
		if c.worked && c.start > lead.start && !c.incidental && !concluding.MatchString(sentences[c.sentence].text) {
			c.add(weightIncidental, "")
		}
	}
}

// markWinner follows "so B makes more" back to the number given for B.
func markWinner(sentences []sentence, candidates []*candidate, q *question) {
	side := largerSide
	if q.smaller {
		side = smallerSide
	}
	winner := ""
	for _, s := range sentences {
		if span := side.FindStringIndex(s.text); span != nil {
			if winner = lastParty(s.text[:span[0]]); winner == "" {
				winner = lastParty(strings.Split(s.text[span[1]:], "than")[0])
			}
		}
	}
	for _, c := range candidates {
		if winner != "" && lastParty(c.before) == winner {
			c.add(weightWording, "it belongs to the side that is said to win")
		}
	}
}

func lastParty(text string) string {
	all := party.FindAllStringSubmatch(text, -1)
	if all == nil {
		return ""
	}
	return strings.Join(all[len(all)-1][1:], "")
}
