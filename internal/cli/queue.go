package cli

import (
	"context"

	"github.com/spf13/cobra"

	"assay/internal/fleet"
	"assay/internal/run"
	"assay/internal/term"
)

// defaultQueueConcurrency keeps a large fleet busy. Each worker has a limit of its own.
const defaultQueueConcurrency = 256

func init() { runQueue = addQueueFlag }

func addQueueFlag(cmd *cobra.Command) func(context.Context, *run.Job, queuedModel) (func(), error) {
	url := cmd.Flags().String("queue", "", "have workers ask, through PostgreSQL at `URL`")
	return func(ctx context.Context, job *run.Job, model queuedModel) (func(), error) {
		flags, stderr := cmd.Flags(), cmd.ErrOrStderr()
		if !flags.Changed("queue") {
			return nil, nil
		}
		if model.spec.URL != "" || flags.Changed("base-url") || flags.Changed("timeout") || flags.Changed("rpm") {
			term.New(stderr).Warning("with --queue, the endpoint, --timeout and --rpm are each worker's own; give them to assay worker")
		}
		queue, err := fleet.Connect(ctx, *url)
		if err != nil {
			return nil, err
		}
		coordinator, err := queue.Coordinate(model.notify)
		if err != nil {
			return queue.Close, err
		}
		job.Executor, job.Plan.Timeout, job.Plan.RPM = coordinator, "", 0
		if !flags.Changed("concurrency") {
			job.Plan.Concurrency = defaultQueueConcurrency
		}
		return func() {
			if err := coordinator.Close(); err != nil {
				term.New(stderr).Warning("%v", err)
			}
			queue.Close()
		}, nil
	}
}
