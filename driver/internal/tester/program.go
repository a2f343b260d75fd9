package tester

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/driver/internal/testblock"
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/ir/tunables"
)

// Depth is how far to take a program.
type Depth uint8

// The depths.
const (
	RunCases Depth = iota
	CompileOnly
	FrontendOnly
	CheckOnly
)

// Options choose what is tested.
type Options struct {
	Compile pipeline.Options
	Depth   Depth
	// Entry, if set, is the only entry point whose cases run.
	Entry string
	// Excluded are tags of programs and cases to skip.
	Excluded []string
	// TuningExtension, if set, names each program's tuning file.
	TuningExtension string
	// CacheExtension, if set, names each program's own kernel cache.
	CacheExtension string
	// Seed decides the candidates of properties.
	Seed uint64
	// SpecFile, if set, holds the test blocks, without comment marks.
	SpecFile string
	// AnyWording accepts any error of the front end for an expected one, and looks for
	// no warning. Our wording is not the reference compiler's.
	AnyWording bool
	// WarningsFail fails a program that has a warning.
	WarningsFail bool
}

// Result is the verdict on one program. It has passed if there are no Failures.
type Result struct {
	// Excluded is set if a tag kept the whole program from being tested.
	Excluded bool
	// Passed and Skipped count cases.
	Passed, Skipped    int
	Failures, Warnings []string
}

// A Program is a file under test. It is not for concurrent use.
type Program struct {
	// Warnings are about the last Start.
	Warnings []string

	path    string
	options Options
	spec    *testblock.Spec
	// err is a failure that does not depend on the target.
	err error
	// program is what the front end made, or nil if it rejected or only checked the program.
	program *ir.Program
	cases   []testCase
	// oracle is the interpreter that yields `auto output`.
	oracle machine.Machine
}

// Open reads a program and runs the front end. Run reports any failure.
func Open(path string, options Options) *Program {
	p := &Program{path: path, options: options, spec: &testblock.Spec{}}
	p.err = p.load()
	return p
}

func (p *Program) load() error {
	spec, err := readSpec(p.path, p.options.SpecFile)
	if err != nil {
		return err
	}
	p.spec = spec
	for _, c := range spec.Cases {
		p.cases = append(p.cases, testCase{Case: c})
	}
	var program *ir.Program
	var warnings diag.List
	if p.options.Depth == CheckOnly {
		warnings, err = pipeline.Check(p.path)
	} else {
		program, warnings, err = pipeline.Load(p.path, p.options.Compile)
	}
	if spec.Rejection != nil {
		return p.checkRejection(err)
	}
	if err != nil {
		return err
	}
	if p.options.WarningsFail && pipeline.FailsWerror(warnings) {
		return fmt.Errorf("--Werror makes these warnings errors:\n%w", warnings)
	}
	p.program = program
	for _, wanted := range spec.Warnings {
		if !p.options.AnyWording && (len(warnings) == 0 || !wanted.MatchString(messages(warnings))) {
			return fmt.Errorf("expected a warning that matches /%s/, got %d others\n%w", testblock.Pattern(wanted), len(warnings), warnings)
		}
	}
	return nil
}

func readSpec(path, specFile string) (*testblock.Spec, error) {
	saved, err := wholefile.ReadInput(cmp.Or(specFile, path))
	if err != nil {
		return nil, err
	}
	text, err := source.Text(string(saved))
	if err != nil {
		return nil, err
	}
	if specFile != "" {
		text = "--" + strings.ReplaceAll(text, "\n", "\n--")
	}
	spec, err := testblock.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("bad test block: %w", err)
	}
	return spec, nil
}

func (p *Program) checkRejection(err error) error {
	wanted := testblock.Pattern(p.spec.Rejection)
	diagnostics, rejected := errors.AsType[diag.List](err)
	switch {
	case err == nil:
		return fmt.Errorf("expected an error that matches /%s/, but the program is accepted", wanted)
	case !rejected:
		return err
	case !p.options.AnyWording && !p.spec.Rejection.MatchString(messages(diagnostics)):
		return fmt.Errorf("expected an error that matches /%s/, got\n%w", wanted, err)
	}
	return nil
}

// messages is the text that patterns are matched against.
func messages(diagnostics diag.List) string { return diagnostics.Render(diag.Plain) }

// excludedOn returns the tags that keep a case from a backend. The reference compiler's users
// have none for Vulkan, so what is too much for OpenCL is taken to be so for any device.
func (o Options) excludedOn(backend string) []string {
	off := append([]string{"disable", "no_" + backend}, o.Excluded...)
	if backend == machine.Interp {
		return append(off, "compiled")
	}
	return append(off, "no_opencl")
}

func (p *Program) excludes(tags []string, backend string) bool {
	off := append(p.options.excludedOn(backend), "notest")
	return slices.ContainsFunc(tags, func(tag string) bool { return slices.Contains(off, tag) })
}

// ForDevices returns what the front end made, or nil if it rejected the program or a tag
// keeps that from devices.
func (p *Program) ForDevices() *ir.Program {
	if p.excludes(p.spec.Tags, machine.Auto) {
		return nil
	}
	return p.program
}

// Run tests the program on a target whose backend is not machine.Auto.
func (p *Program) Run(target machine.Target) (result Result) {
	if p.excludes(p.spec.Tags, target.Backend) {
		return Result{Excluded: true}
	}
	err := p.err
	if err == nil && p.program != nil && p.options.Depth != FrontendOnly {
		err = pipeline.Guard("run", func() error { return p.run(target, &result) })
	}
	if err != nil {
		result.Failures = append(result.Failures, err.Error())
	}
	return result
}

func (p *Program) run(target machine.Target, result *Result) error {
	var chosen []*testCase
	for i := range p.cases {
		c := &p.cases[i]
		if p.options.Depth == CompileOnly || p.excludes(c.Tags, target.Backend) ||
			p.options.Entry != "" && p.options.Entry != c.Entry {
			result.Skipped++
		} else {
			chosen = append(chosen, c)
		}
	}
	if len(chosen) == 0 && target.Backend != machine.Interp {
		_, err := pipeline.Compile(p.program, p.options.Compile)
		return err
	}
	m, _, err := p.Start(target)
	if err != nil {
		return err
	}
	result.Warnings = p.Warnings
	for _, c := range chosen {
		if err := p.runCase(c, m); err != nil {
			result.Failures = append(result.Failures, fmt.Sprintf("%s: %v", c, err))
		} else {
			result.Passed++
		}
	}
	return m.Close()
}

// Start readies the program on a target. It also names the tuning file, if it read one.
func (p *Program) Start(target machine.Target) (m machine.Machine, tuningFile string, err error) {
	if p.options.CacheExtension != "" {
		target.Options.CacheFile = p.options.cacheFile(p.path)
	}
	given := target.Config.Tuning.Params
	if p.options.TuningExtension != "" {
		tuningFile = p.options.tuningFile(p.path)
		if target, err = target.WithTuningFile(tuningFile); errors.Is(err, fs.ErrNotExist) {
			tuningFile = ""
		} else if err != nil {
			return nil, "", err
		}
	}
	m, err = machine.Start(p.program, p.options.Compile, target)
	if p.Warnings = nil; err == nil && m.Compiled() != nil {
		_, unused := tunables.Match(m.Compiled(), target.Config.Tuning.Params)
		for _, name := range unused {
			if _, isGiven := given[name]; !isGiven {
				p.Warnings = append(p.Warnings, tuningFile+": "+tunables.Ignored(name))
			}
		}
	}
	return m, tuningFile, err
}
