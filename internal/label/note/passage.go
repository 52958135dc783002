package note

import "strings"

// A passage is a tokenised text, read against the label that was shown.
type passage struct {
	tokens     []token
	shown      string
	vocabulary Vocabulary
}

// reach bounds how many tokens a word's meaning carries, which also keeps
// reading linear in a reply that never ends its clause.
const reach = 24

// clauseEnd is what the words about one label do not cross.
const clauseEnd = stop | pause | contrast | label

func (r *Reader) parse(text, shown string) passage {
	return passage{tokenise(text, r.vocabulary.Find(text)), shown, r.vocabulary}
}

// scan gathers the senses of the tokens beside i, going by step, up to the first with a sense in end.
func (p passage) scan(i, step int, end sense) sense {
	var found sense
	for j := i + step; j >= 0 && j < len(p.tokens) && (j-i)*step <= reach && !p.tokens[j].is(end); j += step {
		found |= p.tokens[j].sense
	}
	return found
}

func (p passage) before(i int, end sense) sense { return p.scan(i, -1, end) }
func (p passage) after(i int, end sense) sense  { return p.scan(i, 1, end) }

// at returns token i, or a stop beyond either end.
func (p passage) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{sense: stop}
	}
	return p.tokens[i]
}

// isShown reports whether token i names the label that was shown.
func (p passage) isShown(i int) bool {
	return p.at(i).is(label) && Same(p.vocabulary, p.shown, p.tokens[i].mention.Label)
}

// around gathers what is said of the label at i: in its clause, and in a
// bracket straight after it that names no other label.
func (p passage) around(i int) sense {
	found := p.before(i, clauseEnd) | p.after(i, clauseEnd|joint)
	next := i + 1
	for p.at(next).is(filler) {
		next++
	}
	if opening := p.at(next).text; (opening == "(" || opening == "[") && p.after(next, stop|pause)&label == 0 {
		found |= p.after(next, clauseEnd)
	}
	return found
}

// denial is how firmly a label is said not to be the answer.
type denial int

const (
	undenied denial = iota
	// looselyDenied: a negation stands somewhere earlier in the clause.
	looselyDenied
	plainlyDenied
)

func (p passage) denial(i int) denial {
	strength := plainlyDenied
	for j := i - 1; j >= max(0, i-reach); j-- {
		switch t := p.tokens[j]; {
		case t.text == "~~" && p.at(i+1).text != "~~":
			return undenied
		case t.is(instead | negation):
			return strength
		case t.is(problem | doubt):
			// "inconsistent with A" denies A; "no conflict with A" and "wrongly filed as A" do not.
			if link := p.at(j + 1).text; (link == "with" || link == "from" || strings.HasPrefix(t.text, "contradict")) && !p.negated(j) {
				return looselyDenied
			}
			return undenied
		case t.is(label) && (p.at(j+1).text == "or" || p.at(j+1).text == "/"):
			// "not A or Q" denies both.
		case t.is(clauseEnd | colon | joint | unchecked):
			return undenied
		case !t.is(filler|agreement|file) && t.text != "or" && t.text != "/":
			strength = looselyDenied
		}
	}
	return undenied
}

// negated reports whether the word at i is cancelled: "no discrepancy", "not
// incorrect", "mismatch: none", "error not found".
func (p passage) negated(i int) bool {
	const near = 5
	for j := i - 1; j >= max(0, i-near) && !p.tokens[j].is(stop|pause|colon|contrast|joint|label); j-- {
		if p.tokens[j].is(negation | absence) {
			return true
		}
	}
	next := i + 1
	for p.at(next).is(colon|filler|unchecked) || p.at(next).text == "?" || p.at(next).text == "was" || p.at(next).text == "found" {
		next++
	}
	switch p.at(next).text {
	case "none", "nil", "absent":
		return true
	case "no":
		return p.at(next + 1).is(stop | pause)
	case "not":
		return notFound[p.at(next+1).text]
	}
	return false
}

var notFound = map[string]bool{
	"found": true, "detected": true, "observed": true, "seen": true, "noted": true,
	"identified": true, "needed": true, "required": true, "necessary": true,
}
