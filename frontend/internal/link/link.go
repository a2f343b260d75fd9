package link

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// Link returns the part of the program that the entry points reach, without
// modules. New bindings get their IDs from c.
func (t Table) Link(c *scope.Context, entries []typed.Entry) *typed.Program {
	l := &linker{Context: c, table: t, program: &typed.Program{Entries: slices.Clone(entries)}, applications: map[*Functor]int{}}
	root := newFrame()
	for i, entry := range entries {
		l.at = entry.Def.Binding.Span
		l.program.Entries[i].Def = l.instance(entry.Def, root).def
	}
	return l.program
}

type linker struct {
	*scope.Context
	table   Table
	program *typed.Program

	applications map[*Functor]int
	depth        int       // of the uses whose definitions are being copied
	at           diag.Span // the innermost of those
	gauge        limits.Gauge
}

// frame is the top level, or one application of a parametric module.
type frame struct {
	functor       *Functor
	application   *Application
	outer, caller *frame // where the functor is defined, and where it is applied

	callees   map[*Application]*frame
	instances map[*typed.Def]*instance
	targets   map[*typed.Var]*typed.Var
	types     map[*scope.TypeDef]*scope.TypeDef
}

func newFrame() *frame {
	return &frame{
		callees:   map[*Application]*frame{},
		instances: map[*typed.Def]*instance{},
		targets:   map[*typed.Var]*typed.Var{},
		types:     map[*scope.TypeDef]*scope.TypeDef{},
	}
}

// instance is the copy of a definition for one frame.
type instance struct {
	def    *typed.Def // nil while it is being copied
	mapper *subst.Mapper
}

// resolve finds what a name that is visible in f means, and the frame to read that in.
func (l *linker) resolve(id int, f *frame) (Source, *frame) {
	origin := l.table[id]
	for f.functor != nil && f.functor.Param != origin.Owner && f.functor.Body != origin.Owner {
		f = f.outer
	}
	return l.follow(origin.Source, f)
}

func (l *linker) follow(source Source, f *frame) (Source, *frame) {
	switch source := source.(type) {
	case Parameter:
		return l.follow(f.application.Args[source.Key], f.caller)
	case Applied:
		callee := l.enter(source.Application, f)
		if result, adapted := callee.functor.Results[source.Inner]; adapted {
			return l.follow(result, callee)
		}
		return l.resolve(source.Inner, callee)
	case Defined, HiddenSize, ValueAlias, TypeAlias, *Functor:
	}
	return source, f
}

func (l *linker) enter(application *Application, caller *frame) *frame {
	callee := caller.callees[application]
	if callee == nil {
		source, outer := l.resolve(application.Functor, caller)
		callee = newFrame()
		callee.functor, callee.application, callee.outer, callee.caller = source.(*Functor), application, outer, caller
		caller.callees[application] = callee
		if l.applications[callee.functor]++; l.applications[callee.functor] > limits.Instances {
			scope.Fail(limits.TooManyInstances(callee.functor.Span, "this parametric module"))
		}
	}
	return callee
}

// mapper links the types and expressions that stand in f.
func (l *linker) mapper(f *frame) *subst.Mapper {
	m := &subst.Mapper{Memo: map[typed.Type]typed.Type{}}
	m.OnNamed = func(t *typed.Named) typed.Type {
		if !t.Name.Abstract || t.Name.Intrinsic {
			return nil
		}
		def := l.implementation(t.Name, f)
		expanded := def.Expand(m.TypeArgs(t.Args), slices.Repeat([]typed.Exp{subst.AnySize()}, len(def.Result.Exists)))
		scope.Require(l.gauge.Check(l.at, expanded))
		return expanded
	}
	m.OnExp = func(e typed.Exp) typed.Exp {
		use, ok := e.(*typed.Var)
		if !ok {
			return nil
		}
		if _, global := l.table[use.Binding.ID]; !global {
			return nil
		}
		bare := *use
		bare.Binding = nil
		outer, levels := l.at, m.Depth+1
		if use.Span.File != nil {
			l.at = use.Span
		}
		if l.depth += levels; l.depth > limits.Depth {
			scope.Fail(limits.TooDeep(l.at))
		}
		linked := l.value(use.Binding, m.Use(&bare), f)
		l.at, l.depth = outer, l.depth-levels
		return linked
	}
	return m
}

func (l *linker) implementation(name *typed.TypeName, f *frame) *scope.TypeDef {
	source, f := l.resolve(name.ID, f)
	def := source.(TypeAlias).Def
	if f.types[def] == nil {
		f.types[def] = &scope.TypeDef{Params: def.Params, Result: l.mapper(f).Result(def.Result)}
	}
	return f.types[def]
}

// value completes use, whose type and arguments are linked, as a use of b.
func (l *linker) value(b *typed.Binding, use *typed.Var, f *frame) *typed.Var {
	source, f := l.resolve(b.ID, f)
	switch source := source.(type) {
	case Defined:
		use.Binding = l.instance(source.Def, f).mapper.OnBinding(source.Def.Binding)
		// The checker adds size parameters for the sizes that a value's type hides.
		use.SizeArgs = use.SizeArgs[:len(use.Binding.SizeParams)]
	case HiddenSize:
		use.Binding = l.instance(source.Size.Def, f).mapper.OnBinding(source.Size)
	case ValueAlias:
		if f.targets[source.Target] == nil {
			f.targets[source.Target] = l.mapper(f).Exp(source.Target).(*typed.Var)
		}
		use.Binding = source.Spec
		return subst.Implement(use, f.targets[source.Target])
	case TypeAlias, *Functor, Parameter, Applied, nil:
		panic(fmt.Sprintf("link: the value %s has no implementation", b.Name))
	}
	return use
}

func (l *linker) instance(def *typed.Def, f *frame) *instance {
	if known := f.instances[def]; known != nil {
		return known
	}
	m := l.mapper(f)
	copies := map[*typed.Binding]*typed.Binding{}
	m.OnBinding = func(b *typed.Binding) *typed.Binding {
		if b.Kind == typed.Intrinsic {
			return b
		}
		if known := copies[b]; known != nil {
			return known
		}
		copied := *b
		copies[b] = &copied
		copied.ID, copied.Def, copied.SizeParams = l.NextID(), nil, nil
		for _, size := range b.SizeParams {
			if size.Kind != typed.Unknown {
				copied.SizeParams = append(copied.SizeParams, m.OnBinding(size))
			}
		}
		copied.Type = m.Type(b.Type)
		return &copied
	}
	linked := &instance{mapper: m}
	f.instances[def] = linked
	linked.def = m.Def(def)
	for _, size := range linked.def.Result.Exists {
		if size.Kind == typed.Unknown && len(def.Binding.TypeParams) == 0 {
			size.Def = linked.def
		}
	}
	l.program.Defs = append(l.program.Defs, linked.def)
	return linked
}
