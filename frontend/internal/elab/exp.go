package elab

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// eval emits the statements of e, and returns its value.
func (f *function) eval(e typed.Exp, env *frame) value {
	if v := env.evaluated[e]; v != nil {
		return v
	}
	f.steps++
	node, outer := e.Info(), f.at
	if node.Span.File != nil {
		f.at = node.Span
	}
	if f.depth++; f.depth > limits.Depth {
		panic(limits.TooDeep(f.blamed()))
	}
	v := f.evalNode(e, env)
	f.depth--
	if len(node.Binds) > 0 {
		v = f.fit(node.Type, v, env)
	}
	if env.evaluated != nil {
		env.evaluated[e] = v
	}
	f.at = outer
	return v
}

func (f *function) scalar(e typed.Exp, env *frame) ir.Atom { return atomOf(f.eval(e, env)) }

func (f *function) evalNode(e typed.Exp, env *frame) value {
	switch e := e.(type) {
	case *typed.Var:
		return f.variable(e, env)
	case *typed.AnySize:
		panic("elab: a hidden size is used as a value")
	case *typed.IntLit:
		return leaf(ir.Const(prim.IntValue(primTypes[e.Type.(typed.Prim)], e.Value)))
	case *typed.FloatLit:
		return leaf(ir.Const(prim.FloatValue(primTypes[e.Type.(typed.Prim)], e.Value)))
	case *typed.BoolLit:
		return leaf(ir.Bool(e.Value))
	case *typed.StringLit:
		return leaf(f.arrayConst(prim.U8, []ir.Atom{ir.Int(int64(len(e.Value)))}, e.Value))
	case *typed.Hole:
		return f.hole(f.resolve(e.Type, env))
	case *typed.RecordLit:
		fields := make(tuple, len(e.Fields))
		for _, field := range e.Fields {
			fields[e.Type.(*typed.Record).Index(field.Name)] = f.eval(field.Value, env)
		}
		return record(fields)
	case *typed.ArrayLit:
		return f.arrayLit(e, env)
	case *typed.Construct:
		return f.construct(e, env)
	case *typed.Range:
		return f.rangeOf(e, env)
	case *typed.Project:
		return f.eval(e.Record, env).(tuple)[e.Record.Info().Type.(*typed.Record).Index(e.Field)]
	case *typed.Index:
		return f.index(e, env)
	case *typed.Update:
		return f.update(e, env)
	case *typed.Negate:
		return leaf(f.op(prim.Neg, f.scalar(e.Operand, env)))
	case *typed.Not:
		return leaf(f.op(prim.Not, f.scalar(e.Operand, env)))
	case *typed.Apply:
		return f.application(e, env)
	case *typed.Lambda:
		return &closure{code: f.lambdaCode(e), env: env, unsafe: f.unsafe, large: new(bool)}
	case *typed.Let:
		f.bind(e.Pattern, f.eval(e.Value, env), env)
		return f.eval(e.Body, env)
	case *typed.LetFunc:
		env.bind(e.Def.Binding, &closure{code: f.defCode(e.Def), env: env, unsafe: f.unsafe})
		return f.eval(e.Body, env)
	case *typed.If:
		return f.branch(f.scalar(e.Cond, env), e.Type, env,
			func() value { return f.eval(e.Then, env.child()) },
			func() value { return f.eval(e.Else, env.child()) })
	case *typed.Match:
		return f.match(e, f.eval(e.Value, env), e.Arms, env)
	case *typed.Loop:
		return f.loop(e, env)
	case *typed.Ascribe:
		return f.eval(e.Value, env)
	case *typed.Coerce:
		return f.coercion(e, env)
	case *typed.Assert:
		certs := f.check(f.scalar(e.Cond, env), "Assertion is false: "+escape(e.Text))
		return f.guarded(certs, func() value { return f.eval(e.Value, env) })
	case *typed.Attributed:
		return f.attributed(e, env)
	}
	panic("elab: no expression")
}

func (f *function) variable(e *typed.Var, env *frame) value {
	name := e.Binding
	var c *closure
	switch {
	case name.Kind == typed.Intrinsic:
		c = &closure{builtin: f.builtinNamed(name.Name)}
	case name.Kind == typed.Global && isConstant(name.Def):
		return f.constant(name.Def).value
	case name.Kind == typed.Global:
		c = &closure{code: f.defCode(name.Def)}
	default:
		v := f.local(name, env)
		if v == nil {
			panic("elab: " + name.Name + " has no value at " + f.at.Location())
		}
		if name.Def == nil || name.Kind == typed.Unknown {
			return v
		}
		c = new(*v.(*closure))
	}
	c.unsafe = c.unsafe || f.unsafe
	for _, t := range e.TypeArgs {
		c.types = append(c.types, f.resolve(t, env))
	}
	c.sizes = make([]*size, len(e.SizeArgs))
	for i, arg := range e.SizeArgs {
		if c.code == nil || !c.code.shown[i] {
			c.sizes[i] = sizeIn(arg, env)
			c.sizes[i].unchecked = c.code != nil && c.code.inSum[i]
		}
	}
	if c.arity() == 0 {
		return f.invoke(c)
	}
	return c
}

