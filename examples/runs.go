// Package examples carries the recorded runs into the binary, so that the demo
// works outside a checkout. It is here only because go:embed cannot look upward.
package examples

import "embed"

// Runs holds a run folder for each entry under "runs", without its summary.
//
//go:embed runs/*/run.json runs/*/journal.jsonl
var Runs embed.FS
