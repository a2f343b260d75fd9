package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// constant is a top-level value, all of whose atoms are literals or globals.
type constant struct {
	value value
	sizes *frame // the unknown sizes in its type
}

// isConstant reports whether def has one value. A polymorphic constant is
// treated as a function without parameters.
func isConstant(def *typed.Def) bool {
	return def != nil && len(def.Params)+len(def.Binding.TypeParams)+len(def.Binding.SizeParams) == 0
}

// constant evaluates def on its first use. What it computes at run time goes to
// globals, even if that is only captured by a function that it returns.
func (p *program) constant(def *typed.Def) *constant {
	if c := p.constants[def]; c != nil {
		return c
	}
	f := p.newFunction()
	f.at = def.Span
	p.evaluating = append(p.evaluating, def)
	c := &constant{sizes: &frame{}}
	fun := &ir.Fun{Pos: position(def.Span, nil)}
	var globals []ir.Param
	body := f.body(func() (results []ir.Atom) {
		env := &frame{}
		v := f.fit(def.Result.Type, f.eval(def.Body, env), env)
		// Evaluating the sizes in closures may need other constants, whose globals
		// should come first.
		v = f.newCopier(func(a ir.Atom) ir.Atom { return a }).value(v)

		type export struct{ result, global ir.Atom }
		exports := map[ir.Name]export{}
		var publish func(a ir.Atom) export
		publish = func(a ir.Atom) export {
			if a.Name <= 0 {
				return export{a, a}
			}
			if done, ok := exports[a.Name]; ok {
				return done
			}
			t := f.b.TypeOf(a)
			inside, outside := ir.Scalar(t.Elem), ir.Scalar(t.Elem)
			for _, dim := range t.Shape {
				size := publish(dim)
				inside.Shape, outside.Shape = append(inside.Shape, size.result), append(outside.Shape, size.global)
			}
			result := f.b.Param(def.Binding.Name, inside)
			global := ir.Param{Name: ir.Name(-1 - len(p.globals)), Type: outside, Hint: def.Binding.Name}
			p.globals[global.Name] = global
			p.naturalGlobals[global.Name] = t.Elem == prim.I64 && f.natural(a)
			fun.Results, globals, results = append(fun.Results, result), append(globals, global), append(results, a)
			exports[a.Name] = export{result.Atom(), global.Atom()}
			return exports[a.Name]
		}
		c.value = f.newCopier(func(a ir.Atom) ir.Atom { return publish(a).global }).value(v)
		for _, name := range def.Result.Exists {
			if size, ok := env.value(name).(leaf); ok {
				c.sizes.bind(name, leaf(publish(ir.Atom(size)).global))
			}
		}
		return results
	})
	if len(globals) > 0 {
		fun.Name = p.funName(def.Binding.Name)
		f.finish(fun, body)
		p.out.Constants = append(p.out.Constants, &ir.Constant{Fun: fun.Name, Globals: globals})
	}
	p.evaluating = p.evaluating[:len(p.evaluating)-1]
	p.constants[def] = c
	return c
}

// local finds a variable that is not a top-level definition, or returns nil.
func (f *function) local(name *typed.Binding, env *frame) value {
	if v := env.value(name); v != nil {
		return v
	}
	// While a constant is evaluated, its own sizes are simply not bound yet.
	if name.Kind == typed.Unknown && isConstant(name.Def) && !slices.Contains(f.evaluating, name.Def) {
		return f.constant(name.Def).sizes.value(name)
	}
	return nil
}
