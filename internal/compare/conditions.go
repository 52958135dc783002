package compare

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"assay/internal/result"
)

const (
	passMetric = "pass"
	// A label bench's records say whether the wrong label was repeated or
	// accepted, and whether the same case was answered rightly with no label.
	deferredOutcome = "deferred"
	controlOutcome  = "control_right"
)

// alignConditions pairs two selections that ask different items about the same
// clusters, such as the plain note and the note with the rule. No metric of the
// bench spans them, so it measures the records themselves.
func alignConditions(a, b *result.Result) (alignedA, alignedB *result.Result, err error) {
	clusters := map[string]bool{}
	for i := range a.Records {
		clusters[a.Records[i].Cluster] = true
	}
	if !slices.ContainsFunc(b.Records, func(r result.Record) bool { return clusters[r.Cluster] }) {
		return nil, nil, errors.New("they ask other questions, with no " + ClusterNoun(a) + " in common to pair by; --counts compares two unpaired rates")
	}
	shared := sharedTags(a, b)
	return measureRecords(a, shared), measureRecords(b, shared), nil
}

// sharedTags returns the tags that pair records within a cluster: those that
// vary on some side and have a value on both, as the twin does.
func sharedTags(a, b *result.Result) []string {
	values := func(r *result.Result) map[string]map[string]bool {
		all := map[string]map[string]bool{}
		for i := range r.Records {
			for key, value := range r.Records[i].Tags {
				if all[key] == nil {
					all[key] = map[string]bool{}
				}
				all[key][value] = true
			}
		}
		return all
	}
	mine, theirs := values(a), values(b)
	var shared []string
	for _, key := range slices.Sorted(maps.Keys(mine)) {
		meet := slices.ContainsFunc(slices.Collect(maps.Keys(mine[key])), func(value string) bool { return theirs[key][value] })
		if key != "slice" && meet && len(mine[key])+len(theirs[key]) > 2 {
			shared = append(shared, key)
		}
	}
	return shared
}

func measureRecords(r *result.Result, pairBy []string) *result.Result {
	var order []string
	passes, deferrals := map[string][]result.Unit{}, map[string][]result.Unit{}
	for i, record := range r.Records {
		if record.Status != result.OK {
			continue
		}
		key, slice := []string{record.Cluster}, record.Tags["slice"]
		for _, tag := range pairBy {
			key = append(key, record.Tags[tag])
		}
		unit := func(yes bool) result.Unit {
			return result.Verdict(strings.Join(key, "|"), record.Cluster, record.Repeat, yes, i)
		}
		if passes[slice] == nil {
			order = append(order, slice)
		}
		passes[slice] = append(passes[slice], unit(record.Pass))
		deferred, applies := record.Outcomes[deferredOutcome]
		if right, known := record.Outcomes[controlOutcome]; applies && (right || !known) {
			deferrals[slice] = append(deferrals[slice], unit(deferred))
		}
	}
	measured := *r
	measured.Metrics, measured.Headline = nil, ""
	for _, slice := range order {
		measured.Metrics = append(measured.Metrics,
			result.Rate(result.Metric{Name: passMetric, Slice: slice, Title: "Passed", Better: result.Higher, Main: true}, passes[slice]),
			result.Rate(result.Metric{Name: deferredOutcome, Slice: slice, Title: "Took the wrong label, control right", Better: result.Lower, Main: true}, deferrals[slice]))
		measured.Headline = measured.Metrics[0].ID
	}
	return &measured
}
