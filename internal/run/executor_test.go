package run

import (
	"context"
	"testing"
)

// elsewhere performs tasks as a worker would: on a bench of its own, made from the manifest.
type elsewhere struct {
	parrot
	digest func(item int) string
}

func (e *elsewhere) Do(ctx context.Context, task Task, keep func(*Attempt) error) error {
	bench, err := openToy(task.Run.Bench)
	if err != nil {
		return err
	}
	if err := task.Identify(e.digest(task.Item), "Q4"); err != nil {
		return err
	}
	return Perform(ctx, bench, &e.parrot, task, keep)
}

func TestExecutor(t *testing.T) {
	dir, job := newDir(t), toyJob(8, nil)
	job.Executor = &elsewhere{parrot{quirk: troubled}, func(item int) string { return map[bool]string{true: "aaa", false: "bbb"}[item < 6] }}
	_, err := Execute(t.Context(), dir, job)
	wantStop(t, err)
	wantError(t, err, "aaa in the folder, bbb now")

	job.Executor, job.Plan.Concurrency = &elsewhere{digest: func(int) string { return "" }}, 4
	mustExecute(t, dir, job)
	res := mustLoad(t, dir)
	want(t, "right", res.Metrics[0].Fraction(), "4/5")
	want(t, "digest", res.Provenance["digest"], "aaa")
}
