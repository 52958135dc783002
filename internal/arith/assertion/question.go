package assertion

import (
	"regexp"
	"strings"

	"assay/internal/exact"
)

// A question is what the wording of a question says about the number wanted.
type question struct {
	numbers map[string]bool
	// unit is the unit asked for, in the singular, if it is a known one.
	unit                                string
	remainder, left, difference, places bool
	// larger and smaller say which side of a comparison is wanted.
	larger, smaller bool
	// percent says that "25%" answers with 25, not with a quarter.
	percent bool
	// earlier is true if the question itself speaks of what there was before, or of a saving.
	earlier bool
	// oneOperation is true for a question such as "What is 6 * 7?".
	oneOperation bool
}

const (
	largerWords  = `larger|largest|bigger|biggest|greater|greatest|higher|highest|more|most|max|maximum|faster|longer|wins|winner`
	smallerWords = `smaller|smallest|lower|lowest|less|lesser|least|fewer|fewest|min|minimum|slower|shorter|cheaper`
)

var (
	asksRemainder  = regexp.MustCompile(`\bremainder\b|\bmod(?:ulo)?\b|\bleft over\b|\d ?% ?\d`)
	asksQuotient   = regexp.MustCompile(`\b(?:ignor\w+|without|discard\w*|drop\w*|not) (?:the |any |a )?remainder|\b(?:give|only|just|report|state) the quotient\W*$`)
	asksLeft       = regexp.MustCompile(`\b(?:remain|remains|remaining|left|unbroken|intact)\b`)
	asksDifference = regexp.MustCompile(`\bhow (?:many|much) (?:more|fewer|less|longer|larger)\b|\bdifference\b|\bby how\b`)
	asksLarger     = regexp.MustCompile(`\b(?:` + largerWords + `)\b`)
	asksSmaller    = regexp.MustCompile(`\b(?:` + smallerWords + `)\b`)
	asksPlaces     = regexp.MustCompile(`\b(?:decimals?|places?|d\.?p|nearest|round(?:ed)?|significant)\b`)
	asksPercent    = regexp.MustCompile(`percent|per cent|%|\brate\b|\bmargin\b|\bgrowth\b`)
	asksOperation  = regexp.MustCompile(`\d ?(?:[-+*/×÷x^]|times|plus|minus) ?\d`)
	asksUnit       = regexp.MustCompile(`(?:how many|number of) (\pL+(?: \pL+)?)|\b(?:to|into|in) (\pL+(?: \pL+)?)`)
)

func parseQuestion(text string) *question {
	q := &question{numbers: map[string]bool{}}
	for _, m := range mentions(text) {
		if m.inWords && m.value.Cmp(one) == 0 {
			continue
		}
		for _, value := range append(m.terms, m.value) {
			q.numbers[value.RatString()] = true
		}
	}
	text = strings.ToLower(text)
	q.remainder = asksRemainder.MatchString(text) && !asksQuotient.MatchString(text)
	q.left, q.difference = asksLeft.MatchString(text), asksDifference.MatchString(text)
	q.places, q.percent = asksPlaces.MatchString(text), asksPercent.MatchString(text)
	q.earlier = earlierState.Match(text)
	q.oneOperation = len(q.numbers) <= 2 && !q.remainder && asksOperation.MatchString(text)
	q.larger = !q.difference && asksLarger.MatchString(text)
	q.smaller = !q.difference && !q.larger && asksSmaller.MatchString(text)
	for _, m := range asksUnit.FindAllStringSubmatch(text, -1) {
		if unit := leadingUnit(m[1] + m[2]); unit != "" {
			q.unit = unit
		}
		if m[1] != "" {
			q.unit = leadingUnit(m[1])
			break
		}
	}
	return q
}

var firstWords = regexp.MustCompile(`^[ -]?((\pL+[²³]?)(?: \pL+)?)`)

// leadingUnit returns the unit that a text begins with, if any.
func leadingUnit(text string) string {
	m := firstWords.FindStringSubmatch(text)
	if m == nil {
		return ""
	}
	for _, name := range m[1:] {
		if name != "in" && name != "us" && exact.IsUnit(name) {
			return name
		}
	}
	return ""
}

func (q *question) gives(m mention) bool {
	if len(m.terms) == 2 && q.numbers[m.terms[0].RatString()] && q.numbers[m.terms[1].RatString()] {
		return true
	}
	return q.numbers[m.value.RatString()]
}

// otherUnit reports whether the text after a number names a unit other than the one asked for.
func (q *question) otherUnit(after string) bool {
	unit := leadingUnit(after)
	return q.unit != "" && unit != "" && !sameUnit(unit, q.unit)
}

func sameUnit(a, b string) bool {
	converted, err := exact.Convert("1", a, b)
	return err == nil && converted.Value.Cmp(one) == 0
}
