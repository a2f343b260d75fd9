// Command ripples steps a simulation whose state stays on the GPU. Only a few numbers
// come back, until the end or an interrupt, when it can be saved to go on from later.
//
//	go run ./examples/ripples -state pond.bin
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/signal"

	"github.com/futhgo/futhgo/driver/futhark"
	"github.com/futhgo/futhgo/examples/ripples/internal/pond"
)

//go:generate go run github.com/futhgo/futhgo/driver/cmd/futhgo compile --library -o internal/pond pond.fut

const stepsInFrame = 50

type simulation struct {
	options      futhark.Options
	size, frames int64
	statePath    string
}

func main() {
	var s simulation
	flag.StringVar(&s.options.Backend, "backend", "auto", "auto, vulkan, opencl or go")
	flag.Int64Var(&s.size, "size", 256, "the cells on a side of a new pond")
	flag.Int64Var(&s.frames, "frames", 5, "how many times to step and report")
	flag.StringVar(&s.statePath, "state", "", "a file to go on from if it exists, and to save to")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := s.run(ctx, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (s simulation) run(ctx context.Context, out io.Writer) error {
	program, err := pond.Open(s.options)
	if err != nil {
		return err
	}
	defer func() { _ = program.Close() }() // frees the last state too
	state, err := s.start(ctx, program)
	if err != nil {
		return err
	}
	device := program.OnDevice()
	for range s.frames {
		next, err := device.Step(ctx, stepsInFrame, state)
		if errors.Is(err, context.Canceled) {
			break // state is still good
		} else if err != nil {
			return err
		}
		_ = state.Close() // the next step reuses its memory
		state = next

		now, err := device.Measure(context.WithoutCancel(ctx), state)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "step %d: mean height %.4f, peak %.2f\n", now.Steps, now.Volume, now.Peak)
	}
	return s.save(context.WithoutCancel(ctx), state)
}

// start returns the saved state, or else a new pond with one drop.
func (s simulation) start(ctx context.Context, program *pond.Program) (*futhark.OnDevice[pond.State], error) {
	data, err := os.ReadFile(s.statePath)
	if errors.Is(err, fs.ErrNotExist) {
		flat, err := program.OnDevice().Still(ctx, s.size)
		if err != nil {
			return nil, err
		}
		defer func() { _ = flat.Close() }()
		return program.OnDevice().AddDrop(ctx, 0.5, 0.5, flat)
	}
	var saved pond.State
	if err == nil {
		err = saved.UnmarshalBinary(data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot go on from %s: %w", s.statePath, err)
	}
	return futhark.Upload(ctx, program.Program, saved)
}

func (s simulation) save(ctx context.Context, state *futhark.OnDevice[pond.State]) error {
	if s.statePath == "" {
		return nil
	}
	value, err := state.Download(ctx)
	if err != nil {
		return err
	}
	data, err := value.MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(s.statePath, data, 0o666)
}
