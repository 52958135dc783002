package result

import "assay/internal/stats"

// Rate completes m, whose name, tags and exclusions are set, as the share of
// successes in units, with an interval over their clusters.
func Rate(m Metric, units []Unit) Metric {
	m = measure(m, units, stats.ClusteredRate)
	if m.Excluded > 0 {
		high, low := Number((m.K+m.Excluded)/(m.N+m.Excluded)), Number(m.K/(m.N+m.Excluded))
		m.Best, m.Worst = high, low
		if m.Better == Lower {
			m.Best, m.Worst = low, high
		}
	}
	return m
}

// Mean completes m as the mean of a non-negative quantity over units, with an
// interval over their clusters.
func Mean(m Metric, units []Unit) Metric {
	return measure(m, units, stats.ClusteredMean)
}

func measure(m Metric, units []Unit, estimate func([]stats.Tally) stats.Estimate) Metric {
	if m.By == nil {
		m.By = Tags{}
	}
	m.ID = MetricID(m.Name, m.Slice, m.By)
	m.Units = units
	tallies := Tallies(units)
	m.K, m.N, m.Clusters = 0, 0, len(tallies)
	for _, t := range tallies {
		m.K += t.K
		m.N += t.N
	}
	e := estimate(tallies)
	m.Value, m.Lo, m.Hi, m.Method = Number(e.Value), Number(e.Lo), Number(e.Hi), e.Method
	m.Noise = noiseOf(units)
	return m
}

// Over returns the metric measured again on other units.
func (m Metric) Over(units []Unit) Metric {
	m.Best, m.Worst = nil, nil
	id, overBlocks := m.ID, m.IsOverBlocks()
	if m.Unit == "" {
		m = Rate(m, units)
	} else {
		m = Mean(m, units)
	}
	m.ID = id
	if overBlocks {
		m.Method += OverBlocks
	}
	return m
}

// Tallies sums units by cluster, in order of first appearance. Empty units are left out.
func Tallies(units []Unit) []stats.Tally {
	index := map[string]int{}
	var tallies []stats.Tally
	for _, u := range units {
		if u.N == 0 {
			continue
		}
		i, seen := index[u.Cluster]
		if !seen {
			i = len(tallies)
			index[u.Cluster] = i
			tallies = append(tallies, stats.Tally{})
		}
		tallies[i].K += u.K
		tallies[i].N += u.N
	}
	return tallies
}

// Verdict is the unit for one yes-or-no finding.
func Verdict(key, cluster string, repeat int, yes bool, records ...int) Unit {
	u := Unit{Key: key, Cluster: cluster, Repeat: repeat, N: 1, Records: records}
	if yes {
		u.K = 1
	}
	return u
}
