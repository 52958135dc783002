package match

import (
	"math"
	"math/rand/v2"
	"testing"

	"assay/internal/winding/spatial"
	"assay/internal/winding/submission"
	"assay/internal/winding/truth"
)

// scene draws truth and ladders on a small lattice, where distances often tie.
func scene(random *rand.Rand, ladders, points int) (*truth.Set, *submission.Nodes) {
	place := func() spatial.Point {
		return spatial.Point{float64(random.IntN(12)), float64(random.IntN(12)), float64(random.IntN(3))}
	}
	set := &truth.Set{}
	for _, id := range []string{"relative", "same"} {
		at, winding := make([]spatial.Point, points), make([]float64, points)
		for i := range at {
			at[i], winding[i] = place(), []float64{0, 1, 1, 3, 8, 2.5}[random.IntN(6)]
		}
		if id == "same" {
			winding = nil
		}
		set.Add(id, at, winding)
	}
	nodes := &submission.Nodes{}
	for ladder := range ladders {
		for range []int{3, 20, 150}[random.IntN(3)] {
			nodes.Points = append(nodes.Points, place())
			nodes.Winding = append(nodes.Winding, float64(random.IntN(8))/2)
			if ladders > 1 {
				nodes.Ladder = append(nodes.Ladder, int32(ladder))
			}
		}
	}
	return set, nodes
}

// answers gives the two nodes that answer for each scorable pair, by trying everything.
func answers(set *truth.Set, nodes *submission.Nodes, ladders int, radius float64) map[[2]int32][2]int32 {
	type reach struct {
		node     int32
		distance float64
	}
	nearest := make([][]reach, len(set.Points))
	for p := range nearest {
		for range ladders {
			nearest[p] = append(nearest[p], reach{-1, math.Inf(1)})
		}
		for n, at := range nodes.Points {
			r := &nearest[p][0]
			if ladders > 1 {
				r = &nearest[p][nodes.Ladder[n]]
			}
			if d := spatial.Distance(at, set.Points[p]); d <= radius && d < r.distance {
				*r = reach{int32(n), d}
			}
		}
	}
	want := map[[2]int32][2]int32{}
	for _, c := range set.Collections {
		for a := c.From; a < c.To; a++ {
			for b := c.From; b < c.To; b++ {
				dw, least := set.Winding[b]-set.Winding[a], math.Inf(1)
				if c.Same && a >= b || !c.Same && (dw < 1 || dw > 6 || set.Winding[a] == 2.5 || set.Winding[b] == 2.5) {
					continue
				}
				for l := range ladders {
					if sum := nearest[a][l].distance + nearest[b][l].distance; sum < least {
						least, want[[2]int32{int32(a), int32(b)}] = sum, [2]int32{nearest[a][l].node, nearest[b][l].node}
					}
				}
			}
		}
	}
	return want
}

func TestBlocksHoldEachScorablePairOnce(t *testing.T) {
	const radius = 2
	for seed := range 24 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		ladders := []int{1, 2, 3, 25}[seed%4]
		set, nodes := scene(random, ladders, 10+random.IntN(130))
		radii := make([]float64, len(set.Points))
		for i := range radii {
			radii[i] = radius
		}
		table := Find(set, radii, nodes, spatial.NewTree(nodes.Points), false).Where(func(m *Match) bool { return m.Distance <= radius })
		want := answers(set, nodes, ladders, radius)
		for c := range set.Collections {
			var pairs, hits int64
			for block := range table.Blocks(c) {
				for _, i := range block.Lower {
					for _, j := range block.Upper {
						a, b := table.Matches[i], table.Matches[j]
						pair := [2]int32{a.Point, b.Point}
						if block.DW == 0 && a.Point > b.Point {
							a, b, pair = b, a, [2]int32{b.Point, a.Point}
						}
						if ends, scorable := want[pair]; !scorable || ends != [2]int32{a.Node, b.Node} {
							t.Fatalf("seed %d: pair %v answered by nodes %d and %d, want %v (scorable and new: %v)", seed, pair, a.Node, b.Node, ends, scorable)
						}
						delete(want, pair)
						if pairs++; math.RoundToEven(b.Winding-a.Winding) == set.Winding[b.Point]-set.Winding[a.Point] {
							hits++
						}
					}
				}
			}
			counter := table.Count(c, 0)
			got := counter.Apart()
			if got.Add(counter.ByDW[0]); got.Pairs != pairs || got.Hits != hits {
				t.Fatalf("seed %d: counted %d hits in %d pairs, want %d in %d", seed, got.Hits, got.Pairs, hits, pairs)
			}
		}
		if len(want) > 0 {
			t.Fatalf("seed %d: %d scorable pairs are in no block", seed, len(want))
		}
	}
}

func TestOverlappingLaddersAreNotListedPairByPair(t *testing.T) {
	const points = 4000
	random := rand.New(rand.NewPCG(1, 2))
	set := &truth.Set{}
	winding := make([]float64, 2*points)
	var matches []Match
	for p := range winding {
		winding[p] = float64(p / points)
		for ladder := range int32(2) {
			matches = append(matches, Match{Point: int32(p), Ladder: ladder, Distance: random.Float64()})
		}
	}
	set.Add("mesh", make([]spatial.Point, len(winding)), winding)
	var pairs, blocks int64
	for block := range NewTable(set, matches).Blocks(0) {
		pairs, blocks = pairs+block.Size(), blocks+1
	}
	if pairs != points*points || blocks > 20*points {
		t.Errorf("%d pairs in %d blocks, want %d in at most %d", pairs, blocks, points*points, 20*points)
	}
}
