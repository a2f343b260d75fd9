package lower

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform/lower/internal/kernels"
)

// array is a piece of memory, still in the names of the array IR so that two
// layouts can be compared. Without a shape it is one element.
type array struct {
	elem  prim.Type
	shape []ir.Atom
	place *ir.Place
}

func arrayOf(p *ir.Param) array {
	if p.Home == nil {
		panic(fmt.Sprintf("array %s has no place", ir.Print(*p)))
	}
	return array{p.Type.Elem, p.Type.Shape, p.Home}
}

func (l *lowerer) array(name ir.Name) array { return arrayOf(l.lookup(name).param) }

func (l *lowerer) isArray(a ir.Atom) bool { return a.IsVar() && l.lookup(a.Name).param.Type.IsArray() }

func (a array) slice(slice []ir.DimIndex) array {
	return array{a.elem, ir.SliceType(ir.Type{Elem: a.elem, Shape: a.shape}, slice).Shape, a.place.Slice(slice)}
}

// at fixes the leading indices.
func (a array) at(index ...ir.Atom) array { return a.slice(ir.Points(index)) }

// element returns the first element of an array.
func (l *lowerer) element(a array) build.Element {
	if l.inRegisters(a) {
		return l.group.register(a.place.Block, l.poly(a.place.Offset))
	}
	return l.lookup(a.place.Block).value.At(l.poly(a.place.Offset))
}

func (l *lowerer) view(a array) build.View {
	first := l.element(a)
	return build.View{Block: first.Block, Offset: first.Index, Strides: list.Map(a.place.Strides, l.poly)}
}

// withRowMajor lends use a new row-major array of the same type as a, on the host.
func (l *lowerer) withRowMajor(a array, use func(array)) {
	block := &ir.Param{Name: ir.Name(len(l.bindings)), Type: ir.BlockOf(a.elem, ir.Device), Hint: "staging"}
	l.bindings = append(l.bindings, binding{})
	l.alloc(block, ir.Product(a.shape...))
	use(array{a.elem, a.shape, ir.RowMajor(block.Name, a.shape)})
	l.release([]ir.Name{block.Name})
}

// write fills an array with a scalar or an array, which is repeated along the
// leading dimensions that it lacks.
func (l *lowerer) write(to array, value ir.Atom) {
	switch {
	case to.elem == prim.Unit:
	case !l.isArray(value):
		l.fill(to, l.value(value))
	default:
		from := l.array(value.Name)
		place := *from.place
		place.Strides = slices.Concat(make([]ir.Poly, len(to.shape)-len(from.shape)), place.Strides)
		l.copy(to, array{to.elem, to.shape, &place})
	}
}

func (l *lowerer) arrayLit(to array, rows []ir.Atom) {
	if len(rows) > 1 && !slices.ContainsFunc(rows, ir.Atom.IsVar) {
		var data []byte
		for _, row := range rows {
			data = row.Const.Append(data)
		}
		to.shape = []ir.Atom{ir.Int(int64(len(rows)))}
		l.arrayConst(to, string(data))
		return
	}
	for i, row := range rows {
		l.write(to.at(ir.Int(int64(i))), row)
	}
}

func (l *lowerer) arrayConst(to array, data string) {
	switch {
	case data == "":
	case l.b.OnDevice():
		l.eachElement(nil, func([]build.Value) { l.storeConstants(to, []byte(data)) })
	case slices.EqualFunc(to.place.Strides, ir.RowMajor(0, to.shape).Strides, ir.Poly.Same):
		l.b.Upload(l.element(to), data)
	default:
		l.withRowMajor(to, func(staging array) {
			l.b.Upload(l.element(staging), data)
			l.copy(to, staging)
		})
	}
}

func (l *lowerer) storeConstants(to array, data []byte) {
	if len(to.shape) == 0 {
		l.b.Store(l.element(to), build.Const(prim.Load(to.elem, data)))
		return
	}
	rows, _ := to.shape[0].Int()
	rowBytes := int64(len(data)) / rows
	for i := range rows {
		l.storeConstants(to.at(ir.Int(i)), data[i*rowBytes:][:rowBytes])
	}
}

func (l *lowerer) iota(to array, start, step build.Value) {
	if !l.b.OnDevice() {
		kernels.Iota(l.b, l.value(to.shape[0]), l.view(to), start, step)
		return
	}
	l.eachElement(l.values(to.shape), func(index []build.Value) {
		l.b.Store(l.view(to).At(index...), start.Add(index[0].To(to.elem).Mul(step)))
	})
}

func (l *lowerer) concat(to array, parts []ir.Name) {
	offset := to.place.Offset
	for _, name := range parts {
		part := l.array(name)
		l.copy(array{to.elem, part.shape, &ir.Place{Block: to.place.Block, Offset: offset, Strides: to.place.Strides}}, part)
		offset = offset.Add(ir.PolyOf(part.shape[0]).Mul(to.place.Strides[0]))
	}
}
