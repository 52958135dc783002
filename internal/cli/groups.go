package cli

import "github.com/spf13/cobra"

// These commands only gather others, which register themselves under their names.
func init() {
	for _, group := range []struct{ name, short, example string }{
		{"ves", "Check and prepare tables of vertical electrical soundings", `  assay ves check stations.csv
  assay ves heldout draft blind.yaml`},
		{"winding", "Score Vesuvius Challenge winding generators", `  assay winding synth scroll
  assay winding score scroll/generator.json --gt scroll/annotations.json`},
		{"grade", "Grade stored replies, one JSON line each, with no model", `  assay grade ves replies.jsonl
  assay grade arith answers.jsonl`},
		{"export", "Write a result or a bench for another tool", `  assay export csv runs/qwen3 --out records.csv`},
	} {
		register("", func() *cobra.Command {
			return &cobra.Command{Use: group.name, Short: group.short, Example: group.example}
		})
	}
}
