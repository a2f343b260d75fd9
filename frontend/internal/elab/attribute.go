package elab

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// watchedCheck stays on each assertion under it, for the driver to report those that
// optimisation leaves.
const watchedCheck = "warn(safety_checks)"

func attrText(attr typed.Attr) string {
	if len(attr.Args) == 0 {
		return attr.Name
	}
	args := make([]string, len(attr.Args))
	for i, arg := range attr.Args {
		args[i] = attrText(arg)
	}
	return attr.Name + "(" + strings.Join(args, ",") + ")"
}

// attributed handles the attributes that mean something here, and leaves the
// others on the loops and parallel statements for later passes.
func (f *function) attributed(e *typed.Attributed, env *frame) value {
	defer f.restore(f.context)
	attr := e.Attr
	switch attr.Name {
	case "unsafe":
		f.unsafe = f.unsafe || !f.safe || inPrelude(f.at)
	case "noinline":
		_, f.noinline = withoutAttributes(e.Value).(*typed.Apply)
	case "trace":
		label := f.at.Location()
		if len(attr.Args) > 0 {
			label = attrText(attr.Args[0])
		}
		return f.trace(label, f.eval(e.Value, env))
	case "opaque":
		return f.opaque(f.eval(e.Value, env))
	case "param":
		if len(attr.Args) == 1 && e.Type == typed.I64 {
			return leaf(f.let(ir.Scalar(prim.I64), &ir.Tunable{Name: attrText(attr.Args[0]), Default: f.scalar(e.Value, env)}))
		}
	case "blank", "scratch":
		// Any other i64 may be a size in some type, which takes it at its word.
		if _, isElement := withoutAttributes(e.Value).(*typed.Index); isElement || e.Type != typed.I64 {
			return f.blank(e, env)
		}
	case "warn":
		f.watched = f.watched || attrText(attr) == watchedCheck
	case "break":
	default:
		if text := attrText(attr); !slices.Contains(f.attrs, text) {
			f.attrs = append(slices.Clip(f.attrs), text)
		}
	}
	return f.eval(e.Value, env)
}

// blank makes some value of the expression's type. That is evaluated only for the
// sizes of its arrays, and the rest of it is dead code.
func (f *function) blank(e *typed.Attributed, env *frame) value {
	if s := f.resolve(e.Type, env); s.hasFunction() {
		return f.eval(e.Value, env)
	} else if leaves := s.leaves(); !slices.ContainsFunc(leaves, func(l leafShape) bool { return len(l.dims) > 0 }) {
		zeros := make([]ir.Atom, len(leaves))
		for i, l := range leaves {
			zeros[i] = f.zeros(l.elem, nil)
		}
		return s.from(zeros)
	}
	return mapAtoms(f.eval(e.Value, env), func(a ir.Atom) ir.Atom {
		t := f.b.TypeOf(a)
		if t.IsArray() && e.Attr.Name == "scratch" {
			return f.make(t.Elem, t.Shape, &ir.Scratch{})
		}
		return f.zeros(t.Elem, t.Shape)
	})
}

func withoutAttributes(e typed.Exp) typed.Exp {
	for {
		attributed, ok := e.(*typed.Attributed)
		if !ok {
			return e
		}
		e = attributed.Value
	}
}

func (f *function) trace(label string, v value) value {
	return mapAtoms(v, func(a ir.Atom) ir.Atom { return f.let(f.b.TypeOf(a), &ir.Trace{Label: label, Value: a}) })
}

func (f *function) opaque(v value) value {
	return mapAtoms(v, func(a ir.Atom) ir.Atom { return f.let(f.b.TypeOf(a), &ir.Opaque{Value: a}) })
}
