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
	incidental, checking bool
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

func (c *candidate) rough() bool { return c.places < 0 || roughBefore.Match(c.before) }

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
		retracted := i+1 < len(sentences) && retraction.Match(sentences[i+1].text)
		for j, c := range s.candidates {
			if c.admit(q, i == len(sentences)-1) && (!retracted || j < len(s.candidates)-1) {
				c.weighWording(q, isPerOne(s.candidates, j))
				candidates = append(candidates, c)
			}
		}
	}
	if len(candidates) > 1 {
		markSuperseded(sentences, candidates)
		markIncidental(sentences, candidates)
		markUsedLater(sentences)
		markWorking(sentences, candidates, q)
		if q.larger || q.smaller {
			markWinner(sentences, candidates, q)
		}
	}
	return candidates
}

// admit strikes out what cannot be the answer.
func (c *candidate) admit(q *question, lastSentence bool) bool {
	if labelAfter.Match(c.after) || labelBefore.Match(c.before) && !c.inWords && !boxed.Match(c.before) {
		return false
	}
	if !lastSentence && c.places == 0 && c.value.Cmp(big.NewRat(10, 1)) < 0 && lineStart.Match(c.before) && listMarker.Match(c.after) && (c.sentence > 0 || c.value.Cmp(one) == 0) {
		return false
	}
	if q.places && digitBefore.Match(c.before) {
		return false
	}
	if c.noRemainder || q.remainder && remainderTerm.Match(c.before) && !equalsAfter.Match(c.after) {
		c.stated = true
		return q.remainder && !negation.Match(c.before)
	}
	negative := negativeWord.Match(c.before)
	share := q.percent && percentAfter.Match(c.after) && strings.HasSuffix(c.before, "@ is ")
	if c.operand = !negative && operandBefore.Match(c.before) || !share && operandAfter.Match(c.after); c.operand {
		return false
	}
	if deniedBefore.Match(c.before) || deniedAfter.Match(c.after) || boundBefore.Match(c.before) && !comparedNumber.Match(c.before) {
		return false
	}
	if negative {
		c.value = new(big.Rat).Neg(c.value)
		c.given = q.gives(c.mention)
	}
	c.worked = equalsBefore.Match(c.before)
	alone := aloneBefore.Match(c.before) && len(strings.Fields(c.after)) <= 2 && !strings.ContainsAny(c.after, "#@")
	named := boxed.Match(c.before) || answerBefore.Match(c.before) || answerAfter.Match(c.after) ||
		q.remainder && (remainderBefore.Match(c.before) || remainderAfter.Match(c.after))
	c.stated = alone || named || statedBefore.Match(c.before) || statedAfter.Match(c.after)
	offered := alternativeBefore.Match(c.before) || strings.HasPrefix(c.after, " or ")
	switch {
	case c.given && c.terms != nil && c.terms[1].Cmp(new(big.Rat).SetInt(c.value.Denom())) != 0:
		return false
	case c.given:
		picked := (q.larger || q.smaller) && strings.HasPrefix(c.after, " is ")
		return named || picked || offered || c.stated && !equalsAfter.Match(c.after) && (alone || c.worked || len(strings.Fields(c.after)) <= 1)
	case c.inWords && c.value.Cmp(one) == 0:
		return c.stated && len(strings.Fields(c.after)) <= 2
	}
	return true
}

// isPerOne reports whether the ith number of a sentence is what one of something comes to, as in "1 week is 7 days".
func isPerOne(all []*candidate, i int) bool {
	isOne := func(i int) bool { return i >= 0 && i < len(all) && all[i].value.Cmp(one) == 0 }
	return isOne(i-1) && perOneBefore.Match(all[i].before) || isOne(i+1) && perOneAfter.Match(all[i].after)
}

