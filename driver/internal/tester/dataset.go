package tester

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/testblock"
)

// A Dataset is a test case that is to be timed. It holds its values from its first use on.
type Dataset struct {
	// Entry and Name together identify it within its program.
	Entry, Name string

	program  *Program
	testCase testCase
}

// OpenDatasets returns the cases of a program that are worth timing on a backend. If
// there are none, it does not compile the program, and returns nil for it.
func OpenDatasets(path string, options Options, backend string) (*Program, []*Dataset, error) {
	spec, err := readSpec(path, options.SpecFile)
	if err != nil {
		return nil, nil, err
	}
	off := append(options.excludedOn(backend), "nobench", "error", "property")
	wanted := func(c testblock.Case) bool {
		return spec.Rejection == nil && (options.Entry == "" || options.Entry == c.Entry) &&
			!slices.ContainsFunc(off, func(tag string) bool { return c.Has(tag) || slices.Contains(spec.Tags, tag) })
	}
	if !slices.ContainsFunc(spec.Cases, wanted) {
		return nil, nil, nil
	}
	options.AnyWording = true // warnings are a matter for tests
	p := Open(path, options)
	if p.err != nil {
		return nil, nil, p.err
	}
	var datasets []*Dataset
	counts, taken := map[string]int{}, map[[2]string]bool{}
	for _, c := range p.cases {
		index := counts[c.Entry]
		if counts[c.Entry]++; !wanted(c.Case) {
			continue
		}
		name := p.nameOf(c.Case, index)
		if taken[[2]string{c.Entry, name}] {
			name = fmt.Sprintf("%s #%d", name, index)
		}
		taken[[2]string{c.Entry, name}] = true
		datasets = append(datasets, &Dataset{Entry: c.Entry, Name: name, program: p, testCase: c})
	}
	return p, datasets, nil
}

// nameOf follows the reference compiler, so that the results of the two can be paired.
func (p *Program) nameOf(c testblock.Case, index int) string {
	text := strings.Join(strings.Fields(c.Input.Text), " ")
	switch {
	case c.Name != "":
		return c.Name
	case c.Input.File != "":
		return c.Input.File
	case c.Has("random"), c.Has("script"):
		return text
	}
	// Bad input is reported when it is run.
	if entry, err := machine.EntriesOf(p.program).Find(c.Entry); err == nil {
		if args, err := machine.ReadArguments(entry, wrappingReader([]byte(c.Input.Text))); err == nil {
			var words []string
			for _, arg := range machine.Printable(args) {
				words = append(words, arg.String())
			}
			text = strings.Join(words, " ")
		}
	}
	const most = 50
	if len(text) > most {
		text = text[:most] + "..."
	}
	return fmt.Sprintf("#%d (%q)", index, text)
}

// Check runs the dataset once, which also builds its kernels, and judges the results.
func (d *Dataset) Check(m machine.Machine) error {
	_, err := d.Time(m, nil)
	return err
}

// Time runs the dataset until again returns false, and judges the results of the last run.
func (d *Dataset) Time(m machine.Machine, again func(time.Duration) bool) (machine.Outcome, error) {
	return d.Run(m, machine.Plan{Again: again})
}

// Run is Time with any plan.
func (d *Dataset) Run(m machine.Machine, plan machine.Plan) (machine.Outcome, error) {
	c := &d.testCase
	if c.entry == nil {
		if err := d.program.prepare(c, m); err != nil {
			return machine.Outcome{}, err
		}
	}
	outcome, err := m.Run(c.entry, c.args, plan)
	if err != nil {
		return outcome, err
	}
	return outcome, c.checkResults(outcome.Results)
}

// Release drops the values, which may be large.
func (d *Dataset) Release() { d.testCase = testCase{Case: d.testCase.Case} }
