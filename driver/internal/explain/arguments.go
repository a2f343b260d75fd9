package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// What is assumed where the user gives no size.
const (
	// The array with the most free dimensions has about 2^elementBits elements.
	elementBits = 20
	// An integer is likely a count of steps, or else a size if it is an i64 and there are no arrays.
	usualCount, usualSize = 100, 1000
)

// A SizeError is a size that does not suit the parameter that it names.
type SizeError struct{ error }

// A call has the arguments of an entry point. Unless they are an input, their arrays have no data.
type call struct {
	args []values.Value
	// settings has NAME=N for each size and integer, and assumed lists those that the user did not give.
	settings, assumed []string
	// known has the others, by the names that facts use. Used has those of Options.Sizes that were of use.
	known map[string]int64
	used  map[string]bool
	// longest is the largest dimension or i64.
	longest int64
}

func (s *survey) argumentsFor(program *ir.Program, options Options) (*call, error) {
	entry := program.Entries[slices.IndexFunc(program.Entries, func(e *ir.Entry) bool { return e.Signature.Name == options.Entry.Name })]
	names := s.glossaries[program.Funs[slices.IndexFunc(program.Funs, func(f *ir.Fun) bool { return f.Name == entry.Fun })]]
	arrays := list.Filter(names.fun.Params, func(p ir.Param) bool { return p.Type.IsArray() })
	types := list.FlatMap(options.Entry.Params, func(p imp.Field) []*imp.ValueType { return values.LeafTypes(p.Type) })
	rank := 0
	for _, t := range types {
		rank = max(rank, t.Rank-len(list.Filter(t.Sizes, func(label int) bool { return label >= 0 })))
	}
	b := binder{call: &call{known: map[string]int64{}, used: map[string]bool{}, longest: 1}, Options: options, labelled: map[int]int64{}}
	leaves := host.Leaves(options.Entry.Params)
	for i := range leaves { // A shape that is given decides for all the arrays that share a size with it.
		leaves[i].Name = cmp.Or(leaves[i].Name, fmt.Sprint("#", i+1))
		if err := b.takeShape(leaves[i], types[i], i); err != nil {
			return nil, err
		}
	}
	for i, leaf := range leaves {
		if leaf.Rank == 0 {
			b.scalar(leaf, i, len(arrays) == 0 && rank == 0)
		} else {
			b.array(leaf, types[i], names, arrays[0].Type.Shape, 1<<(elementBits/max(rank, 1)))
			arrays = arrays[1:]
		}
	}
	if options.HasInput {
		b.args = options.Input
	}
	return b.call, nil
}

// A binder makes up a call, one leaf at a time.
type binder struct {
	*call
	Options
	// labelled has the value of each negative label; see imp.ValueType.
	labelled map[int]int64
	// seen has the labels so far, and shapes what is given of each leaf.
	seen   []int
	shapes [][]int64
}

func (b *binder) takeShape(leaf host.Leaf, t *imp.ValueType, at int) error {
	param, _, _ := strings.Cut(leaf.Name, ".")
	name := leaf.Name
	if b.Sizes[name] == nil && leaf.Rank > 0 {
		name = param
	}
	shape := b.Sizes[name]
	if b.HasInput {
		shape = b.Input[at].Shape
	} else if len(shape) > max(leaf.Rank, 1) {
		return SizeError{fmt.Errorf("%s has the type %v, and so no shape %s", leaf.Name, leaf.Type, sayNumbers(shape))}
	}
	b.used[name], b.shapes = true, append(b.shapes, shape)
	for d, label := range t.Sizes[:min(len(t.Sizes), len(shape))] {
		b.labelled[label] = shape[d]
	}
	return nil
}

func (b *binder) scalar(leaf host.Leaf, at int, isLikelySize bool) {
	value, isGiven := int64(usualCount), true
	switch {
	case leaf.IsUnit():
		b.args = append(b.args, values.Scalar(ir.UnitAtom().Const))
		return
	case !leaf.Elem.IsInt():
		b.args = append(b.args, values.Scalar(prim.Convert(leaf.Elem, prim.BoolValue(true))))
		return
	case b.HasInput:
		value = b.Input[at].At(0).Int()
	case b.shapes[at] != nil:
		value = b.shapes[at][0]
	case isLikelySize && leaf.Elem == prim.I64:
		value, isGiven = usualSize, false
	default:
		isGiven = false
	}
	if leaf.Elem == prim.I64 {
		b.longest = max(b.longest, value)
	}
	b.args = append(b.args, values.Scalar(prim.IntValue(leaf.Elem, value)))
	b.note(leaf.Name, []int64{value}, isGiven)
}

func (b *binder) array(leaf host.Leaf, t *imp.ValueType, names *glossary, sizes []ir.Atom, usual int64) {
	shape, isNameless, isAllGiven := slices.Clone(b.shapes[len(b.args)]), false, true
	for d, size := range sizes {
		name := names.say(size)
		label, isLabelled := 0, d < len(t.Sizes)
		if isLabelled {
			label = t.Sizes[d]
		}
		earlier, isDecided := b.labelled[label]
		isGiven, isFixed := true, isLabelled && label >= 0
		switch {
		case d < len(shape):
		case isFixed:
			shape = append(shape, int64(label))
		case b.Sizes[name] != nil:
			shape, b.used[name] = append(shape, b.Sizes[name][0]), true
		case isLabelled && isDecided:
			shape = append(shape, earlier)
		default:
			shape, isGiven = append(shape, usual), false
		}
		b.longest = max(b.longest, shape[d])
		isFirst := !slices.Contains(b.seen, label) || !isLabelled
		if b.seen = append(b.seen, label); isLabelled {
			b.labelled[label] = shape[d]
		}
		if isGiven {
			b.known[name] = shape[d]
		}
		if size.IsVar() && names.binders[size.Name].Hint != "" {
			b.note(name, shape[d:d+1], isGiven)
		} else if isFirst && !isFixed {
			isNameless, isAllGiven = true, isAllGiven && isGiven
		}
	}
	if isNameless {
		b.note(leaf.Name, shape, isAllGiven)
	}
	b.args = append(b.args, values.Value{Elem: leaf.Elem, Shape: shape})
}

func (b *binder) note(name string, shape []int64, isGiven bool) {
	setting := name + "=" + sayNumbers(shape)
	if slices.Contains(b.settings, setting) {
		return
	}
	if b.settings = append(b.settings, setting); !isGiven {
		b.assumed = append(b.assumed, name)
	} else if len(shape) == 1 {
		b.known[name] = shape[0]
	}
}

func sayNumbers(shape []int64) string {
	return strings.Join(list.Map(shape, func(n int64) string { return strconv.FormatInt(n, 10) }), "x")
}
