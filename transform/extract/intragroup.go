package extract

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// intraGroup computes the values with a workgroup for each point of n. A group
// treats the body as the host treats a function: it extracts "kernels" from it,
// which are its own threads at work.
//
// The kernel runs if it is wide enough and fits the device, and otherwise runs
// the other version. Without one, not fitting is an error.
func (f *nestExtractor) intraGroup(n nest, values []ir.Atom, otherwise *ir.Body) []ir.Atom {
	b := f.b
	body := f.point(n, &ir.Body{Results: values})
	f.inGroup = true
	body = f.hoistArithmetic(n, f.hostBody(body))
	f.inGroup = false

	kernel := &ir.SegMap{Space: n.axes, Body: body}
	shape := f.groupShapeOf(kernel)
	if otherwise != nil {
		f.refuseCopiedState(body)
	}
	if f.spoilt() {
		return ir.Atoms(f.arraysFor(n, values))
	}
	limit := func(of ir.Resource) ir.Atom { return b.Let("limit", ir.Scalar(prim.I64), &ir.Limit{Of: of}) }
	narrowest, widest := f.extreme(prim.Min, shape.steps), f.extreme(prim.Max, shape.hottest())
	name := f.thresholdName(ir.Intra)
	kernel.Group = &ir.Group{Name: name, Size: b.Apply(prim.Max, ir.Int(1), b.Apply(prim.Min, widest, limit(ir.Threads)))}
	need := b.Let("need", ir.Scalar(prim.I64), &ir.SharedNeed{Kernel: name, Sizes: append(shape.sizes, kernel.Group.Size)})
	room := limit(ir.SharedBytes)
	fits := b.Apply(prim.Le, need, room)
	if otherwise == nil {
		checked := b.Let("", ir.Scalar(prim.Unit), &ir.Assert{
			Cond:    b.Apply(prim.Or, fits, b.Apply(prim.Eq, f.points(n), ir.Int(0))),
			Message: "The intra-group version needs {} bytes of shared memory, but the device has {}.",
			Values:  []ir.Atom{need, room},
		})
		return f.launch(n.after([]ir.Name{checked.Name}), kernel, f.arraysFor(n, values))
	}
	wide := b.Let("", ir.Scalar(prim.Bool), &ir.Threshold{Name: name, Version: ir.Intra, Parallelism: narrowest})
	launch := b.Body(func() []ir.Atom { return f.launch(n, kernel, f.arraysFor(n, values)) })
	return f.choose(b.Apply(prim.And, wide, fits), launch, otherwise)
}

// extreme emits the least or the greatest width of the steps.
func (f *nestExtractor) extreme(op prim.Op, steps []step) ir.Atom {
	found := f.b.Poly(steps[0].width)
	for i := 1; i < len(steps); i++ {
		if s := steps[i]; !slices.ContainsFunc(steps[:i], func(earlier step) bool { return earlier.width.Same(s.width) }) {
			found = f.b.Apply(op, found, f.b.Poly(s.width))
		}
	}
	return found
}

// hoistArithmetic moves to the host the scalar operations, at any depth of a
// group's body, that need nothing from inside the kernel.
func (f *nestExtractor) hoistArithmetic(n nest, body *ir.Body) *ir.Body {
	hoisted, body := variance.BoundIn(&ir.SegMap{Space: n.axes, Body: body}).TakeArithmetic(body)
	// Other kernels may replay these statements under their present names.
	names := map[ir.Name]ir.Atom{}
	f.b.Inline(&ir.Body{Stms: hoisted}, names)
	return ir.Substitute(body, names)
}

// groupShape is what the host must know to launch a group kernel.
type groupShape struct {
	steps []step
	// sizes are the variables in the shapes of its arrays.
	sizes []ir.Atom
}

// step is an operation that a group's threads share.
type step struct {
	width ir.Poly
	// loops counts the loops around it.
	loops int
}

// hottest returns the steps in the most deeply nested loops. They size the group:
// threads that only a set-up step can use would idle at every barrier of the loop.
func (s groupShape) hottest() []step {
	deepest := slices.MaxFunc(s.steps, func(x, y step) int { return x.loops - y.loops }).loops
	return slices.DeleteFunc(slices.Clone(s.steps), func(x step) bool { return x.loops < deepest })
}

// groupShapeOf refuses a kernel without inner parallelism, and one in which the
// host cannot know a width or the shape of an array that a branch or loop yields.
func (f *nestExtractor) groupShapeOf(kernel *ir.SegMap) (shape groupShape) {
	inside := variance.BoundIn(kernel)
	var operations, copies []step
	loops := 0
	var w ir.Walker
	w.OnStm = func(stm *ir.Stm) bool {
		for _, p := range stm.Results {
			if inside.Varies(p.Type) && ir.IsControl(stm.Exp) {
				f.refuse(fmt.Sprintf("a branch or loop at %v decides the size of %s", stm.Pos, p.Spoken("an array")))
			}
			shape.sizes = append(shape.sizes, p.Type.Shape...)
		}
		if space := ir.SpaceOf(stm.Exp); space != nil {
			sizes := ir.Sizes(space)
			if inside.Varies(ir.Type{Shape: sizes}) {
				f.refuse("the width of an inner operation is known only inside the group")
			}
			shape.sizes, operations = append(shape.sizes, sizes...), append(operations, step{ir.Product(sizes...), loops})
		} else if len(stm.Results) == 1 && stm.Results[0].Type.IsArray() && !inside.Varies(stm.Results[0].Type) {
			copies = append(copies, step{ir.Product(stm.Results[0].Type.Shape...), loops})
		}
		if _, _, body := ir.LoopOf(stm.Exp); body != nil {
			loops++
			defer func() { loops-- }()
		}
		w.InStm(stm)
		return false
	}
	w.Body(kernel.Body)
	if shape.steps = operations; len(operations) == 0 {
		shape.steps = copies
	}
	// A step on one thread says nothing of how wide the rest is.
	if wide := slices.DeleteFunc(slices.Clone(shape.steps), func(s step) bool { return s.width.Same(ir.PolyConst(1)) }); len(wide) > 0 {
		shape.steps = wide
	}
	shape.sizes = ir.Vars(slices.DeleteFunc(ir.Free(ir.Type{Shape: shape.sizes}), inside.Has))
	if len(shape.steps) == 0 {
		f.refuse(noInnerParallelism)
	}
	return shape
}
