package tables

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
)

// Pass makes the tables.
var Pass = transform.Pass{Name: "tables", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

// mostStored is the most elements of a literal that a thread stores one by one.
const mostStored = 32

func run(_ *transform.Context, prog *ir.Program) (*ir.Program, error) {
	if !ir.Any(prog, func(stm *ir.Stm) bool { return startsLongChain(stm) || isLargeLiteral(stm) }) {
		return prog, nil
	}
	p := &program{pool: &pool{globals: prog.Globals()}, funs: prog.FunsByName(), onDevice: map[string]string{}}
	out := *prog
	out.Funs = slices.Clone(prog.Funs)
	for i, fun := range prog.Funs {
		if !fun.PerThread {
			out.Funs[i] = p.hostFunction(fun)
		}
	}
	if len(p.pool.columns) == 0 {
		return prog, nil
	}
	fill, constant := p.pool.constant(transform.UnusedName("tables", p.funs))
	out.Funs = append(append(out.Funs, p.copies...), fill)
	out.Constants = append([]*ir.Constant{constant}, prog.Constants...)
	return transform.Prune(&out), nil
}

func isLargeLiteral(stm *ir.Stm) bool {
	e, ok := stm.Exp.(*ir.ArrayConst)
	return ok && len(e.Data) > mostStored*stm.Results[0].Type.Elem.Size()
}

// program holds what the functions share.
type program struct {
	pool *pool
	funs map[string]*ir.Fun
	// onDevice gives the function that threads call in place of another, which may be itself.
	onDevice map[string]string
	copies   []*ir.Fun
}

// function rewrites the device code of one function.
type function struct {
	*program
	source *ir.Fun
	b      *ir.Builder
	// operators has the definitions that a condition may look through.
	operators map[ir.Name]*ir.Apply
	// literals has the statements that bind arrays of constants.
	literals uses.Definitions
	classes  *alias.Classes
	// otherUses counts those that are not the read of an element.
	otherUses uses.Counts
	changed   bool
}

func (p *program) newFunction(fun *ir.Fun) *function {
	f := &function{
		program: p, source: fun, b: ir.BuilderFor(fun, p.pool.globals),
		literals: uses.Definitions{}, classes: alias.ClassesOf(fun, p.funs),
		operators: map[ir.Name]*ir.Apply{}, otherUses: uses.BeyondLoads(fun.Body),
	}
	ir.Each(fun.Body, func(stm *ir.Stm) {
		switch e := stm.Exp.(type) { // partial
		case *ir.Apply:
			if len(stm.Certs) == 0 {
				f.operators[stm.Results[0].Name] = e
			}
		case *ir.ArrayConst:
			if e.Data != "" {
				f.literals.Add(stm)
			}
		}
	})
	return f
}

func (p *program) hostFunction(fun *ir.Fun) *ir.Fun {
	f := p.newFunction(fun)
	inKernel := ir.Mapper{OnBody: f.body}
	body := ir.MapOnHost(fun.Body, func(stm *ir.Stm) *ir.Stm {
		if ir.IsKernel(stm.Exp) {
			return inKernel.Stm(stm)
		}
		return stm
	})
	if !f.changed {
		return fun
	}
	return f.b.Finish(fun, body)
}

// deviceFunction returns the name of the function that threads are to call for this one.
func (p *program) deviceFunction(name string) string {
	if p.onDevice[name] != "" {
		return p.onDevice[name]
	}
	p.onDevice[name] = name
	f := p.newFunction(p.funs[name])
	if body := f.body(f.source.Body); f.changed {
		copied := f.b.Finish(f.source, body)
		copied.Name, copied.PerThread = transform.UnusedName(name+"_tables", p.funs), true
		p.funs[copied.Name], p.onDevice[name], p.copies = copied, copied.Name, append(p.copies, copied)
	}
	return p.onDevice[name]
}

func (f *function) body(body *ir.Body) *ir.Body {
	return f.b.Rewrite(body, func(stm *ir.Stm) bool {
		defer f.b.Under(stm.Pos, stm.Certs)()
		replaced := f.redirectCall(stm) || f.readLiteralFromTable(stm) || f.lookUpChain(stm)
		f.changed = f.changed || replaced
		return replaced
	})
}

func (f *function) redirectCall(stm *ir.Stm) bool {
	call, ok := stm.Exp.(*ir.Call)
	if !ok || f.deviceFunction(call.Fun) == call.Fun {
		return false
	}
	f.b.Emit(stm.Binding(stm.Results, &ir.Call{Fun: f.deviceFunction(call.Fun), Args: call.Args}))
	return true
}

// readLiteralFromTable copies the table, unless only single elements are read.
func (f *function) readLiteralFromTable(stm *ir.Stm) bool {
	if !isLargeLiteral(stm) {
		return false
	}
	result, table := stm.Results[0], f.viewOf(stm)
	if !f.otherUses.Has(result) {
		f.b.Define(stm.Results, table)
	} else {
		f.b.Bind(stm.Results, &ir.Manifest{Array: table.Name})
	}
	return true
}

// viewOf emits a view of the pool that has the elements of a literal.
func (f *function) viewOf(literal *ir.Stm) ir.Atom {
	t, data := literal.Results[0].Type, literal.Exp.(*ir.ArrayConst).Data
	global, offset := f.pool.add(t.Elem, data)
	flat := f.b.Index(global, ir.Span(ir.Int(offset), ir.Int(int64(len(data)/t.Elem.Size())), ir.Int(1)))
	return f.b.Reshape(flat, t.Shape)
}

// reader returns a function that emits a read of these constants, which have one type.
func (f *function) reader(values []prim.Value) func(index ir.Atom) ir.Atom {
	var data []byte
	for _, v := range values {
		data = v.Append(data)
	}
	global, offset := f.pool.add(values[0].Type, string(data))
	return func(index ir.Atom) ir.Atom { return f.b.At(global, f.b.Apply(prim.Add, index, ir.Int(offset))) }
}
