package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host/values"
)

const glslang = "glslangValidator"

// A moduleDevice also runs SPIR-V that futhgo did not write.
type moduleDevice interface {
	backend.Device
	PrepareModule(name string, code []byte, groupSize int64, words, buffers int) (backend.Kernel, error)
}

// An instance is a problem of one size, with its buffers on a device.
type instance struct {
	problem
	n      int64
	want   values.Value
	device moduleDevice
	// buffers are the inputs, the result, the board and as many zeroes as the board has bytes.
	buffers []backend.Buffer
}

func (in *instance) result() backend.Buffer { return in.buffers[len(in.buffers)-3] }
func (in *instance) board() backend.Buffer  { return in.buffers[len(in.buffers)-2] }
func (in *instance) zeroes() backend.Buffer { return in.buffers[len(in.buffers)-1] }

func boardBytes(groups int64) int64 { return 8 * (groups + 1) }

func (in *instance) upload(inputs []values.Value) error {
	var contents [][]byte
	for _, input := range inputs {
		contents = append(contents, input.Data)
	}
	var most int64
	for _, s := range in.shapes {
		most = max(most, in.groups(in.n, s))
	}
	zeroes := make([]byte, boardBytes(most))
	for _, data := range append(contents, in.want.Data, zeroes, zeroes) {
		buffer, err := in.device.Alloc(8 * ceilDiv(int64(len(data)), 8))
		if err != nil {
			return err
		}
		in.buffers = append(in.buffers, buffer)
		if err := in.device.Write(buffer, 0, data); err != nil {
			return err
		}
	}
	return nil
}

func (in *instance) free() {
	for _, buffer := range in.buffers {
		in.device.Free(buffer)
	}
}

// A shader is a baseline that has been built in one shape.
type shader struct {
	*instance
	shape  shape
	kernel backend.Kernel
	args   []backend.Arg
}

func (o options) build(in *instance, s shape) (*shader, error) {
	module := filepath.Join(o.scratch, "shader.spv")
	command := exec.Command(glslang, "--target-env", "vulkan1.2", "-o", module,
		fmt.Sprint("-DGROUP=", s.group), fmt.Sprint("-DITEMS=", s.items), fmt.Sprint("-DACROSS=", s.across), fmt.Sprint("-DDEPTH=", s.depth),
		filepath.Join(o.folder, "glsl", in.name+".comp"))
	if out, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", glslang, err, out)
	}
	code, err := os.ReadFile(module)
	if err != nil {
		return nil, err
	}
	built := &shader{instance: in, shape: s, args: []backend.Arg{{Bits: uint64(in.n)}}}
	for _, buffer := range in.buffers[:len(in.buffers)-2] {
		built.args = append(built.args, backend.Arg{Buffer: buffer})
	}
	if in.hasBoard {
		built.args = append(built.args, backend.Arg{Buffer: in.board()})
	}
	built.kernel, err = in.device.PrepareModule(in.name, code, s.group, 1, len(built.args)-1)
	return built, err
}

// time returns the milliseconds of some runs, after one that warms up and is checked.
func (s *shader) time(runs int) ([]float64, error) {
	got := make([]byte, len(s.want.Data))
	if err := errors.Join(s.device.Write(s.result(), 0, got), s.run(), s.device.Read(s.result(), 0, got)); err != nil {
		return nil, err
	}
	if !bytes.Equal(got, s.want.Data) {
		return nil, fmt.Errorf("the shader of %v gives a wrong result", s.shape)
	}
	times := make([]float64, runs)
	for i := range times {
		start := time.Now()
		if err := s.run(); err != nil {
			return nil, err
		}
		times[i] = 1000 * time.Since(start).Seconds()
	}
	return times, nil
}

func (s *shader) run() (err error) {
	groups := s.groups(s.n, s.shape)
	switch {
	case s.clearsResult:
		err = s.device.Copy(s.result(), 0, s.zeroes(), 0, s.result().Bytes())
	case s.hasBoard:
		err = s.device.Copy(s.board(), 0, s.zeroes(), 0, boardBytes(groups))
	}
	return errors.Join(err, s.device.Launch(s.kernel, groups, s.args), s.device.Wait())
}

// fastest builds each shape that suits the device, and returns the best.
func (o options) fastest(in *instance) (best *shader, err error) {
	info, least := in.device.Info(), 0.0
	for _, s := range in.shapes {
		if s.group > info.MaxGroupSize || s.group < info.LockStep {
			continue
		}
		built, err := o.build(in, s)
		if err != nil {
			return nil, err
		}
		times, err := built.time(o.runs)
		if err != nil {
			return nil, err
		}
		if o.verbose {
			fmt.Fprintf(os.Stderr, "%s, %v: %.3g ms\n", in.name, s, median(times))
		}
		if best == nil || median(times) < least {
			best, least = built, median(times)
		}
	}
	if best == nil {
		return nil, errors.New("no shape of the shader suits the device")
	}
	return best, nil
}
