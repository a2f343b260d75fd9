package code

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/ir/tunables"
)

// Value is short for build.Value.
type Value = build.Value

// A fork and a kernel name their variables from these bases until they are finished, so
// that they can also mention those of the function around them.
const (
	forkBase   imp.Name = 1 << 29
	kernelBase imp.Name = 1 << 30
)

// Options are the facts about the whole program that a function needs.
type Options struct {
	Globals map[imp.Name]imp.Decl
	// KernelsFail is set if any kernel of the program may fail.
	KernelsFail bool
}

// Builder writes one function, and the kernels that it launches.
type Builder struct {
	// frame is outer, or the kernel that is being written.
	*frame
	// outer is the fork, or else the function.
	outer *frame
	*function
	out *output
}

// function is what a builder shares with its forks.
type function struct {
	name, entry string
	options     Options
	root        *frame
	// forks has the code that takes the place of each placeholder.
	forks map[imp.Stmt]*frame
	// outputs are in program order, whenever they are filled.
	outputs []*output
}

// frame is a function, fork or kernel under construction.
type frame struct {
	build.Builder
	stage imp.Stage
	// launch is how the host starts a kernel, and statics go with its own.
	launch  *imp.Launch
	statics []Value
	failure failure
}

func newFrame(stage imp.Stage, base imp.Name, pos source.Pos) *frame {
	f := &frame{stage: stage}
	f.Base, f.Pos, f.AroundLoop = base, pos, f.propagateFailure
	return f
}

// New starts a host or device function. Entry, which may be empty, starts the names of its
// tuning parameters.
func New(name, entry string, stage imp.Stage, options Options) *Builder {
	f := &function{name: name, entry: entry, options: options, root: newFrame(stage, 0, source.Pos{}), forks: map[imp.Stmt]*frame{}}
	return &Builder{frame: f.root, outer: f.root, function: f, out: f.nextOutput()}
}

// Fork returns a builder for host code that goes at this point. That code must assign none
// of the function's variables, and be written after all the rest. Forks can then be written
// concurrently.
func (b *Builder) Fork() *Builder {
	f, placeholder := newFrame(imp.OnHost, forkBase, b.Pos), &imp.Loop{}
	b.forks[placeholder] = f
	b.Emit(placeholder)
	fork := &Builder{frame: f, outer: f, function: b.function, out: b.nextOutput()}
	b.out = b.nextOutput()
	return fork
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
	b.out.builtins = append(b.out.builtins, builtin{name, args, write})
	b.Call(name, args, nil)
}

// Setting reads an i64 tuning parameter, on the host.
func (b *Builder) Setting(use tunables.Use, otherwise Value) Value {
	e := &imp.Setting{Default: otherwise.Expr}
	b.useTunable(use, &e.Name)
	return b.Var("setting", b.ValueOf(e))
}

// Enough returns whether some parallelism reaches a threshold, on the host.
func (b *Builder) Enough(use tunables.Use, parallelism Value) Value {
	e := &imp.Enough{Parallelism: parallelism.Expr}
	b.useTunable(use, &e.Threshold)
	return b.ValueOf(e)
}

// Advice returns whether a threshold's version is favoured, or is the user's to decide, on the host.
func (b *Builder) Advice(use tunables.Use, favours Value) Value {
	e := &imp.Advice{Favours: favours.Expr}
	b.useTunable(use, &e.Threshold)
	return b.ValueOf(e)
}

func (b *Builder) useTunable(use tunables.Use, field *string) {
	use.Pos, use.Entry, use.Field = b.Pos, b.entry, field
	b.out.tunables = append(b.out.tunables, use)
}
