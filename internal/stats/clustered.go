// Package stats holds intervals, tests and power. It prints nothing and
// imports no sibling.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Tally is one cluster's K out of N, or for a mean its sum over N values.
type Tally struct{ K, N float64 }

// An Estimate is a value with its 95% interval. NaN means undefined.
type Estimate struct {
	Value, Lo, Hi float64
	Method        string
}

// ClusteredRate estimates ΣK/ΣN with a Clopper-Pearson interval at the
// effective sample size that the spread between clusters supports (Korn and
// Graubard 1998). At 0% and 100%, where that spread says nothing, each cluster
// counts once.
func ClusteredRate(clusters []Tally) Estimate {
	p, variance, total := ratio(clusters)
	e := Estimate{Value: p, Lo: math.NaN(), Hi: math.NaN(), Method: "korn-graubard"}
	if total == 0 {
		return e
	}
	n := float64(len(clusters))
	if variance > 0 {
		n = min(p*(1-p)/variance, total)
	}
	e.Lo, e.Hi = 0, 1
	if p > 0 {
		e.Lo = distuv.Beta{Alpha: p * n, Beta: n - p*n + 1}.Quantile(0.025)
	}
	if p < 1 {
		e.Hi = distuv.Beta{Alpha: p*n + 1, Beta: n - p*n}.Quantile(0.975)
	}
	return e
}

// ClusteredMean estimates ΣK/ΣN for a non-negative quantity, with a t interval
// over clusters. One cluster gives no interval.
func ClusteredMean(clusters []Tally) Estimate {
	mean, variance, _ := ratio(clusters)
	e := Estimate{Value: mean, Lo: math.NaN(), Hi: math.NaN(), Method: "cluster-t"}
	if len(clusters) > 1 {
		half := distuv.StudentsT{Sigma: 1, Nu: float64(len(clusters) - 1)}.Quantile(0.975) * math.Sqrt(variance)
		e.Lo, e.Hi = max(0, mean-half), mean+half
	}
	return e
}

// ratio returns ΣK/ΣN, its linearised variance over clusters, and ΣN.
func ratio(clusters []Tally) (value, variance, total float64) {
	var sum, squares float64
	for _, c := range clusters {
		sum += c.K
		total += c.N
	}
	value = sum / total
	for _, c := range clusters {
		residual := c.K - value*c.N
		squares += residual * residual
	}
	g := float64(len(clusters))
	return value, g / (g - 1) * squares / (total * total), total
}
