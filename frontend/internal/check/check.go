package check

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/infer"
	"github.com/futhgo/futhgo/frontend/internal/link"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// File is a parsed file with the files that it imports, which form no cycle.
type File struct {
	Syntax  *syntax.File
	Imports map[*syntax.ImportModule]*File
	Prelude bool // it is part of the prelude, and so does not see the prelude
}

// Input is a whole program.
type Input struct {
	Root, Prelude *File
	Intrinsics    []syntax.Spec
	// Inspect is called on each definition outside of the prelude as soon as it is
	// checked, and before anything uses it. It may add stars to its result type.
	Inspect func(*typed.Def) diag.List
	// Entries names further entry points.
	Entries []string
	// Eager checks and inspects all of the prelude, as if it were the user's code.
	Eager bool
}

// Checked is a program that has been through the checker.
type Checked struct {
	Diagnostics diag.List
	checker     *checker
}

// Link returns the program without modules. It must have no errors, and can still pass a limit.
func (c *Checked) Link() (linked *typed.Program, problem *diag.Diagnostic) {
	problem, _ = scope.Try(func() {
		linked = c.checker.origins.Link(c.checker.Context, c.checker.entries)
		linked.Doc = c.checker.input.Root.Syntax.Doc
	})
	return linked, problem
}

type checker struct {
	*scope.Context
	input   Input
	origins link.Table
	files   map[*File]*scope.Module
	entries []typed.Entry

	builtins, prelude *scope.Scope
	intrinsics        *scope.Module
	place
}

// place is where in the program the checker is.
type place struct {
	file   *File
	binder *scope.Binder // owns the names that are introduced here
	prefix string        // qualifies new abstract types in messages, as in "m."
	at     diag.Span     // the innermost module or module type
	nested bool          // inside a module
	// trusted is set in the prelude. What is there is known to be right, so it is
	// checked only when a program uses it, and only to learn its type and tree.
	trusted bool
}

// Program checks a program.
func Program(input Input) *Checked {
	c := &checker{Context: &scope.Context{}, input: input, origins: link.Table{}, files: map[*File]*scope.Module{}}
	c.declareBuiltins()
	c.prelude = c.builtins.Open(c.checkFile(input.Prelude))
	c.checkFile(input.Root)
	for _, name := range input.Entries {
		if !c.Diagnostics.HasErrors() && !slices.ContainsFunc(c.entries, func(e typed.Entry) bool { return e.Name == name }) {
			c.Diagnostics.Add(diag.Errorf(diag.Span{}, "`%s` cannot be an entry point, since the program's own file does not define it at the top level", name))
		}
	}
	return &Checked{Diagnostics: c.Diagnostics, checker: c}
}

func (c *checker) declareBuiltins() {
	infer.DeclareOperators(c.Context)
	c.builtins = &scope.Scope{Module: scope.NewModule()}
	for prim := typed.Bool; prim <= typed.F64; prim++ {
		c.builtins.Types[prim.String()] = &scope.TypeDef{Result: typed.Result{Type: prim}}
	}
	for name, operator := range c.Operators {
		c.builtins.Terms[name] = scope.Term{Value: operator}
	}

	c.trusted = !c.input.Eager
	sig := c.specs(c.builtins, c.input.Intrinsics)
	c.intrinsics = scope.NewModule()
	c.intrinsics.Types = sig.Module.Types
	for name, spec := range sig.Module.Terms {
		c.intrinsics.Terms[name] = scope.Defer(func() scope.Term {
			term := spec.Force()
			term.Value.Kind = typed.Intrinsic
			delete(c.origins, term.Value.ID)
			return term
		})
	}
	for _, abstract := range sig.Abstract {
		abstract.Name.Intrinsic = true
	}
	c.intrinsics.Include(c.builtins.Module)
	c.builtins.Terms["intrinsics"] = scope.Term{Module: c.intrinsics}
}

func (c *checker) checkFile(file *File) *scope.Module {
	if c.files[file] == nil {
		outer, visible := c.place, c.prelude
		if file.Prelude {
			visible = c.builtins
		}
		c.place = place{file: file, trusted: file.Prelude && !c.input.Eager}
		c.files[file] = c.declarations(visible, file.Syntax.Decs)
		c.place = outer
	}
	return c.files[file]
}

// introduce notes the meaning of a new name, which belongs to the current binder.
func (c *checker) introduce(id int, source link.Source) {
	c.origins[id] = link.Origin{Owner: c.binder, Source: source}
}

func (c *checker) newBinder() *scope.Binder { return &scope.Binder{ID: c.NextID()} }

// later returns a term that is checked in the current place when it is first needed.
func (c *checker) later(check func() scope.Term) scope.Term {
	here := c.place
	return scope.Defer(func() (term scope.Term) {
		c.attempt(func() {
			c.place = here
			term = check()
		})
		return term
	})
}

// attempt is Attempt that also puts the checker back in its place.
func (c *checker) attempt(check func()) bool {
	outer := c.place
	defer func() { c.place = outer }()
	return c.Attempt(check)
}
