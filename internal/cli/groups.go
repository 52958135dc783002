package cli

import "github.com/spf13/cobra"

// These commands only gather others, which register themselves under their names.
func init() {
	for _, group := range []struct{ name, short string }{
		{"ves", "Check and prepare tables of vertical electrical soundings"},
		{"winding", "Score Vesuvius Challenge winding generators"},
		{"grade", "Grade stored replies, one JSON line each, with no model"},
		{"export", "Write a result or a bench for another tool"},
	} {
		register("", func() *cobra.Command { return &cobra.Command{Use: group.name, Short: group.short} })
	}
}
