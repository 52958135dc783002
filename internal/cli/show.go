package cli

import (
	"github.com/spf13/cobra"

	"assay/internal/result"
	"assay/internal/show"
)

// printResult writes a result's main figures, and its warnings to standard error.
func printResult(cmd *cobra.Command, r *result.Result) error {
	return show.Result(cmd.OutOrStdout(), cmd.ErrOrStderr(), r, show.Options{})
}
