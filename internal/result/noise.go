package result

import (
	"maps"
	"slices"

	"assay/internal/stats"
)

// Noise is how much a figure moves when nothing changes but the draw.
type Noise struct {
	// ByRepeat holds the figure in each repeat, in order.
	ByRepeat []float64 `json:"by_repeat"`
	// Floor is the difference that two such runs stay within 95% of the time.
	Floor float64 `json:"floor"`
	// Unstable counts the items, of those Repeated, whose outcome varied.
	Unstable int `json:"unstable"`
	Repeated int `json:"repeated"`
}

func noiseOf(units []Unit) *Noise {
	if !slices.ContainsFunc(units, func(u Unit) bool { return u.Repeat != units[0].Repeat }) {
		return nil
	}
	index := map[[2]string]int{}
	var items [][]float64
	repeats := map[int]stats.Tally{}
	for _, u := range units {
		if u.N == 0 {
			continue
		}
		key := [2]string{u.Cluster, u.Key}
		if _, seen := index[key]; !seen {
			index[key] = len(items)
			items = append(items, nil)
		}
		items[index[key]] = append(items[index[key]], u.K/u.N)
		repeats[u.Repeat] = stats.Tally{K: repeats[u.Repeat].K + u.K, N: repeats[u.Repeat].N + u.N}
	}
	if len(repeats) < 2 || !slices.ContainsFunc(items, func(values []float64) bool { return len(values) > 1 }) {
		return nil
	}
	noise := &Noise{Floor: stats.NoiseFloor(items)}
	for _, repeat := range slices.Sorted(maps.Keys(repeats)) {
		noise.ByRepeat = append(noise.ByRepeat, repeats[repeat].K/repeats[repeat].N)
	}
	for _, values := range items {
		if len(values) > 1 {
			noise.Repeated++
		}
		if slices.Min(values) != slices.Max(values) {
			noise.Unstable++
		}
	}
	return noise
}
