package machine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Entries are the signatures of a program's entry points.
type Entries []*imp.Signature

// EntriesOf returns the entry points of a program in the array IR.
func EntriesOf(program *ir.Program) (entries Entries) {
	for _, entry := range program.Entries {
		entries = append(entries, entry.Signature)
	}
	return entries
}

// EntriesOfCompiled returns the entry points of a compiled program.
func EntriesOfCompiled(program *imp.Program) (entries Entries) {
	for _, entry := range program.Entries {
		entries = append(entries, entry.Signature)
	}
	return entries
}

// Find returns the entry point of this name.
func (entries Entries) Find(name string) (*imp.Signature, error) {
	var names []string
	for _, entry := range entries {
		if entry.Name == name {
			return entry, nil
		}
		names = append(names, entry.Name)
	}
	return nil, fmt.Errorf("the program has no entry point %q; it has %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

// NeedsInput reports whether an entry point has a parameter that must be read.
func NeedsInput(entry *imp.Signature) bool {
	return slices.ContainsFunc(host.Leaves(entry.Params), func(leaf host.Leaf) bool { return !leaf.IsUnit() })
}

// ReadArguments reads the leaves of an entry point's parameters, so a tuple or a
// record is written as its components. All the input must be used.
func ReadArguments(entry *imp.Signature, reader *values.Reader) ([]values.Value, error) {
	var args []values.Value
	for i, param := range entry.Params {
		leaves, err := reader.ReadLeaves(param.Type)
		if err != nil {
			return nil, fmt.Errorf("argument %d of %s (%s): %w", i+1, entry.Name, describeParam(param), err)
		}
		args = append(args, leaves...)
	}
	if err := reader.End(); err != nil {
		return nil, fmt.Errorf("more input than %s has parameters for: %w", entry.Name, err)
	}
	return args, nil
}

func describeParam(param imp.Field) string {
	if param.Name == "" {
		return param.Type.Text
	}
	return param.Name + ": " + param.Type.Text
}

// Printable leaves out the results of the unit type, which have no notation.
func Printable(results []values.Value) []values.Value {
	return slices.DeleteFunc(slices.Clone(results), func(v values.Value) bool { return v.Elem == prim.Unit })
}
