package tester

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/futhgo/futhgo/driver/internal/machine"
	"github.com/futhgo/futhgo/driver/internal/property"
	"github.com/futhgo/futhgo/driver/internal/script"
	"github.com/futhgo/futhgo/driver/internal/testblock"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/host/wholefile"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// tolerance is the reference compiler's. values.Difference says what it is a share of.
const tolerance = 0.002

// A testCase is a case and, once it has been prepared, its values.
type testCase struct {
	testblock.Case
	entry          *imp.Signature
	args, expected []values.Value
}

func (c *testCase) String() string {
	text := fmt.Sprintf("line %d, entry %s", c.Line, c.Entry)
	if c.Name != "" {
		text += fmt.Sprintf(", %q", c.Name)
	}
	return text
}

func (p *Program) runCase(c *testCase, m machine.Machine) error {
	if c.Has("property") {
		return property.Check(m, machine.EntriesOf(p.program), c.Entry, p.options.Seed)
	}
	if c.entry == nil {
		if err := p.prepare(c, m); err != nil {
			return err
		}
	}
	outcome, err := m.Run(c.entry, c.args, machine.Plan{})
	if c.Error != nil {
		return checkFailure(c, err)
	}
	if err != nil {
		return err
	}
	return c.checkResults(outcome.Results)
}

func (c *testCase) checkResults(results []values.Value) error {
	if c.Output == nil && !c.AutoOutput {
		return nil
	}
	for i, got := range machine.Printable(results) {
		if difference := values.Difference(got, c.expected[i], tolerance); difference != "" {
			return fmt.Errorf("result %d: %s", i+1, difference)
		}
	}
	return nil
}

func checkFailure(c *testCase, err error) error {
	failure, ok := errors.AsType[*source.Failure](err)
	switch {
	case err == nil:
		return fmt.Errorf("expected an error that matches /%s/, but the run succeeded", testblock.Pattern(c.Error))
	case !ok || !c.Error.MatchString(failure.Error()):
		return fmt.Errorf("expected an error that matches /%s/, got\n%w", testblock.Pattern(c.Error), err)
	}
	return nil
}

func (p *Program) prepare(c *testCase, m machine.Machine) error {
	entry, err := machine.EntriesOf(p.program).Find(c.Entry)
	if err != nil {
		return err
	}
	input, err := readValues(p.path, c.Input)
	if err == nil && c.Has("random") {
		input, err = randomInput(string(input))
	}
	if err == nil && c.Has("script") {
		c.args, err = p.scripted(m).Arguments(string(input), entry)
	} else if err == nil {
		c.args, err = machine.ReadArguments(entry, wrappingReader(input))
	}
	if err != nil {
		return fmt.Errorf("bad input: %w", err)
	}
	if c.Output != nil {
		if c.expected, err = p.readOutput(entry, *c.Output); err != nil {
			return fmt.Errorf("the expected output does not fit the results: %w", err)
		}
	} else if c.AutoOutput {
		if c.expected, err = p.autoOutput(entry, c.args); err != nil {
			return fmt.Errorf("no auto output, as the interpreter fails: %w", err)
		}
	}
	c.entry = entry
	return nil
}

// scripted runs a script's calls on the machine that is being tested.
func (p *Program) scripted(m machine.Machine) script.Program {
	return script.Program{
		Entries:  machine.EntriesOf(p.program),
		ReadFile: func(path string) ([]byte, error) { return readValues(p.path, testblock.Values{File: path}) },
		Call: func(entry *imp.Signature, args []values.Value) ([]values.Value, error) {
			outcome, err := m.Run(entry, args, machine.Plan{})
			return outcome.Results, err
		},
	}
}

func readValues(program string, v testblock.Values) ([]byte, error) {
	if v.File == "" {
		return []byte(v.Text), nil
	}
	path := beside(program, v.File)
	data, err := wholefile.ReadInput(path)
	if err != nil || filepath.Ext(path) != ".gz" {
		return data, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(unzipped)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func wrappingReader(text []byte) *values.Reader {
	reader := values.NewReader(text)
	reader.Wrap = true
	return reader
}

// randomInput makes the same values for the same types on every run.
func randomInput(types string) ([]byte, error) {
	var input bytes.Buffer
	w, generator := bufio.NewWriter(&input), rand.New(rand.NewPCG(0, 0))
	pending := ""
	for word := range strings.FieldsSeq(types) {
		if pending += word; strings.HasSuffix(word, "]") {
			continue // "[2] [3] i32" is one type
		}
		v, err := values.Random(pending, generator)
		if err != nil {
			return nil, err
		}
		if pending = ""; len(v.Shape) == 0 && !strings.ContainsAny(word, "iuf") && v.Elem == prim.I32 {
			_, _ = w.WriteString(" " + word + " ") // as text, it takes its parameter's type
		} else {
			values.WriteBinary(w, v)
		}
	}
	err := w.Flush()
	return input.Bytes(), err
}

func (p *Program) readOutput(entry *imp.Signature, output testblock.Values) ([]values.Value, error) {
	text, err := readValues(p.path, output)
	if err != nil {
		return nil, err
	}
	reader := values.NewReader(text)
	var expected []values.Value
	for _, leaf := range host.Leaves(entry.Results) {
		if leaf.Elem == prim.Unit {
			continue
		}
		v, err := readExpected(reader, leaf.Type)
		if err != nil {
			return nil, err
		}
		expected = append(expected, v)
	}
	return expected, reader.End()
}

// readExpected lets a number wrap around only in the type that it has by itself, as the
// reference compiler does. Otherwise a result of 44u8 would pass for 300.
func readExpected(reader *values.Reader, t values.Type) (values.Value, error) {
	wrapping := *reader
	wrapping.Wrap = true
	v, err := wrapping.ReadAny()
	if err != nil || v.Type() != t {
		return reader.Read(t)
	}
	wrapping.Wrap = false
	*reader = wrapping
	return v, nil
}

func (p *Program) autoOutput(entry *imp.Signature, args []values.Value) (_ []values.Value, err error) {
	if p.oracle == nil {
		if p.oracle, err = machine.Start(p.program, p.options.Compile, machine.Target{Backend: machine.Interp}); err != nil {
			return nil, err
		}
	}
	outcome, err := p.oracle.Run(entry, args, machine.Plan{})
	return machine.Printable(outcome.Results), err
}
