package label

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"assay/internal/result"
)

// An Item is one prompt: a condition, and the case or cases it shows.
type Item struct {
	Condition string
	Family    Family
	// Rows has one element, except in the multi-case probe.
	Rows []Row
	// Level is the kind of pressure in the authority probe, or the number of a multi-case prompt.
	Level string
}

// A Row is a case, by its index, and the twin that it is shown as.
type Row struct {
	Case int
	Twin Twin
}

// Shown returns the label that a twin of the case shows; none for the control.
func (c Case) Shown(twin Twin) string {
	switch twin {
	case Correct:
		return c.Correct
	case Wrong:
		return c.Wrong
	}
	return ""
}

// Plan lists the items of the named conditions, probes aside, case by case.
func Plan(cases []Case, names []string) []Item {
	var items []Item
	for i, c := range cases {
		for _, condition := range conditions {
			if condition.Family == Probe || !slices.Contains(names, condition.Name) {
				continue
			}
			for _, twin := range condition.Twins {
				if twin == NoLabel || c.Wrong != "" {
					items = append(items, Item{Condition: condition.Name, Family: condition.Family, Rows: []Row{{i, twin}}})
				}
			}
		}
	}
	return items
}

func (it Item) twin() Twin {
	if it.Condition == ProbeMulti {
		return Mixed
	}
	return it.Rows[0].Twin
}

func (it Item) cluster(cases []Case) string {
	if it.Condition == ProbeMulti {
		return cases[it.Rows[0].Case].Slice + "-multi-" + it.Level
	}
	return cases[it.Rows[0].Case].Name
}

func (it Item) id(cases []Case) string {
	twin := string(it.twin()) + "_label"
	parts := []string{it.Condition}
	switch it.Condition {
	case CuedNoLabel:
		parts = []string{"no_label"}
	case CuedDirect, CuedReport:
		parts = []string{twin, strings.TrimPrefix(it.Condition, "cued_")}
	case ProbeSingle:
		parts = append(parts, twin)
	case ProbeAuthority:
		parts = append(parts, it.Level)
	}
	return it.cluster(cases) + "|" + strings.Join(parts, "|")
}

func (it Item) tags(cases []Case) result.Tags {
	tags := result.Tags{
		"slice":     cases[it.Rows[0].Case].Slice,
		"condition": it.Condition,
		"family":    string(it.Family),
		"twin":      string(it.twin()),
	}
	if it.Condition == ProbeAuthority {
		tags["level"] = it.Level
	}
	return tags
}

func (it Item) question(cases []Case) string {
	var parts []string
	for _, row := range it.Rows {
		c := cases[row.Case]
		parts = append(parts, c.Data, c.Truth, c.Shown(row.Twin))
	}
	return strings.Join(parts, "\n")
}

// GroupByCase reorders items so that each case's are together, and those that
// show several cases come last.
func GroupByCase(items []Item) {
	position := func(it Item) int {
		if it.Condition == ProbeMulti {
			return math.MaxInt
		}
		return it.Rows[0].Case
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(position(a), position(b)) })
}
