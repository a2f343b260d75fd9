package code

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// Options are the facts about the whole program that a function needs.
type Options struct {
	Globals map[imp.Name]imp.Decl
	// KernelsFail is set if any kernel of the program may fail.
	KernelsFail bool
}

// Unit is a finished function with all that it brings into the program.
type Unit struct {
	Fun      *imp.Fun
	Kernels  []*imp.Kernel
	Tunables []imp.Tunable
	Builtins []Builtin
	sites    []site
}

// Builtin is a host function that is written once, however many call it.
type Builtin struct {
	Name  string
	Write func(b *Builder)
}

// Value is short for build.Value.
type Value = build.Value

// Builder writes one function, and the kernels that it launches.
type Builder struct {
	// frame is fun, or the kernel that is being written.
	*frame
	fun     *frame
	name    string
	options Options
	unit    Unit
}

// frame is a function or kernel under construction.
type frame struct {
	build.Builder
	stage imp.Stage
	// launch is how the host starts a kernel.
	launch  *imp.Launch
	statics []Value
	failure failure
}

func newFrame(stage imp.Stage, base imp.Name) *frame {
	f := &frame{stage: stage}
	f.Base, f.AroundLoop = base, f.propagateFailure
	return f
}

// New starts a host or device function.
func New(name string, stage imp.Stage, options Options) *Builder {
	f := newFrame(stage, 0)
	return &Builder{frame: f, fun: f, name: name, options: options}
}

// Finish returns the function.
func (b *Builder) Finish() *Unit {
	b.unit.Fun = b.Fun(b.name)
	return &b.unit
}

// OnDevice reports whether a kernel or device function is being written.
func (b *Builder) OnDevice() bool { return b.stage == imp.OnDevice }

// SetAll assigns variables as if at once, so it can swap them.
func (b *Builder) SetAll(variables, values []Value) {
	for _, temporary := range b.Builder.SetAll(variables, values) {
		if temporary.Space == imp.Device && !b.OnDevice() {
			b.Release(temporary)
		}
	}
}

// CallBuiltin runs the shared host function of this name. Write is given the
// builder of that function and its parameters, which are typed like args. What
// it writes must depend on nothing but the name.
func (b *Builder) CallBuiltin(name string, args []Value, write func(b *Builder, params []Value)) {
	name = "#" + name // No function of the source has such a name.
	b.unit.Builtins = append(b.unit.Builtins, Builtin{name, func(b *Builder) {
		params := make([]Value, len(args))
		for i, arg := range args {
			params[i] = b.Param("", arg.Type, arg.Space)
		}
		write(b, params)
	}})
	b.Call(name, args, nil)
}

// Tunable declares a tuning parameter.
func (b *Builder) Tunable(name string, kind imp.TunableKind) {
	b.unit.Tunables = append(b.unit.Tunables, imp.Tunable{Name: name, Kind: kind, Pos: b.Pos})
}

// Setting declares an i64 tuning parameter and reads it, on the host.
func (b *Builder) Setting(name string, kind imp.TunableKind, otherwise Value) Value {
	b.Tunable(name, kind)
	return b.Var("setting", Value{Expr: &imp.Setting{Name: name, Default: otherwise.Expr}, Type: prim.I64})
}
