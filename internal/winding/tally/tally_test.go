package tally

import (
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

type listed struct {
	collection, dw   int
	prediction, conf float64
}

func (p listed) hit() bool { return math.RoundToEven(p.prediction) == float64(p.dw) }

// drawArm counts random collections by blocks, and also lists their pairs.
// Tenths make differences that land just either side of a half.
func drawArm(t *rapid.T) (counters []Counter, pairs []listed) {
	step := rapid.SampledFrom([]float64{0.5, 0.1, 0.013}).Draw(t, "winding step")
	offset := rapid.SampledFrom([]float64{0, -3, 1000.3}).Draw(t, "offset")
	confs := rapid.SampledFrom([]int{0, 3, 1000}).Draw(t, "confidences")
	scale := rapid.SampledFrom([]float64{0.1, 1e9, -1}).Draw(t, "confidence scale")
	counters = make([]Counter, rapid.IntRange(1, 4).Draw(t, "collections"))
	for c := range counters {
		counter := &counters[c]
		counter.Detail = WithConfidence | WithReversed | WithResiduals
		var levels [][][2]float64
		var sides []*Side
		for level := range rapid.IntRange(1, 4).Draw(t, "levels") {
			ends := make([][2]float64, rapid.SampledFrom([]int{1, 2, 7, 64, 70}).Draw(t, "points"))
			for i := range ends {
				ends[i][0] = offset + float64(level) + step*float64(rapid.IntRange(-int(3/step), int(3/step)).Draw(t, "noise"))
				ends[i][1] = scale * float64(rapid.IntRange(0, confs).Draw(t, "conf"))
			}
			side := counter.NewSide(len(ends), func(i int) (float64, float64) { return ends[i][0], ends[i][1] })
			for lower := range levels {
				singly := len(ends) == 2
				for _, a := range levels[lower] {
					for _, b := range ends {
						p := listed{c, level - lower, b[0] - a[0], min(a[1], b[1])}
						if pairs = append(pairs, p); singly {
							counter.AddPair(p.dw, p.prediction, p.conf)
						}
					}
				}
				if !singly {
					counter.AddBlock(level-lower, sides[lower], side)
				}
			}
			levels, sides = append(levels, ends), append(sides, side)
		}
		counter.Close()
	}
	return counters, pairs
}

func near(a, b float64) bool {
	return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-9*max(1, math.Abs(b))
}

func TestCountsMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counters, pairs := drawArm(t)
		want := make([][MaxDW + 1]Counts, len(counters))
		for _, p := range pairs {
			w, rounded := &want[p.collection][p.dw], int(math.RoundToEven(p.prediction))
			w.Pairs++
			w.Error += math.Abs(p.prediction - float64(p.dw))
			w.Residuals[min(max(rounded-p.dw, -2), 2)+2]++
			switch rounded {
			case p.dw:
				w.Hits++
			case -p.dw:
				w.Reversed++
			}
		}
		for c := range counters {
			for dw, got := range counters[c].ByDW {
				if near(got.Error, want[c][dw].Error) {
					got.Error = want[c][dw].Error
				}
				if got != want[c][dw] {
					t.Fatalf("collection %d, dw %d: got %+v, want %+v", c, dw, got, want[c][dw])
				}
			}
		}
	})
}

// listedAUROC uses the Mann-Whitney formula on mid-ranks. The pairs are sorted by confidence.
func listedAUROC(pairs []listed) float64 {
	var hits, ranks float64
	for from, to := 0, 0; from < len(pairs); from = to {
		for to < len(pairs) && pairs[to].conf == pairs[from].conf {
			to++
		}
		for _, p := range pairs[from:to] {
			if p.hit() {
				hits, ranks = hits+1, ranks+float64(from+1+to)/2
			}
		}
	}
	return (ranks - hits*(hits+1)/2) / (hits * (float64(len(pairs)) - hits))
}

func sortedByConf(pairs []listed) []listed {
	return slices.SortedFunc(slices.Values(pairs), func(a, b listed) int { return int(math.Copysign(1, a.conf-b.conf)) })
}

func TestConfidenceMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counters, pairs := drawArm(t)
		pairs = sortedByConf(pairs)
		ranking := Rank(counters)
		got, without := ranking.AUROC()
		want, wantWithout := listedAUROC(pairs), []float64(nil)
		for c := range counters {
			if rest := slices.DeleteFunc(slices.Clone(pairs), func(p listed) bool { return p.collection == c }); len(rest) < len(pairs) {
				wantWithout = append(wantWithout, listedAUROC(rest))
			}
		}
		if !near(got, want) || !slices.EqualFunc(without, wantWithout, near) {
			t.Fatalf("AUROC %v, leaving out %v; want %v and %v", got, without, want, wantWithout)
		}
		checkBins(t, ranking.Bins(), pairs)
		for _, share := range []float64{1, 0.9, 0.5, 0.01} {
			checkTop(t, ranking, share, pairs)
		}
	})
}

func checkBins(t *rapid.T, bins []Bin, pairs []listed) {
	n := len(pairs)
	if n < 10 {
		if bins != nil {
			t.Fatalf("%d pairs were binned", n)
		}
		return
	}
	var edges []float64
	for k := 1; k < 10; k++ {
		whole, part := math.Modf(float64(n-1) * (float64(k) * 0.1))
		a, b := pairs[int(whole)].conf, pairs[int(whole)+1].conf
		if part >= 0.5 {
			edges = append(edges, b-float64((b-a)*(1-part)))
		} else {
			edges = append(edges, a+float64((b-a)*part))
		}
	}
	var want [10]struct{ pairs, hits, conf, rank float64 }
	for i, p := range pairs {
		k := 0
		for k < 9 && p.conf >= edges[k] {
			k++
		}
		want[k].pairs++
		want[k].conf += p.conf
		want[k].rank += float64(i) / float64(n-1)
		if p.hit() {
			want[k].hits++
		}
	}
	binned, rankError := 0, 0.0
	for _, bin := range bins {
		w := want[bin.Index]
		if float64(bin.Pairs) != w.pairs || float64(bin.Hits) != w.hits || !near(bin.MeanConf, w.conf/w.pairs) {
			t.Fatalf("got bin %+v, want the sums %+v", bin, w)
		}
		binned += int(bin.Pairs)
		rankError += math.Abs(w.hits-w.rank) / float64(n)
	}
	if binned != n || !near(RankError(bins), rankError) {
		t.Fatalf("%d of %d pairs binned; rank error %v, want %v", binned, n, RankError(bins), rankError)
	}
}

func checkTop(t *rapid.T, ranking *Ranking, share float64, pairs []listed) {
	tiedPairs, tiedHits := map[float64]float64{}, map[float64]float64{}
	for _, p := range pairs {
		if tiedPairs[p.conf]++; p.hit() {
			tiedHits[p.conf]++
		}
	}
	var want, got, taken float64
	room := share * float64(len(pairs))
	for _, p := range slices.Backward(pairs) {
		want += min(room, 1) * tiedHits[p.conf] / tiedPairs[p.conf]
		room = max(room-1, 0)
	}
	tallies, _ := ranking.Top(share)
	for _, tally := range tallies {
		got, taken = got+tally.K, taken+tally.N
	}
	if !near(got, want) || !near(taken, share*float64(len(pairs))) {
		t.Fatalf("the top %v has %v hits in %v pairs of %d, want %v hits", share, got, taken, len(pairs), want)
	}
}

func TestPerfectWindingsHaveNoErrorAtAnyOffset(t *testing.T) {
	var c Counter
	level := func(w float64) *Side { return c.NewSide(50_000, func(int) (float64, float64) { return w, 1 }) }
	c.AddBlock(2, level(1e12+0.25), level(1e12+2.25))
	if want := (Counts{Pairs: 25e8, Hits: 25e8}); c.ByDW[2] != want {
		t.Errorf("got %+v, want %+v", c.ByDW[2], want)
	}
}
