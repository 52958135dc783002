// Package show writes a result as text for a terminal. It imports no bench;
// the report shares its wording.
package show

import (
	"errors"
	"io"

	"assay/internal/result"
	"assay/internal/term"
)

// Options choose how much of a result is written.
type Options struct {
	// All lists every metric by its ID instead of the main ones by their titles.
	All bool
	// Next replaces the command suggested at the end.
	Next []string
}

// Result writes diagnoses, the finding and the figures to stdout, and the other warnings to stderr.
func Result(stdout, stderr io.Writer, r *result.Result, options Options) error {
	p := term.New(stdout)
	for _, w := range r.Warnings {
		if w.Diagnosis {
			p.Item("Diagnosis: ", "%s", w.Message)
			p.Blank()
		}
	}
	finding(p, r)

	metrics, name := MainMetrics(&r.Summary), Name
	if options.All {
		metrics, name = AllMetrics(&r.Summary), func(m *result.Metric) string { return m.ID }
	}
	figures(p, metrics, name, options.All)
	exclusions(p, metrics)

	cost, hidden := Cost(r.Records), len(r.Metrics)-len(metrics)
	if cost != "" || hidden > 0 {
		p.Blank()
	}
	if cost != "" {
		p.Text("Per item: %s.", cost)
	}
	if hidden > 0 {
		p.Text("'assay show' lists all %s metrics with --all.", result.Count(len(r.Metrics)))
	}
	warned := Warnings(stderr, r.Warnings, false)
	next(p, r, options)
	return errors.Join(p.Err(), warned)
}

// Warnings writes warnings, with or without the diagnoses among them.
func Warnings(stderr io.Writer, warnings []result.Warning, diagnoses bool) error {
	p := term.New(stderr)
	for _, w := range warnings {
		if diagnoses || !w.Diagnosis {
			p.Warning("%s", w.Message)
		}
	}
	return p.Err()
}

func finding(p *term.Printer, r *result.Result) {
	if r.Finding != "" {
		p.Heading("%s", r.Finding)
	}
	if reason := Reason(&r.Summary); reason != "" {
		p.Text("%s", reason)
	}
	p.Blank()
	p.Text("%s on %s: %s.", r.Subject, r.Bench, Progress(&r.Summary))
}

func figures(p *term.Printer, metrics []*result.Metric, name func(*result.Metric) string, ids bool) {
	if len(metrics) == 0 {
		return
	}
	var rows [][]string
	for i, m := range metrics {
		label := name(m)
		if m.Slice != "" && !ids {
			if i == 0 || metrics[i-1].Slice != m.Slice {
				rows = append(rows, []string{"Slice " + m.Slice})
			}
			label = "  " + label
		}
		rows = append(rows, []string{label, m.Format(m.Value), Basis(m), m.Interval()})
	}
	p.Blank()
	p.Table("lrrr", []string{"Metric", "Value", "Count", "95% interval"}, rows)
}

func exclusions(p *term.Printer, metrics []*result.Metric) {
	var rows [][]string
	for _, m := range metrics {
		if m.Excluded > 0 {
			rows = append(rows, []string{m.ID, result.Count(m.Excluded), m.Format(m.Worst), m.Format(m.Best)})
		}
	}
	if len(rows) == 0 {
		return
	}
	p.Blank()
	p.Text("Incomplete replies are left out. Had they all gone badly, or all well:")
	p.Table("lrrr", []string{"Metric", "Left out", "Worst", "Best"}, rows)
}

func next(p *term.Printer, r *result.Result, options Options) {
	switch {
	case len(options.Next) > 0:
		p.Next(options.Next...)
	case Unasked(&r.Summary) > 0 && r.Command != "":
		p.NextLine(r.Command)
	case r.Path != "":
		p.Next("assay", "report", r.Path, "--out", "report.html")
	}
}
