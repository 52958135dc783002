package run

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"assay/internal/result"
)

// A Price is the cost of a million tokens, in the user's own currency.
type Price struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// Cost prices so many tokens. A nil price is free.
func (p *Price) Cost(input, output int64) float64 {
	if p == nil {
		return 0
	}
	return (p.Input*float64(input) + p.Output*float64(output)) / 1e6
}

// FormatCost writes a cost to two decimals, or to more if it is small.
func FormatCost(cost float64) string {
	places := 2
	for scaled := cost; scaled > 0 && scaled < 0.1 && places < 8; scaled *= 10 {
		places++
	}
	return strconv.FormatFloat(cost, 'f', places, 64)
}

// guessTokens takes a token to be four bytes, as is usual for English prose.
func guessTokens(text string) int64 { return int64(len(text)+3) / 4 }

// ErrBudget is why a run stops when its next cluster would not fit its budget.
var ErrBudget = errors.New("the budget is spent")

// A Budget caps what the runs that share it spend, earlier sessions included.
// It admits a cluster of items whole or not at all, so twins stay together.
type Budget struct {
	// MaxTokens and MaxCost set no cap at 0.
	MaxTokens int64
	MaxCost   float64

	mu              sync.Mutex
	spent, reserved spending
	inFlight        int
	// changed is closed when a task ends.
	changed chan struct{}
}

type spending struct{ tokens, cost float64 }

func (s spending) plus(other spending, times float64) spending {
	return spending{s.tokens + times*other.tokens, s.cost + times*other.cost}
}

func (t totals) spending(price *Price) spending {
	input, output := t.InputTokens+t.guessedInput, t.OutputTokens+t.guessedOutput
	return spending{float64(input + output), price.Cost(input, output)}
}

func (b *Budget) exceeded(by spending) bool {
	return (b.MaxTokens > 0 && by.tokens > float64(b.MaxTokens)) || (b.MaxCost > 0 && by.cost > b.MaxCost)
}

func (b *Budget) charge(s spending) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent = b.spent.plus(s, 1)
}

// admit waits until so many tasks are expected to fit, and returns what it has
// reserved for each. While nothing is known of what a task takes, one cluster
// runs by itself to find out.
func (b *Budget) admit(ctx context.Context, tasks int, perTask func() spending) (spending, error) {
	if b == nil || ctx.Err() != nil {
		return spending{}, context.Cause(ctx)
	}
	for {
		b.mu.Lock()
		each := perTask()
		fits := !b.exceeded(b.spent.plus(b.reserved, 1).plus(each, float64(tasks)))
		if fits && (each.tokens > 0 || b.inFlight == 0) {
			b.reserved = b.reserved.plus(each, float64(tasks))
			b.inFlight += tasks
			b.mu.Unlock()
			return each, nil
		}
		if b.inFlight == 0 {
			defer b.mu.Unlock()
			return spending{}, b.refusal(tasks, spending{}.plus(each, float64(tasks)))
		}
		if b.changed == nil {
			b.changed = make(chan struct{})
		}
		changed := b.changed
		b.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return spending{}, context.Cause(ctx)
		}
	}
}

func (b *Budget) release(reserved spending) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved = b.reserved.plus(reserved, -1)
	if b.inFlight--; b.inFlight == 0 {
		b.reserved = spending{}
	}
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (b *Budget) refusal(tasks int, next spending) error {
	if b.MaxCost > 0 && b.spent.cost+next.cost > b.MaxCost {
		return fmt.Errorf("%w: %s of %s used, and the next %s would cost about %s; raise --max-cost to go on",
			ErrBudget, FormatCost(b.spent.cost), FormatCost(b.MaxCost), CountOf(int64(tasks), "item"), FormatCost(next.cost))
	}
	return fmt.Errorf("%w: %s of %s tokens used, and the next %s would take about %s; raise --max-tokens-total to go on",
		ErrBudget, result.Count(b.spent.tokens), result.Count(b.MaxTokens), CountOf(int64(tasks), "item"), result.Count(next.tokens))
}

// CountOf writes "1 item" or "1,200 items".
func CountOf(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return result.Count(n) + " " + noun
}
