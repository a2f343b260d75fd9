package code

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/ir/tunables"
)

// output is what a piece of a function adds to the program.
type output struct {
	kernels  []*imp.Kernel
	tunables []tunables.Use
	builtins []builtin
	sites    []site
}

func (f *function) nextOutput() *output {
	f.outputs = append(f.outputs, new(output))
	return f.outputs[len(f.outputs)-1]
}

// builtin is a call of a host function that is written once, however many call it.
type builtin struct {
	name  string
	args  []Value
	write func(b *Builder, params []Value)
}

func (call builtin) function() *Builder {
	b := New(call.name, tunables.Builtin, imp.OnHost, Options{})
	params := list.Map(call.args, func(arg Value) Value { return b.Param("", arg.Type, arg.Space) })
	call.write(b, params)
	return b
}

// Link adds the assertion sites, tuning parameters and kernels of finished functions to a
// program. It returns the functions, with the built-in ones that they call, and the public
// name of each threshold.
func Link(prog *imp.Program, funs []*Builder) (all []*Builder, renamed map[string]string) {
	var uses []tunables.Use
	written, sites := map[string]bool{}, siteNumbers{}
	for i := 0; i < len(funs); i++ {
		for _, out := range funs[i].outputs {
			prog.Kernels, uses = append(prog.Kernels, out.kernels...), append(uses, out.tunables...)
			for _, s := range out.sites {
				s.number.Value = prim.IntValue(prim.I32, int64(sites.number(prog, s.Site)))
			}
			for _, call := range out.builtins {
				if !written[call.name] {
					written[call.name], funs = true, append(funs, call.function())
				}
			}
		}
	}
	prog.Tunables, renamed = tunables.Declare(uses)
	return funs, renamed
}

// siteNumbers has the numbers of a program's sites, by their place in the user's files.
type siteNumbers map[source.Location][]int

// number adds a site to a program, unless it is a copy of an earlier assertion. So the
// kernels of those copies can be the same.
func (numbers siteNumbers) number(prog *imp.Program, site imp.Site) int {
	at := site.Pos.User()
	for _, n := range numbers[at] {
		if earlier := &prog.Sites[n-1]; earlier.Pos.Equal(site.Pos) && earlier.Message == site.Message && slices.Equal(earlier.Values, site.Values) {
			return n
		}
	}
	prog.Sites = append(prog.Sites, site)
	numbers[at] = append(numbers[at], len(prog.Sites))
	return len(prog.Sites)
}

// MarkRepeats sets SameAs in each linked kernel that has the code of an earlier one.
func MarkRepeats(kernels []*imp.Kernel, each func(n int, work func(i int))) {
	// Few kernels have as many variables as another, and only those are worth hashing.
	byVariables := map[int]int{}
	for _, kernel := range kernels {
		byVariables[len(kernel.Params)+len(kernel.Locals)]++
	}
	kernels = list.Filter(kernels, func(kernel *imp.Kernel) bool { return byVariables[len(kernel.Params)+len(kernel.Locals)] > 1 })
	keys := make([]uint64, len(kernels))
	each(len(kernels), func(i int) {
		nameless := *kernels[i]
		nameless.Name = ""
		keys[i] = imp.Hash(&nameless)
	})
	earlier := map[uint64][]*imp.Kernel{}
	for i, kernel := range kernels {
		renamed, key := *kernel, keys[i]
		at := slices.IndexFunc(earlier[key], func(other *imp.Kernel) bool {
			renamed.Name = other.Name
			return imp.Equal(&renamed, other)
		})
		if at >= 0 {
			kernel.SameAs = earlier[key][at].Name
		} else {
			earlier[key] = append(earlier[key], kernel)
		}
	}
}

// Adopt gives the variables of a finished fork to its function. It returns the work of
// renaming them in the fork's code, which comes after Link, and may run beside that of others.
func (b *Builder) Adopt() (rename func()) {
	shift := forkBase - imp.Name(len(b.root.Decls))
	for _, decl := range b.Decls {
		b.root.DeclareAs(decl)
	}
	m := imp.Mapper{OnUse: func(name imp.Name) imp.Name {
		if name > forkBase {
			return name - shift
		}
		return name
	}}
	return func() { b.Stmts = m.StmtList(b.Stmts) }
}

// Finish returns the function, with the code of its adopted forks.
func (b *Builder) Finish() *imp.Fun {
	b.Stmts = b.join(b.Stmts)
	return b.Fun(b.name)
}

func (f *function) join(stmts []imp.Stmt) (joined []imp.Stmt) {
	for _, stmt := range stmts {
		if fork := f.forks[stmt]; fork != nil {
			joined = append(joined, fork.Stmts...)
		} else {
			joined = append(joined, imp.MapBodies(stmt, f.join))
		}
	}
	return joined
}