// weighWording weighs a number by its own sentence.
func (c *candidate) weighWording(q *question, perOne bool) {
	c.reported = reported.Match(c.before)
	switch {
	case boxed.Match(c.before):
		c.add(weightBoxed, "it is boxed")
	case c.reported:
		c.add(weightInPassing+weightInPassing/2, "")
	case answerBefore.Match(c.before) || answerAfter.Match(c.after) || answerVia.Match(c.before):
		c.add(weightAnswer, "it is called the answer")
	case c.bold && !thenSo.Match(c.after):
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
	if c.otherUnit || perOne || rateAfter.Match(c.after) || rateBefore.Match(c.before) {
		c.add(weightOtherThing, "")
	}
	if !q.earlier && earlierState.Match(before+" "+after) || partOf.Match(c.before) && !q.larger && !q.smaller || !q.percent && percentAfter.Match(c.after) {
		c.add(weightIncidental, "")
	} else if q.left && leftWords.Match(before+" "+after) {
		c.add(weightWording, "")
	}
	c.weighDivision(q)
	c.weighComparison(q, before, after)
}

func (c *candidate) weighDivision(q *question) {
	quotient := quotientAfter.Match(c.after) || quotientBefore.Match(c.before)
	remainder := !quotient && (c.noRemainder || remainderBefore.Match(c.before) && (!c.worked || !remainderSought.Match(c.before)) || remainderAfter.Match(c.after))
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
	if !q.difference && marginAfter.Match(c.after) || (q.larger || q.smaller) && marginBefore.Match(c.before) {
		c.add(weightOtherThing, "")
		return
	}
	wanted, unwanted, wins, loses := largerSide, smallerSide, ">", "<"
	if q.smaller {
		wanted, unwanted, wins, loses = unwanted, wanted, loses, wins
	}
	if !q.larger && !q.smaller {
		if contrastBefore.Match(c.before) {
			c.add(weightOtherThing, "")
		}
		return
	}
	// In "X is smaller than Y" the comparative describes X, and Y is the opposite.
	if contrastBefore.Match(c.before) {
		if !strings.Contains(before, "than") || !unwanted.Match(before) {
			c.add(weightOtherThing, "")
		}
		return
	}
	if rest, ok := strings.CutPrefix(c.after, after+", which "); ok {
		after, _, _ = strings.Cut(rest, ",")
	}
	switch before, after = strings.TrimSpace(before), strings.TrimSpace(after); {
	case unwanted.Match(before+" "+after) || strings.HasSuffix(before, wins) || strings.HasPrefix(after, loses):
		c.add(weightOtherThing, "")
	case wanted.Match(before+" "+after) || strings.HasSuffix(before, loses) || strings.HasPrefix(after, wins):
		c.add(weightAsked, "it is the side of the comparison that was asked for")
	}
}

// markSuperseded sets aside all that comes before the last correction, if a number is stated after it.
func markSuperseded(sentences []sentence, candidates []*candidate) {
	for i := len(sentences) - 1; i >= 0; i-- {
		for _, span := range slices.Backward(correction.Spans(sentences[i].text)) {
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
	lead, inCheck, inExplanation := candidates[at], false, false
	for i := lead.sentence; i < len(sentences); i++ {
		s, from := sentences[i], 0
		if i == lead.sentence {
			from = lead.at
		}
		if concluding.Match(s.text) {
			inCheck, inExplanation = false, false
		}
		for _, c := range s.candidates {
			if c.at <= from && i == lead.sentence {
				continue
			}
			since := s.text[max(from, c.at-len(c.before)):c.at]
			c.checking = inCheck || checking.Match(since) || strings.Count(since, "(") > strings.Count(since, ")") && !c.operand
			c.incidental = c.checking || inExplanation || explains.Match(since) || inAside(s, c, since)
			if c.incidental {
				c.add(weightIncidental, "")
			}
		}
		inCheck, inExplanation = inCheck || checking.Match(s.text[from:]), inExplanation || explains.Match(s.text[from:])
	}
}

// inAside reports whether c is in a "because" that follows another number of its sentence.
func inAside(s sentence, c *candidate, since string) bool {
	spans := aside.Spans(since)
	if spans == nil || thenSo.Match(since[spans[0][0]:]) {
		return false
	}
	span := spans[0]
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
				check = c.given || c.checking
				fallthrough
			case !c.operand:
				if used[key] && !c.given {
					c.add(weightUsedLater, "")
					if answerVia.Match(c.before) {
						c.add(-weightAnswer, "")
					}
				}
			case !check && !c.checking && strings.ContainsAny(c.after, "#@"):
				used[key] = true
			}
		}
	}
}

// markWorking treats equations as explanation when the answer opens by stating a result.
func markWorking(sentences []sentence, candidates []*candidate, q *question) {
	// The question's own sum, worked out, states a result as much as a sentence does.
	working := func(c *candidate) bool { return c.worked && (!q.oneOperation || !problemBefore.Match(c.before)) }
	lead := candidates[0]
	for _, c := range candidates {
		if c.sentence == lead.sentence && c.weight >= lead.weight && !c.worked {
			lead = c
		}
	}
	if lead.sentence > 1 || working(lead) || lead.weight < 0 || continuing.Match(sentences[lead.sentence].text) ||
		equalsAfter.Match(lead.after) && !expansion.Match(lead.after) {
		return
	}
	for _, c := range candidates {
		if working(c) && c.start > lead.start && !c.incidental && !concluding.Match(sentences[c.sentence].text) {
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
		if spans := side.Spans(s.text); spans != nil {
			if winner = lastParty(s.text[:spans[0][0]]); winner == "" {
				rest, _, _ := strings.Cut(s.text[spans[0][1]:], "than")
				rest, _, _ = strings.Cut(rest, string(fresh))
				winner = lastParty(rest)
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