// guarded makes the statements and the value of eval depend on certs.
func (f *function) guarded(certs []ir.Name, eval func() value) value {
	if len(certs) == 0 {
		return eval()
	}
	outer := f.certs
	f.certs = slices.Concat(outer, certs)
	v := eval()
	f.certs = outer
	return f.certifyValue(v, certs)
}

func (f *function) certifyValue(v value, certs []ir.Name) value {
	switch v := v.(type) {
	case leaf:
		return leaf(f.certify(ir.Atom(v), certs))
	case tuple:
		parts := make(tuple, len(v))
		for i, part := range v {
			parts[i] = f.certifyValue(part, certs)
		}
		return parts
	case *variant:
		return &variant{v.index, f.certifyValue(v.payload, certs).(tuple)}
	case *closure:
		c := *v
		for _, cert := range certs {
			c.certs = append(slices.Clip(c.certs), ir.Var(cert))
		}
		return &c
	}
	return v
}

// hole fails, even in unsafe code, if its value is used.
func (f *function) hole(s *shape) value {
	if s.kind == functionShape {
		return &closure{hole: s}
	}
	message := "Reached hole of type: " + s.text(func(dim *size) string { return escape(typed.SizeString(dim.exp)) })
	cert := f.let(ir.Scalar(prim.Unit), &ir.Assert{Cond: ir.Bool(false), Message: message})
	return f.guarded([]ir.Name{cert.Name}, func() value {
		var list []ir.Atom
		for _, l := range s.leaves() {
			list = append(list, f.zeros(l.elem, f.forceAll(l.dims)))
		}
		return s.from(list)
	})
}

func (f *function) zeros(elem prim.Type, dims []ir.Atom) ir.Atom {
	zero := ir.Const(prim.Value{Type: elem})
	if len(dims) == 0 {
		return zero
	}
	return f.make(elem, dims, &ir.Replicate{Value: zero})
}

func (f *function) arrayLit(e *typed.ArrayLit, env *frame) value {
	if len(e.Elems) == 0 {
		s := f.resolve(e.Type, env)
		var list []ir.Atom
		for _, l := range s.leaves() {
			dims := append([]ir.Atom{ir.Int(0)}, f.forceAll(l.dims[1:])...)
			for _, dim := range dims {
				f.checkedSize(dim)
			}
			list = append(list, f.make(l.elem, dims, &ir.Scratch{}))
		}
		return s.from(list)
	}
	s := f.resolve(e.Type, env).parts[0]
	first := f.padded(f.eval(e.Elems[0], env), s)
	row := atoms(first)
	columns := make([][]ir.Atom, len(row))
	for i, elem := range e.Elems {
		if i > 0 {
			row = appendAtoms(row[:0], f.padded(f.eval(elem, env), s))
		}
		for c, a := range row {
			columns[c] = append(columns[c], a)
		}
	}
	for c, rows := range columns {
		row[c] = f.arrayOf(rows)
	}
	return withAtoms(first, row)
}

// arrayOf makes an array of rows, as one constant if they all are.
func (f *function) arrayOf(rows []ir.Atom) ir.Atom {
	row := f.b.TypeOf(rows[0])
	dims := append([]ir.Atom{ir.Int(int64(len(rows)))}, row.Shape...)
	if !slices.ContainsFunc(rows, func(a ir.Atom) bool { return a.IsVar() && f.fact(a).literal == nil }) {
		var data []byte
		for _, a := range rows {
			if a.IsVar() {
				data = append(data, f.fact(a).literal.Data...)
			} else {
				data = a.Const.Append(data)
			}
		}
		return f.arrayConst(row.Elem, dims, string(data))
	}
	for i, a := range rows {
		rows[i] = f.conform(a, row.Shape)
	}
	return f.make(row.Elem, dims, &ir.ArrayLit{Rows: rows})
}

func (f *function) arrayConst(elem prim.Type, dims []ir.Atom, data string) ir.Atom {
	literal := &ir.ArrayConst{Data: data}
	a := f.make(elem, dims, literal)
	if len(f.certs) == 0 {
		f.fact(a).literal = literal
	}
	return a
}
