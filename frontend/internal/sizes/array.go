package sizes

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func isConstant(e typed.Exp, value int64) bool {
	literal, ok := subst.Bare(e).(*typed.IntLit)
	return ok && literal.Value == value
}

// arithmetic makes the size `left operator right`.
func (s *sizer) arithmetic(span diag.Span, left typed.Exp, operator string, right typed.Exp) typed.Exp {
	binding := s.Operators[operator]
	args := []typed.Type{typed.I64}
	t := subst.Replacing(binding.TypeParams, args, nil, nil).Type(binding.Type)
	return &typed.Apply{
		Node: typed.Node{Span: span, Type: typed.I64}, Infix: true,
		Fun:  &typed.Var{Node: typed.Node{Span: span, Type: t}, Binding: binding, TypeArgs: args},
		Args: []typed.Arg{{Value: left}, {Value: right}},
	}
}

func (s *sizer) unknownSize(node *typed.Node, origin string) typed.Exp {
	v := s.invent(unknown, "d", node.Span, origin)
	node.Binds = append(node.Binds, v.binding)
	return v.size()
}

func (s *sizer) rangeExp(e *typed.Range) {
	elem := s.exp(&e.Start)
	s.exp(&e.Second)
	s.exp(&e.End)
	countsFrom := func(first int64) bool { return isConstant(e.Start, first) && isConstant(e.Second, first+1) }
	var size typed.Exp
	switch {
	case elem != typed.I64 || e.Kind == typed.DownTo:
	case e.Kind == typed.UpTo && (countsFrom(0) || e.Second == nil && isConstant(e.Start, 0)), e.Kind == typed.Through && countsFrom(1):
		size = e.End
	case e.Second == nil && e.Kind == typed.UpTo:
		size = s.arithmetic(e.Span, e.End, "-", e.Start)
	case e.Second == nil:
		size = s.arithmetic(e.Span, s.arithmetic(e.Span, e.End, "-", e.Start), "+", subst.Constant(1))
	}
	if size == nil || !s.asSize(size) {
		size = s.unknownSize(&e.Node, "the unknown length of this range")
	}
	e.Type = &typed.Array{Size: size, Elem: elem}
}

func (s *sizer) subscripts(list []typed.Subscript) {
	for i := range list {
		for _, slot := range [...]*typed.Exp{&list[i].Index, &list[i].Start, &list[i].End, &list[i].Stride} {
			s.exp(slot)
		}
	}
}

// selected is the type of the part of an array that subscripts pick.
func (s *sizer) selected(t typed.Type, subscripts []typed.Subscript, sliced func(typed.Subscript, typed.Exp) typed.Exp) typed.Type {
	if len(subscripts) == 0 {
		return t
	}
	array := s.unfold(t).(*typed.Array)
	if subscripts[0].Index != nil {
		return s.selected(array.Elem, subscripts[1:], sliced)
	}
	return &typed.Array{Size: sliced(subscripts[0], array.Size), Elem: s.selected(array.Elem, subscripts[1:], sliced)}
}

func (s *sizer) index(e *typed.Index) {
	array := s.exp(&e.Array)
	s.subscripts(e.Subscripts)
	e.Type = s.selected(array, e.Subscripts, func(slice typed.Subscript, whole typed.Exp) typed.Exp {
		if size := s.sliceSize(e.Span, slice, whole); size != nil && (size == whole || s.asSize(s.normalSize(size))) {
			return size
		}
		return s.unknownSize(&e.Node, "the unknown length of this slice")
	})
}

// sliceSize is the length of a slice of a dimension, or nil if it has no simple expression.
func (s *sizer) sliceSize(span diag.Span, slice typed.Subscript, whole typed.Exp) typed.Exp {
	switch {
	case slice.Stride == nil || isConstant(slice.Stride, 1):
		end := slice.End
		if end == nil {
			end = whole
		}
		if slice.Start == nil || isConstant(slice.Start, 0) {
			return end
		}
		return s.arithmetic(span, end, "-", slice.Start)
	case !isConstant(slice.Stride, -1):
	case slice.Start == nil && slice.End == nil:
		return whole
	case slice.Start != nil && slice.End != nil:
		return s.arithmetic(span, slice.Start, "-", slice.End)
	}
	return nil
}

func (s *sizer) update(e *typed.Update) {
	target := s.exp(&e.Target)
	for _, step := range e.Path {
		s.subscripts(step.Subscripts)
	}
	e.Type = s.updated(target, e.Path, e.Value.Info(), s.exp(&e.Value), false)
}

// updated is the type t after an update. A field can change its sizes, unless it is inside an array.
func (s *sizer) updated(t typed.Type, path []typed.Step, at *typed.Node, value typed.Type, inArray bool) typed.Type {
	switch {
	case len(path) == 0 && inArray:
		s.expect(at.Span, t, value, "the new value")
		return t
	case len(path) == 0:
		return value
	case path[0].Field == "":
		part := s.selected(t, path[0].Subscripts, func(typed.Subscript, typed.Exp) typed.Exp {
			return s.invent(flexible, "d", at.Span, "the length of this new value").size()
		})
		s.updated(part, path[1:], at, value, true)
		return t
	}
	record := s.unfold(t).(*typed.Record)
	fields := slices.Clone(record.Fields)
	field := &fields[record.Index(path[0].Field)]
	field.Type = s.updated(field.Type, path[1:], at, value, inArray)
	return &typed.Record{Fields: fields}
}
