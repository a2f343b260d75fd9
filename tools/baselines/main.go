package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/backend/vulkan"
	"github.com/futhgo/futhgo/host/values"
)

type options struct {
	futhgo, folder, scratch string
	set, device             string
	runs, rounds            int
	verbose                 bool
}

func main() {
	o := options{folder: "benchmarks"}
	flag.StringVar(&o.futhgo, "futhgo", "bin/futhgo", "the compiler to measure")
	flag.StringVar(&o.set, "set", "cpu", "the sizes: tiny, cpu or gpu")
	flag.StringVar(&o.device, "device", "", "a part of the device's name (default: the first GPU, or else the first device)")
	flag.IntVar(&o.rounds, "rounds", 3, "how often the shader and futhgo take turns")
	flag.IntVar(&o.runs, "runs", 5, "the timed runs in one turn")
	flag.BoolVar(&o.verbose, "v", false, "print the time of every shape")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: baselines [FLAG...] [copy|reduce|scan|matmul...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := o.report(os.Stdout, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "baselines:", err)
		os.Exit(1)
	}
}

// report writes the table of the named problems, or of all if none is named.
func (o options) report(out io.Writer, names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(problems, func(p problem) bool { return p.name == name }) {
			return fmt.Errorf("no baseline is called %q", name)
		}
	}
	if problems[0].sizes[o.set] == 0 || o.runs < 1 || o.rounds < 1 {
		return errors.New("-set must be tiny, cpu or gpu, and -runs and -rounds positive")
	}
	if _, err := exec.LookPath(glslang); err != nil {
		return fmt.Errorf("%w; on Debian and Ubuntu, install glslang-tools", err)
	}
	if o.scratch, err = os.MkdirTemp("", "futhgo-baselines"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(o.scratch) }()
	device, err := o.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, device.Close()) }()

	table := fmt.Sprintf("\nMedian milliseconds of hand-written GLSL and of our Vulkan on %s, with the sizes `%s`.\n\n", device.Info().Name, o.set) +
		"| problem | n | fastest shape | GLSL | Vulkan | Vulkan / GLSL |\n| --- | ---: | --- | ---: | ---: | ---: |\n"
	for _, p := range problems {
		if len(names) == 0 || slices.Contains(names, p.name) {
			rows, err := o.compare(device, p)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			table += rows
		}
	}
	_, err = io.WriteString(out, table)
	return err
}

func (o options) open() (moduleDevice, error) {
	api := vulkan.New()
	infos, err := api.Devices()
	if err != nil {
		return nil, err
	}
	suits := func(info backend.Info) bool { return info.Unusable == "" && strings.Contains(info.Name, o.device) }
	index := slices.IndexFunc(infos, func(info backend.Info) bool { return suits(info) && !info.CPU })
	if index < 0 {
		index = slices.IndexFunc(infos, suits)
	}
	if index < 0 {
		return nil, fmt.Errorf("no usable Vulkan device has %q in its name; `futhgo devices` lists them", o.device)
	}
	device, err := api.Open(index)
	if err != nil {
		return nil, err
	}
	return device.(moduleDevice), nil
}

// compare returns a row for each rival of a problem.
func (o options) compare(device moduleDevice, p problem) (rows string, err error) {
	in := &instance{problem: p, n: p.sizes[o.set], device: device}
	inputs, want := p.pose(in.n)
	in.want = want
	defer in.free()
	if err := in.upload(inputs); err != nil {
		return "", err
	}
	best, err := o.fastest(in)
	if err != nil {
		return "", err
	}
	for _, r := range p.rivals {
		var theirs, ours []float64
		for range o.rounds {
			shaderTimes, shaderErr := best.time(o.runs)
			ourTimes, ourErr := o.timeRival(in, r, inputs)
			if err := errors.Join(shaderErr, ourErr); err != nil {
				return "", err
			}
			theirs, ours = append(theirs, shaderTimes...), append(ours, ourTimes...)
		}
		rows += fmt.Sprintf("| %s | %d | %v | %.3g | %.3g | %.2f |\n", r.row, in.n, best.shape, median(theirs), median(ours), median(ours)/median(theirs))
	}
	return rows, nil
}

// timeRival returns the milliseconds of futhgo's runs, and checks its result.
func (o options) timeRival(in *instance, r rival, inputs []values.Value) ([]float64, error) {
	file := filepath.Join(o.scratch, "times")
	command := exec.Command(o.futhgo, "run", "--backend", "vulkan", "-d", in.device.Info().Name, "-e", r.entry,
		"-b", "-r", strconv.Itoa(o.runs), "-t", file, filepath.Join(o.folder, r.file))
	command.Stdin, command.Stderr = bytes.NewReader(encode(slices.Concat(r.scalars, inputs)...)), os.Stderr
	got, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.futhgo, err)
	}
	if !bytes.Equal(got, encode(in.want)) {
		return nil, fmt.Errorf("futhgo gives a wrong result for %s", r.file)
	}
	lines, err := os.ReadFile(file)
	var times []float64
	for line := range strings.FieldsSeq(string(lines)) {
		microseconds, parseErr := strconv.ParseFloat(line, 64)
		times, err = append(times, microseconds/1000), errors.Join(err, parseErr)
	}
	return times, err
}

func encode(all ...values.Value) []byte {
	var data bytes.Buffer
	w := bufio.NewWriter(&data)
	for _, v := range all {
		values.WriteBinary(w, v)
	}
	_ = w.Flush() // A bytes.Buffer takes everything.
	return data.Bytes()
}

func median(xs []float64) float64 { return slices.Sorted(slices.Values(xs))[len(xs)/2] }
