package summary

import (
	"errors"
	"fmt"
	"slices"

	"assay/internal/result"
	"assay/internal/winding/match"
	"assay/internal/winding/record"
	"assay/internal/winding/truth"
)

// mostAligned is the most pairs that are listed to compare ladders.
const mostAligned = 4_000_000

// Result returns the summary of a record in the form that every bench shares.
func (s *Summary) Result(r *record.Record, path string) *result.Result {
	own := &result.Result{Summary: s.Summary, Path: path, Derived: true, Source: r}
	own.Panels = func() []result.Panel { return panels(r, s) }
	own.Align = func(other *result.Result) (mine, theirs *result.Result, err error) { return align(own, other) }
	return own
}

// needsPoints is the Align of a result whose raw record is not at hand.
func needsPoints(path string) error {
	return fmt.Errorf("%s has no points file beside it, so the pairs that both results can score are not known; run 'assay winding score' for it again", path)
}

// align scores two results again on the pairs that both can score.
func align(a, b *result.Result) (mine, theirs *result.Result, err error) {
	x := a.Source.(*record.Record)
	y, known := b.Source.(*record.Record)
	if !known {
		return nil, nil, needsPoints(b.Path)
	}
	if !slices.Equal(x.Set.Points, y.Set.Points) || !slices.EqualFunc(x.Set.Collections, y.Set.Collections,
		func(c, d truth.Collection) bool { return c.To == d.To }) {
		return nil, nil, errors.New("they were scored on different points of ground truth")
	}
	if x.Run.Kind == record.Nodes && y.Run.Kind == record.Nodes {
		x, y = onMatchesOf(x, y), onMatchesOf(y, x)
	} else {
		x, y = onSharedPairs(x, y)
	}
	if mine, theirs = restricted(a, x), restricted(b, y); mine.NotScorable != "" {
		return nil, nil, errors.New("there is no pair that both can score")
	}
	return mine, theirs, nil
}

// onMatchesOf keeps the points that the other matches too. Between sets of
// nodes that leaves exactly the shared pairs, without listing them.
func onMatchesOf(r, other *record.Record) *record.Record {
	theirs, kept := other.Within(1), *r
	kept.Matches = r.Within(1).Where(func(m *match.Match) bool { return theirs.Nearest(m.Point) != nil })
	return &kept
}

// onSharedPairs lists the pairs that both answer, as the replies of each.
func onSharedPairs(x, y *record.Record) (*record.Record, *record.Record) {
	pairs, total := x.PairsAt(0, truth.MaxDW, mostAligned)
	if others, fewer := y.PairsAt(0, truth.MaxDW, mostAligned); fewer < total {
		pairs, total = others, fewer
	}
	a, b := *x, *y
	a.Matches, a.Replies, b.Matches, b.Replies = nil, nil, nil, nil
	answerX, answerY := x.Answers(), y.Answers()
	for pair := range pairs {
		ofX, inX := answerX(pair.Pair)
		if ofY, inY := answerY(pair.Pair); inX && inY {
			a.Replies = append(a.Replies, record.Reply{Pair: pair.Pair, Pred: ofX.Pred, Conf: ofX.Conf, Answered: true})
			b.Replies = append(b.Replies, record.Reply{Pair: pair.Pair, Pred: ofY.Pred, Conf: ofY.Conf, Answered: true})
		}
	}
	if total > mostAligned {
		a.Run.Warnings = append(slices.Clip(a.Run.Warnings), result.Warning{Code: sampledCode, Message: fmt.Sprintf(
			"The comparison rests on the shared pairs in a seeded sample of %s of %s.", result.Count(mostAligned), result.Count(total))})
	}
	return &a, &b
}

const sampledCode = "comparison_sampled"

// restricted is a result with the figures of a part of its record. Those that
// would be the same on both sides by construction are left out.
func restricted(whole *result.Result, part *record.Record) *result.Result {
	s, kept := Derive(part), *whole
	kept.Align, kept.Panels, kept.Counts, kept.NotScorable = nil, nil, s.Counts, s.NotScorable
	kept.Metrics = slices.DeleteFunc(s.Metrics, func(m result.Metric) bool {
		return m.By["tolerance"] != "" || slices.Contains([]string{MetricM4, "same_winding_coverage", "baseline_dw1", "baseline_mae"}, m.Name)
	})
	for _, w := range s.Warnings {
		if w.Code == sampledCode {
			kept.Warnings = append(slices.Clip(kept.Warnings), w)
		}
	}
	return &kept
}
