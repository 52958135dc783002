package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Pair is one cluster's tallies under two treatments. Neither may be empty.
type Pair struct{ A, B Tally }

// A Difference is A − B with its interval and a two-sided test against zero.
type Difference struct {
	Estimate
	// P is NaN where there is no test.
	P    float64
	Test string
}

// Significant reports whether both the test and the interval rule out zero.
func (d Difference) Significant() bool { return d.P < Alpha && (d.Lo > 0 || d.Hi < 0) }

// agreeing stretches an interval to reach zero when its test cannot rule zero out.
func agreeing(d Difference) Difference {
	if d.P >= Alpha {
		d.Lo, d.Hi = min(d.Lo, 0), max(d.Hi, 0)
	}
	return d
}

// PairedRates compares two rates measured on the same clusters. It finds the
// number of independent pairs that the clusters are worth, and gives those the
// interval of Bonett and Price (2012) and the exact McNemar test. With one
// observation a side in each cluster, these are the textbook methods.
func PairedRates(pairs []Pair) Difference {
	if len(pairs) == 0 {
		return untested(math.NaN(), "bonett-price")
	}
	d, s := pairedSpread(pairs)
	a, b := sides(pairs)
	na, nb := total(a).N, total(b).N
	weight := func(p Pair) float64 { return (p.A.N/na + p.B.N/nb) / 2 }
	gap := func(p Pair) float64 { return weight(p) * math.Abs(p.A.K/p.A.N-p.B.K/p.B.N) }
	var discordant float64
	for _, p := range pairs {
		discordant += gap(p)
	}
	discordant = max(discordant, math.Abs(d))

	clusters := kish(pairs, weight)
	n := max(s.effectiveSize(discordant-d*d, min(na, nb), kish(pairs, gap)-1), clusters)
	wins, losses := n*(discordant+d)/2, n*(discordant-d)/2
	method, test := "clustered-bonett-price", "clustered-mcnemar"
	if !slices.ContainsFunc(pairs, func(p Pair) bool { return p.A.N != 1 || p.B.N != 1 }) {
		n, wins, losses = na, math.Round(wins), math.Round(losses)
		method, test = "bonett-price", "mcnemar-exact"
	}
	centre := (wins - losses) / (n + 2)
	half := z * math.Sqrt(((wins+losses+2)/(n+2)-centre*centre)/(n+2))
	return agreeing(Difference{Estimate{d, max(centre-half, -1), min(centre+half, 1), method}, McNemar(wins, losses), test})
}

// PairedMeans compares two means measured on the same clusters, with a jackknife
// t interval and test. The degrees of freedom are the clusters behind the
// variance. One cluster gives neither interval nor test.
func PairedMeans(pairs []Pair) Difference {
	const method = "paired-cluster-t"
	d, s := pairedSpread(pairs)
	g := float64(len(pairs))
	if g < 2 {
		return untested(d, method)
	}
	if s.variance == 0 {
		// Every cluster moved alike, so only their signs are evidence.
		moved := g
		if d == 0 {
			moved = 0
		}
		return agreeing(Difference{Estimate{d, d, d, "no-spread"}, McNemar(moved, 0), "sign"})
	}
	degrees, se := min(s.sources, g-1), math.Sqrt(s.variance)
	half := student(degrees) * se
	p := 2 * distuv.StudentsT{Sigma: 1, Nu: degrees}.Survival(math.Abs(d)/se)
	return Difference{Estimate{d, d - half, d + half, method}, p, method}
}

// PairedVariance returns the variance of one cluster's difference, as SampleSize
// takes it, and NaN with fewer than two clusters.
func PairedVariance(pairs []Pair) float64 {
	_, s := pairedSpread(pairs)
	return s.variance * float64(len(pairs))
}

func pairedSpread(pairs []Pair) (difference float64, s spread) {
	a, b := sides(pairs)
	falls := influences(a)
	for i, fall := range influences(b) {
		falls[i] -= fall
	}
	sumA, sumB := total(a), total(b)
	return sumA.K/sumA.N - sumB.K/sumB.N, jackknife(falls)
}

func sides(pairs []Pair) (a, b []Tally) {
	for _, p := range pairs {
		a, b = append(a, p.A), append(b, p.B)
	}
	return a, b
}

func untested(value float64, method string) Difference {
	return Difference{Estimate: bare(value, method), P: math.NaN()}
}
