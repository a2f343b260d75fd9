package futhark

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"sync"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/ir/tunables"
)

// Options say where and how a program runs. The zero Options take the best device.
type Options struct {
	// Backend is "vulkan", "opencl", "go" or "auto". If empty, it is what the program was
	// compiled for. "auto" takes a GPU, or else a software driver, or else "go", which runs kernels
	// on goroutines. It then says so in Log or, once in a process, to the standard logger.
	Backend string
	// Device is a part of a device's name, or "#N" as `futhgo devices` numbers them.
	Device string
	// RequireGPU has Open fail with [ErrNoDevice] rather than take a software driver or "go".
	RequireGPU bool
	// Tuning is lines of NAME=N, as `futhgo autotune` writes them. For each name that the
	// program lacks, a warning goes to Log or, without that, to the standard logger.
	Tuning string
	// Trace receives what the program traces, and Log each build and launch of a kernel.
	Trace, Log io.Writer

	_ [0]func() // so that fields of any type can be added
}

// A Program is a compiled program on a device. It is safe for concurrent use: calls
// take turns. It stays usable after a call has failed or been cancelled, except
// with [ErrDeviceLost].
type Program struct {
	compiled *Compiled
	device   devices.Device
	name     string
	maxBytes int64

	// turn is a lock that a cancelled call can stop waiting for. It guards context,
	// which is nil once the program is closed.
	turn    chan struct{}
	context *host.Context
	// gauge is the same context, but stays, so that Memory needs no turn.
	gauge *host.Context

	// discarded is what closed values held, so that closing never waits for a call.
	discardLock sync.Mutex
	discarded   []host.Value
}

// Open readies the program on a device. Kernels are built at their first use, or by [Program.Warm].
func (c *Compiled) Open(options Options) (*Program, error) {
	if err := c.read(); err != nil {
		return nil, err
	}
	params, err := host.ParseTuningFile(options.Tuning)
	if err != nil {
		return nil, fmt.Errorf("tuning: %w", err)
	}
	_, unused := tunables.Match(c.artifact.Program, params)
	for _, name := range unused {
		logger := log.Default()
		if options.Log != nil {
			logger = log.New(options.Log, "", 0)
		}
		logger.Println("futhgo: warning:", tunables.Ignored(name))
	}
	backend := cmp.Or(options.Backend, c.artifact.Backend)
	if !slices.Contains(devices.Names, backend) && backend != devices.Auto {
		return nil, devices.Check(backend)
	}
	device, err := devices.OpenWith(backend, options.Device, devices.Options{RequireGPU: options.RequireGPU, Notices: options.Log})
	if err != nil {
		return nil, marked{err, ErrNoDevice}
	}
	config := host.Config{Tuning: host.Tuning{Params: params}, Trace: options.Trace, Log: options.Log}
	running := host.NewContext(c.artifact.Program, device.Device, config)
	return &Program{
		compiled: c, device: device, name: device.Info().Name, maxBytes: device.Info().MaxBufferBytes,
		turn: make(chan struct{}, 1), context: running, gauge: running,
	}, nil
}

// Device returns the API and the name of the device that were chosen.
func (p *Program) Device() (backend, name string) { return p.device.API, p.name }

// Memory returns the bytes of device memory that values and constants use, and those
// that are kept for reuse. It does not wait for a running call, whose memory it then includes.
func (p *Program) Memory() (used, kept int64) {
	select {
	case p.turn <- struct{}{}:
		p.freeDiscarded()
		<-p.turn
	default:
	}
	return p.gauge.Memory()
}

// Warm builds the kernels that the entry points may need, and computes their constants. Afterwards a
// call does not wait for the driver's compiler, as long as its sizes and integer arguments are from 1 to some millions.
//
// It can take many seconds, until the kernel cache has them all. If ctx ends, Warm returns at once, but the
// program stays busy until the driver has finished what it was given.
func (p *Program) Warm(ctx context.Context) error {
	sizes := map[string][]host.SizeLabels{}
	for _, e := range p.compiled.entries {
		sizes[e.name] = make([]host.SizeLabels, e.paramLeaves)
		for _, param := range e.params {
			for i, leaf := range param.Leaves {
				sizes[e.name][param.first+i] = leaf.Sizes
			}
		}
	}
	return public(p.abandonably(ctx, func(waiter *waiter) error {
		waiter.mayLeave()
		err := p.context.Warm(ctx, sizes)
		for i := 0; i < len(p.compiled.entries) && err == nil; i++ {
			err = p.context.Prepare(p.compiled.entries[i].name)
		}
		return err
	}))
}

// Close waits for any running call, and then frees the device with every value on it.
// A second Close does nothing.
func (p *Program) Close() error {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	if p.context == nil {
		return nil
	}
	p.context.Close()
	p.context = nil
	return p.device.Close()
}

// discard has values freed before the device is next used.
func (p *Program) discard(leaves []host.Value) {
	p.discardLock.Lock()
	defer p.discardLock.Unlock()
	p.discarded = append(p.discarded, leaves...)
}

func (p *Program) freeDiscarded() {
	p.discardLock.Lock()
	defer p.discardLock.Unlock()
	if p.context != nil {
		p.context.Free(p.discarded...)
	}
	clear(p.discarded)
	p.discarded = p.discarded[:0]
}
