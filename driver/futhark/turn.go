package futhark

import (
	"context"
	"fmt"
	"sync/atomic"
)

// locked runs work when it has the device to itself.
func (p *Program) locked(ctx context.Context, work func() error) error {
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	return p.inTurn(work)
}

func (p *Program) awaitTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case p.turn <- struct{}{}: // much cheaper than the select below
		return nil
	default:
	}
	select {
	case p.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// inTurn runs work, and ends the turn.
func (p *Program) inTurn(work func() error) (err error) {
	defer func() {
		p.freeDiscarded()
		<-p.turn
		if reason := recover(); reason != nil {
			err = fmt.Errorf("internal error, which is a bug in futhgo: %v", reason)
		}
	}()
	if p.context == nil {
		return fmt.Errorf("the program is %w", ErrClosed)
	}
	p.freeDiscarded()
	return work()
}

// abandonably is locked for work that may be stuck in the driver when ctx ends. The caller can then
// leave, and the work keeps its turn until it has cleared up.
func (p *Program) abandonably(ctx context.Context, work func(*waiter) error) error {
	if ctx.Done() == nil {
		return p.locked(ctx, func() error { return work(nil) })
	}
	if err := p.awaitTurn(ctx); err != nil {
		return err
	}
	w, done := &waiter{Context: ctx}, make(chan error, 1)
	go func() { done <- p.inTurn(func() error { return work(w) }) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		if w.state.CompareAndSwap(freeToLeave, left) {
			return ctx.Err()
		}
		return <-done
	}
}

// A waiter is the caller of work that runs on another goroutine, and a host.Abandonable. A nil one never leaves.
type waiter struct {
	context.Context
	state atomic.Int32
}

const (
	staying = iota
	freeToLeave
	left
)

// mayLeave says that the work no longer reads the caller's memory. The work must then look at the context.
func (w *waiter) mayLeave() {
	if w != nil {
		w.state.Store(freeToLeave)
	}
}

func (w *waiter) Commit() bool {
	return w == nil || w.state.CompareAndSwap(freeToLeave, staying) || w.state.Load() == staying
}
