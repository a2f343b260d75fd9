package tables

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// pool gathers the tables of a program, so that a kernel has few parameters however many it reads.
type pool struct {
	// globals has the program's own, and one for each column.
	globals map[ir.Name]ir.Param
	columns []*column
}

// column holds the tables of one element type, end to end.
type column struct {
	name ir.Name
	elem prim.Type
	data []byte
	// offsets says where each table starts. The versions of a nest have the same ones.
	offsets map[string]int64
}

// add returns the global that holds a table, and the index there of its first element.
func (p *pool) add(elem prim.Type, data string) (global ir.Atom, offset int64) {
	c := p.columnOf(elem)
	if _, present := c.offsets[data]; !present {
		c.offsets[data] = int64(len(c.data) / elem.Size())
		c.data = append(c.data, data...)
		p.globals[c.name] = ir.Param{Name: c.name, Hint: "table", Type: ir.ArrayOf(ir.Scalar(elem), ir.Int(int64(len(c.data)/elem.Size())))}
	}
	return ir.Var(c.name), c.offsets[data]
}

func (p *pool) columnOf(elem prim.Type) *column {
	if i := slices.IndexFunc(p.columns, func(c *column) bool { return c.elem == elem }); i >= 0 {
		return p.columns[i]
	}
	c := &column{name: -1, elem: elem, offsets: map[string]int64{}}
	for name := range p.globals {
		c.name = min(c.name, name-1)
	}
	p.columns = append(p.columns, c)
	return c
}

// constant returns the constant that binds the columns, and its function, which gets this name.
func (p *pool) constant(name string) (*ir.Fun, *ir.Constant) {
	b, fun, constant := ir.NewBuilder(nil), &ir.Fun{Name: name}, &ir.Constant{Fun: name}
	body := b.Body(func() (arrays []ir.Atom) {
		for _, c := range p.columns {
			global := p.globals[c.name]
			arrays = append(arrays, b.Let(global.Hint, global.Type, &ir.ArrayConst{Data: string(c.data)}))
			fun.Results, constant.Globals = append(fun.Results, b.Param("", global.Type)), append(constant.Globals, global)
		}
		return arrays
	})
	return b.Finish(fun, body), constant
}
