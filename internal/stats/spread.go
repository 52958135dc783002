package stats

import "gonum.org/v1/gonum/stat/distuv"

// Alpha is the share of the time that an interval or a verdict may be wrong.
const Alpha = 0.05

const (
	tail = Alpha / 2
	// z is the normal quantile at 1 − tail.
	z = 1.959963984540054
	// fewestDegrees is where Student's t passes 10⁵ and a variance stops being evidence.
	fewestDegrees = 0.25
)

// student returns Student's t quantile at 1 − tail.
func student(degrees float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(1 - tail)
}

// total sums the clusters.
func total(clusters []Tally) (sum Tally) {
	for _, c := range clusters {
		sum.K += c.K
		sum.N += c.N
	}
	return sum
}

// kish returns (Σw)²/Σw², the number of equal weights that the items' weights
// are worth (Kish 1965), and 0 if they weigh nothing.
func kish[T any](items []T, weight func(T) float64) float64 {
	var sum, squares float64
	for _, item := range items {
		w := weight(item)
		sum += w
		squares += w * w
	}
	if squares == 0 {
		return 0
	}
	return sum * sum / squares
}

func size(c Tally) float64 { return c.N }

// influences returns how far ΣK/ΣN falls when each cluster is left out.
func influences(clusters []Tally) []float64 {
	sum := total(clusters)
	falls := make([]float64, len(clusters))
	for i, c := range clusters {
		falls[i] = (c.K*sum.N - sum.K*c.N) / (sum.N * (sum.N - c.N))
	}
	return falls
}

// A spread is what leaving out one cluster at a time says about an estimate.
type spread struct {
	// variance is the jackknife variance, centred on the estimate itself.
	variance float64
	// sources is the effective number of clusters that the variance comes from.
	// It is near 1 when one cluster decides it, however many there are.
	sources float64
}

func jackknife(influences []float64) spread {
	var squares float64
	for _, r := range influences {
		squares += r * r
	}
	g := float64(len(influences))
	return spread{(g - 1) / g * squares, kish(influences, func(r float64) float64 { return r * r })}
}

// tailDegrees returns the degrees of freedom for an end of an interval that a
// long tail threatens. They fall to none when one cluster gives all the variance
// or holds all of the rarer outcome; the coverage simulation sets the slopes.
func (s spread) tailDegrees(holders float64) float64 {
	return min(s.sources, 2*(s.sources-1), (holders-1)/2)
}

// effectiveSize returns how many independent observations of the given variance
// would be as precise as the estimate, at most limit. It is discounted by
// (z/t)² because the variance is itself estimated (Korn and Graubard 1998).
func (s spread) effectiveSize(variance, limit, degrees float64) float64 {
	if !(degrees > fewestDegrees && variance > 0) {
		return 0
	}
	discount := z / student(degrees)
	return min(variance/s.variance, limit) * discount * discount
}
