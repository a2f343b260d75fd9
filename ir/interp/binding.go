package interp

import (
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

func (f *frame) variable(name ir.Name) *value {
	if name > 0 {
		return &f.slots[name]
	}
	return f.global(name)
}

func (f *frame) value(a ir.Atom) value {
	if a.Name == 0 {
		return value{scalar: a.Const}
	}
	return *f.variable(a.Name)
}

func (f *frame) scalar(a ir.Atom) prim.Value {
	if a.Name == 0 {
		return a.Const
	}
	return f.variable(a.Name).scalar
}

func (f *frame) array(name ir.Name) *array { return f.variable(name).array }

// defined returns a scalar that is about to decide something.
func (f *frame) defined(v prim.Value) prim.Value {
	if v.Type == 0 {
		panic(f.trapf("a value that comes from unwritten memory is used"))
	}
	return v
}

// int reads an i64.
func (f *frame) int(a ir.Atom) int64 { return int64(f.defined(f.scalar(a)).Bits) }

func (f *frame) ints(atoms []ir.Atom) []int64 {
	ints := make([]int64, len(atoms))
	for i, a := range atoms {
		ints[i] = f.int(a)
	}
	return ints
}

func (f *frame) poly(p ir.Poly) (sum int64) {
	for _, term := range p.Terms {
		product := term.Coeff
		for _, factor := range term.Factors {
			product *= f.int(factor)
		}
		sum += product
	}
	return sum
}

func (f *frame) place(p *ir.Place) view {
	home := view{f.array(p.Block).store, f.poly(p.Offset), make([]int64, len(p.Strides))}
	for d, stride := range p.Strides {
		home.strides[d] = f.poly(stride)
	}
	return home
}

// fresh makes and binds the array that param describes, for the caller to fill.
func (f *frame) fresh(param *ir.Param) *array {
	a := f.newArray(param.Type.Elem, f.ints(param.Type.Shape))
	if param.Home != nil {
		a.home = f.place(param.Home)
	} else {
		f.meter.hold(a.store)
	}
	f.slots[param.Name].array = a
	return a
}

// bind names a value. An array must have the shape that param states, and from
// here on is looked for at the place that param states.
func (f *frame) bind(param *ir.Param, v value) {
	if len(param.Type.Shape) > 0 {
		v.array = f.describedBy(param, v.array)
	}
	if param.Name >= 0 {
		f.slots[param.Name] = v
	} else {
		g := &f.globals[-param.Name]
		g.value, g.ready = v, true
	}
}

func (f *frame) describedBy(param *ir.Param, a *array) *array {
	if hasNegative(a.shape) {
		panic(f.trapf("an array has the shape %s", shapeText(a.shape)))
	}
	for d, size := range param.Type.Shape {
		if f.int(size) != a.shape[d] {
			panic(f.trapf("an array of shape %s is bound to %s_%d, whose type says %s",
				shapeText(a.shape), param.Hint, param.Name, shapeText(f.ints(param.Type.Shape))))
		}
	}
	if param.Home == nil {
		return a
	}
	placed := *a
	placed.home = f.place(param.Home)
	return &placed
}

func (f *frame) pass(atoms []ir.Atom) {
	for _, a := range atoms {
		v := f.value(a)
		f.passing = append(f.passing, v)
	}
}

// passOn passes the results of a body, and lets go of all else that was made since a mark.
func (f *frame) passOn(body *ir.Body, mark int) {
	f.pass(body.Results)
	f.meter.release(mark, f.passing[len(f.passing)-len(body.Results):])
}

// bindPassed binds params to the values that were passed last.
func (f *frame) bindPassed(params []ir.Param) {
	first := len(f.passing) - len(params)
	for i := range params {
		f.bind(&params[i], f.passing[first+i])
	}
	f.passing = f.passing[:first]
}
