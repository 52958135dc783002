// Package assertion reads which number an answer asserts. It sees the question
// and the answer only, so the truth cannot steer what is read.
//
// Each number is a candidate. Operands, labels and denied numbers are struck
// out; the rest gain or lose weight by the words around them; the heaviest
// wins, and the later of equals.
package assertion

import (
	"math/big"
	"strings"

	"assay/internal/exact"
	"assay/internal/llm"
)

// A Reading is the number that an answer asserts.
type Reading struct {
	// Value is nil if the answer asserts no single number.
	Value *big.Rat
	// Places is how many decimals were written. A fraction has none.
	Places int
	// Start and End give the bytes read. For a hedge they span both numbers.
	Start, End int
	// Why says how the number was chosen, or why there is none.
	Why string
}

// Read finds the number that an answer gives in reply to a question.
func Read(questionText, answer string) Reading {
	q := parseQuestion(questionText)
	sentences := outline(blankStruckOut(llm.BlankReasoning(answer)), q)
	candidates := weigh(sentences, q)
	if len(candidates) == 0 {
		return Reading{Why: "no number is asserted"}
	}
	best := candidates[0]
	for _, c := range candidates {
		if c.weight >= best.weight {
			best = c
		}
	}
	if other := hedge(best, candidates, sentences); other != nil {
		return Reading{Start: min(best.start, other.start), End: max(best.end, other.end), Why: "it hedges between two values"}
	}
	if finer := unrounded(best, candidates); finer != nil && !q.places {
		best, finer.why = finer, "it is the exact form of the rounded answer"
	}
	reading := Reading{Value: best.value, Places: best.places, Start: best.start, End: best.end, Why: best.why}
	if percentAfter.Match(best.after) && !q.percent {
		reading.Value, reading.Places = new(big.Rat).Quo(best.value, powerOfTen(2)), best.places+2
	}
	switch {
	case reading.Why != "":
	case len(candidates) == 1:
		reading.Why = "it is the only number asserted"
	default:
		reading.Why = "it is the last result that is not working, a check or an aside"
	}
	return reading
}

// hedge returns a candidate that is offered as an alternative to the best.
func hedge(best *candidate, candidates []*candidate, sentences []sentence) *candidate {
	for i := 1; i < len(candidates); i++ {
		first, second := candidates[i-1], candidates[i]
		if first.value.Cmp(best.value) != 0 && second.value.Cmp(best.value) != 0 || second.sentence > first.sentence+1 || sameQuantity(first, second) {
			continue
		}
		// A settled answer may follow an open question.
		if best.start > second.start || best == second && best.weight >= weightAnswer && first.weight < weightAnswer {
			continue
		}
		offered := alternativeBefore.Match(second.before) || strings.HasPrefix(first.after, "?") && strings.HasPrefix(second.after, "?")
		if first.sentence == second.sentence {
			gap := sentences[first.sentence].text[first.at+1 : second.at]
			offered = offered || rangeGap.Match(gap) || betweenBefore.Match(first.before) && (strings.HasSuffix(gap, " and ") || gap == ", ")
		}
		if !offered {
			continue
		}
		if first.value.Cmp(best.value) == 0 {
			return second
		}
		return first
	}
	return nil
}

// sameQuantity reports whether the second number says the first again: rounded, as a percentage or a rate, or in another unit.
func sameQuantity(a, b *candidate) bool {
	unitA, unitB := leadingUnit(a.after), leadingUnit(b.after)
	switch {
	case a.value.Cmp(b.value) == 0, percentAfter.Match(a.after) != percentAfter.Match(b.after), rateAfter.Match(a.after) != rateAfter.Match(b.after):
		return true
	case unitB != "" && (unitA == "" && b.otherUnit || unitA != "" && !sameUnit(unitA, unitB)):
		return true
	}
	return rounds(a, b) || rounds(b, a)
}

// rounds reports whether coarse is fine rounded.
func rounds(fine, coarse *candidate) bool {
	if coarse.terms != nil {
		return false
	}
	places := coarse.places
	if coarse.rough() {
		for places <= 0 && coarse.value.Sign() != 0 && exact.Round(coarse.value, places-1).Cmp(coarse.value) == 0 {
			places--
		}
	}
	return exact.Round(fine.value, places).Cmp(coarse.value) == 0
}

// unrounded returns the exact value of which the best candidate is an avowed rounding.
func unrounded(best *candidate, candidates []*candidate) *candidate {
	if !best.rough() {
		return nil
	}
	var finest *candidate
	for _, c := range candidates {
		if c.value.Cmp(best.value) != 0 && !c.reported && !c.superseded && rounds(c, best) && (finest == nil || rounds(c, finest)) {
			finest = c
		}
	}
	return finest
}
