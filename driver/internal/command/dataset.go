package command

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

type notation uint8

const (
	asText notation = iota
	asBinary
	asType
)

// datasetFlags act in the order in which they stand: each -g takes the notation, the
// seed and the bounds that precede it.
type datasetFlags struct {
	notation notation
	seed     int64
	bounds   [prim.F64 + 1]values.Bounds
	// outputs are put off, so that a mistake in a later flag leaves nothing written.
	outputs []func(*bufio.Writer)
	// idle is a flag that no -g has followed.
	idle string
}

// An orderedFlag is a flag with what it does when it is met.
type orderedFlag struct {
	cli.Flag
	apply func(value string) error
}

func (f *datasetFlags) all() []orderedFlag {
	choose := func(n notation, usage, name string, aliases ...string) orderedFlag {
		return orderedFlag{switchFlag(new(bool), usage, name, aliases...), func(string) error { f.notation = n; return nil }}
	}
	flags := []orderedFlag{
		{textFlag(new(string), "write a random value of a `TYPE` such as [10][3]f32, or a given value", "generate", "g"), f.generate},
		choose(asBinary, "write what follows in the binary format", "binary", "b"),
		choose(asText, "write what follows as text, which is the default", "text"),
		choose(asType, "write only the types of what follows", "type", "t"),
		{textFlag(new(string), "seed what follows with `N` (default: 1)", "seed", "s"), func(text string) (err error) {
			if f.seed, err = strconv.ParseInt(text, 10, 64); err != nil {
				return fmt.Errorf("expected an integer, found %q", text)
			}
			return nil
		}},
	}
	for t := prim.Bool; t <= prim.F64; t++ {
		usage := fmt.Sprintf("keep each %s that follows within `MIN:MAX`", t)
		flags = append(flags, orderedFlag{textFlag(new(string), usage, t.String()+"-bounds"), func(text string) (err error) {
			f.bounds[t], err = values.ParseBounds(text, t)
			return err
		}})
	}
	return flags
}

func datasetCommand() *cli.Command {
	f := datasetFlags{seed: 1}
	command := &cli.Command{
		Name: "dataset", Usage: "make random values or, without -g, convert those in standard input",
		SkipFlagParsing: true, // urfave/cli forgets the order of flags
		Action:          f.run,
	}
	for _, ordered := range f.all() {
		command.Flags = append(command.Flags, ordered.Flag)
	}
	return command
}

func (f *datasetFlags) parse(args []string) error {
	known, apply := []cli.Flag{cli.HelpFlag}, map[cli.Flag]func(string) error{}
	for _, ordered := range f.all() {
		known, apply[ordered.Flag] = append(known, ordered.Flag), ordered.apply
	}
	settings, others, err := scan(known, args)
	if err != nil {
		return usageError{err}
	} else if len(others) > 0 {
		return misuse("unexpected %q: a type goes after -g, and values are read from standard input", others[0])
	}
	for _, s := range settings {
		if s.flag == cli.HelpFlag {
			return flag.ErrHelp
		}
		f.idle = "--" + s.name()
		if err := apply[s.flag](s.value); err != nil {
			return misuse("--%s: %w", s.name(), err)
		}
	}
	return nil
}

func (f *datasetFlags) generate(text string) error {
	v, isType, err := values.ParseType(text)
	if !isType {
		reader := values.NewReader([]byte(text))
		if v, err = reader.ReadAny(); err == nil {
			err = reader.End()
		}
		if cause, ok := errors.AsType[*values.Error](err); ok {
			err = fmt.Errorf("%q is neither a type, such as [10]f32, nor a value: %s", text, cause.Message)
		}
	}
	if err != nil {
		return err
	}
	notation, bounds := f.notation, f.bounds[v.Elem]
	source := rand.New(rand.NewPCG(uint64(f.seed), uint64(len(f.outputs))))
	f.idle = ""
	f.outputs = append(f.outputs, func(out *bufio.Writer) {
		if isType && notation != asType {
			notation.write(out, bounds.Fill(v, source))
		} else {
			notation.write(out, v)
		}
	})
	return nil
}

// write leaves any failure for Flush to report.
func (n notation) write(out *bufio.Writer, v values.Value) {
	switch n {
	case asBinary:
		values.WriteBinary(out, v)
		return
	case asText:
		values.WriteText(out, v)
	case asType:
		_, _ = out.WriteString(v.Describe())
	}
	_ = out.WriteByte('\n')
}

// convert reads all of standard input, so that a fault in it leaves nothing written.
func (f *datasetFlags) convert() error {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return fmt.Errorf("cannot read the values: %w", err)
	}
	for reader := values.NewReader(input); reader.More(); {
		v, err := reader.ReadAny()
		if err != nil {
			return fmt.Errorf("value %d of standard input: %w", len(f.outputs)+1, err)
		}
		f.outputs = append(f.outputs, func(out *bufio.Writer) { f.notation.write(out, v) })
	}
	return nil
}

func (f *datasetFlags) run(c *cli.Context) error {
	err := f.parse(c.Args().Slice())
	switch {
	case errors.Is(err, flag.ErrHelp):
		cli.HelpPrinter(c.App.Writer, cli.CommandHelpTemplate, c.Command)
		return nil
	case err == nil && len(f.outputs) == 0:
		err = f.convert()
	case err == nil && f.idle != "":
		warn(f.idle + " has no effect, since no -g follows it")
	}
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	for _, output := range f.outputs {
		output(out)
		if err := out.Flush(); err != nil {
			return fmt.Errorf("cannot write the values: %w", err)
		}
	}
	return nil
}
