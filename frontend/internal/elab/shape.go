package elab

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

type shapeKind uint8

const (
	scalarShape   shapeKind = iota // elem; () is one
	arrayShape                     // size, and the row in parts[0]
	recordShape                    // a part for each field
	sumShape                       // a record for each constructor's payload
	functionShape                  // the result in parts[0]
)

// shape is a type in which the type parameters have been replaced.
type shape struct {
	kind   shapeKind
	elem   prim.Type
	size   *size
	parts  []*shape
	source typed.Type // for the names of fields and constructors
	// accumulator marks the () that stands for one.
	accumulator bool
	// hasSum is set if there is a sum anywhere in it.
	hasSum bool
	// For the limits: the shapes inside this one as a tree, their depth, and the largest rank.
	inside, depth, rank int
}

// measured fills in the counts of s from its parts. Polymorphism can make types that are
// far larger than any that the type checker saw.
func (f *function) measured(s *shape) *shape {
	s.hasSum = s.kind == sumShape
	for _, part := range s.parts {
		s.hasSum = s.hasSum || part.hasSum
		s.inside, s.depth, s.rank = s.inside+part.inside+1, max(s.depth, part.depth+1), max(s.rank, part.rank)
	}
	if s.kind == arrayShape {
		s.rank++
	}
	switch {
	case s.inside > limits.TypeParts:
		panic(limits.TypeTooLarge(f.blamed()))
	case s.depth > limits.TypeDepth:
		panic(limits.TypeTooDeep(f.blamed()))
	case s.rank > limits.Rank:
		panic(diag.Errorf(f.blamed(), "an array here has more than %d dimensions", limits.Rank))
	}
	return s
}

// leafShape is the type of one leaf of a value.
type leafShape struct {
	elem prim.Type
	dims []*size
}

var primTypes = [...]prim.Type{
	typed.Bool: prim.Bool,
	typed.I8:   prim.I8, typed.I16: prim.I16, typed.I32: prim.I32, typed.I64: prim.I64,
	typed.U8: prim.U8, typed.U16: prim.U16, typed.U32: prim.U32, typed.U64: prim.U64,
	typed.F16: prim.F16, typed.F32: prim.F32, typed.F64: prim.F64,
}

// resolve gives the meaning of t in env.
func (f *function) resolve(t typed.Type, env *frame) *shape {
	s := &shape{source: t}
	switch t := t.(type) {
	case typed.Prim:
		s.elem = primTypes[t]
	case *typed.Array:
		s.kind, s.size, s.parts = arrayShape, sizeIn(t.Size, env), []*shape{f.resolve(t.Elem, env)}
	case *typed.Record:
		if len(t.Fields) == 0 {
			s.elem = prim.Unit
			break
		}
		s.kind = recordShape
		for _, field := range t.Fields {
			s.parts = append(s.parts, f.resolve(field.Type, env))
		}
	case *typed.Sum:
		s.kind = sumShape
		for _, c := range t.Cases {
			payload := &shape{kind: recordShape}
			for _, part := range c.Payload {
				payload.parts = append(payload.parts, f.resolve(part, env))
			}
			s.parts = append(s.parts, f.measured(payload))
		}
	case *typed.Func:
		s.kind, s.parts = functionShape, []*shape{f.resolve(t.Result.Type, env)}
	case *typed.Named:
		if t.Name.Intrinsic {
			return f.accumulatorShape(t, f.resolve(t.Args[0].Type, env))
		}
		if bound := env.typeNamed(t.Name); bound != nil {
			return bound
		}
		panic("elab: the type " + t.Name.Name + " is not bound")
	}
	return f.measured(s)
}

func (s *shape) hasFunction() bool {
	return s.kind == functionShape || slices.ContainsFunc(s.parts, (*shape).hasFunction)
}

// leaves describes atoms(v) for any v of this shape.
func (s *shape) leaves() []leafShape { return s.appendLeaves(nil, nil) }

func (s *shape) appendLeaves(list []leafShape, outer []*size) []leafShape {
	switch s.kind {
	case scalarShape:
		list = append(list, leafShape{s.elem, outer})
	case arrayShape:
		list = s.parts[0].appendLeaves(list, append(slices.Clip(outer), s.size))
	case recordShape:
		for _, part := range s.parts {
			list = part.appendLeaves(list, outer)
		}
	case sumShape:
		if s.hasFunction() {
			break
		}
		for _, slot := range s.layout().slots {
			list = append(list, slot.inArrays(outer))
		}
	case functionShape:
	}
	return list
}

// build makes a value of this shape from leaves, which next yields in order. A
// function in it is a hole.
func (s *shape) build(next func() ir.Atom) value {
	switch s.kind {
	case arrayShape:
		return s.parts[0].build(next)
	case recordShape:
		fields := make(tuple, len(s.parts))
		for i, part := range s.parts {
			fields[i] = part.build(next)
		}
		return fields
	case sumShape:
		if s.hasFunction() {
			zero := func() ir.Atom { return ir.UnitAtom() }
			return &variant{index: -1, payload: s.parts[0].build(zero).(tuple)}
		}
		slots := make(tuple, len(s.layout().slots))
		for i := range slots {
			slots[i] = leaf(next())
		}
		return slots
	case functionShape:
		return &closure{hole: s}
	default:
		return leaf(next())
	}
}

// from is build with the leaves in a list.
func (s *shape) from(list []ir.Atom) value {
	return s.build(func() ir.Atom {
		next := list[0]
		list = list[1:]
		return next
	})
}

// text writes s as part of an Assert's message. dim writes each size.
func (s *shape) text(dim func(*size) string) string {
	var parts []string
	if s.kind != arrayShape && s.kind != functionShape {
		for _, part := range s.parts {
			parts = append(parts, part.text(dim))
		}
	}
	switch t := s.source.(type) { // partial
	case nil: // a payload
		return strings.Join(parts, " ")
	case *typed.Array:
		return "[" + dim(s.size) + "]" + s.parts[0].text(dim)
	case *typed.Record:
		if t.IsTuple() {
			return "(" + strings.Join(parts, ", ") + ")"
		}
		for i, field := range t.Fields {
			parts[i] = field.Name + ": " + parts[i]
		}
		return "{{" + strings.Join(parts, ", ") + "}}"
	case *typed.Sum:
		for i, c := range t.Cases {
			parts[i] = strings.TrimSpace("#" + c.Name + " " + parts[i])
		}
		return strings.Join(parts, " | ")
	default:
		return escape(typed.TypeString(t))
	}
}

// escape makes text stand for itself in an Assert's message.
func escape(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}
