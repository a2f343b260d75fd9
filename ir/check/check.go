package check

import (
	"fmt"
	"strings"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// Error is a broken rule.
type Error struct {
	Fun string
	// Stm is the innermost statement at fault, if there is one.
	Stm   *ir.Stm
	Cause string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("in function %q: %s", e.Fun, e.Cause)
	if e.Stm == nil {
		return text
	}
	head, _, _ := strings.Cut(ir.Print(e.Stm), "\n")
	if text += fmt.Sprintf("\n  in: %.400s", head); e.Stm.Pos.Known() {
		text += "\n  from " + e.Stm.Pos.String()
	}
	return text
}

// Program returns the first broken rule as an *Error, or nil.
func Program(program *ir.Program) error {
	return firstFault(func() { checkProgram(program) })
}

// firstFault runs a check, which failf ends.
func firstFault(check func()) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			err = stop
		default:
			panic(stop)
		}
	}()
	check()
	return nil
}

func checkProgram(program *ir.Program) {
	whole := &unit{stage: program.Stage, funs: map[string]*ir.Fun{}, globals: map[ir.Name]*ir.Param{}}
	for _, fun := range program.Funs {
		if whole.funs[fun.Name] != nil {
			(&site{fun: fun.Name}).failf("it is defined twice")
		}
		whole.funs[fun.Name] = fun
	}
	for _, constant := range program.Constants {
		whole.declare(constant)
	}
	needs := make(map[string]*needs, len(program.Funs))
	for _, fun := range program.Funs {
		needs[fun.Name] = whole.checkTypes(fun)
	}
	for _, fun := range program.Funs {
		// A branch may be taken to consume the arrays that it exchanges, or not. Either proves the function right.
		err := firstFault(func() { whole.checkConsumption(fun, false) })
		if err != nil && firstFault(func() { whole.checkConsumption(fun, true) }) != nil {
			panic(err)
		}
	}
	checkConstantOrder(program.Constants, needs)
	whole.checkEntries(program, needs)
}

// unit is what all functions can see.
type unit struct {
	stage   ir.Stage
	funs    map[string]*ir.Fun
	globals map[ir.Name]*ir.Param
	finder  *OverlapFinder // if not nil, it collects the faults of consumption
}

// needs are what a function refers to directly.
type needs struct {
	funs    []string
	globals []ir.Name
}

// site is where a walk has got to.
type site struct {
	fun string
	stm *ir.Stm
}

func (s *site) failf(format string, args ...any) {
	panic(&Error{Fun: s.fun, Stm: s.stm, Cause: fmt.Sprintf(format, args...)})
}

func (u *unit) declare(constant *ir.Constant) {
	c := &typer{unit: u, site: site{fun: constant.Fun}}
	fun := c.callee(constant.Fun)
	if len(fun.Params) > 0 {
		c.failf("it defines a constant but has parameters")
	}
	for i := range constant.Globals {
		global := &constant.Globals[i]
		if global.Name >= 0 || u.globals[global.Name] != nil {
			c.failf("%s is not a new global name", nameOf(global))
		}
		c.wellFormed(global)
		u.globals[global.Name] = global
	}
	c.receive("global", fun.Results, ir.Atoms(constant.Globals), substitution{})
}

func checkConstantOrder(constants []*ir.Constant, needs map[string]*needs) {
	ready, seen := map[ir.Name]bool{}, map[string]bool{}
	for _, constant := range constants {
		for queue := []string{constant.Fun}; len(queue) > 0; queue = queue[1:] {
			fun := queue[0]
			if seen[fun] {
				continue
			}
			seen[fun] = true
			queue = append(queue, needs[fun].funs...)
			for _, global := range needs[fun].globals {
				if !ready[global] {
					(&site{fun: fun}).failf("it runs for the constant of %q, but reads %s, which comes no earlier", constant.Fun, ir.Print(ir.Var(global)))
				}
			}
		}
		for _, global := range constant.Globals {
			ready[global.Name] = true
		}
	}
}

func (u *unit) checkEntries(program *ir.Program, needs map[string]*needs) {
	exposed := map[string]bool{}
	for _, entry := range program.Entries {
		c := &typer{unit: u, site: site{fun: entry.Fun}}
		fun := c.callee(entry.Fun)
		if entry.Signature == nil {
			c.failf("its entry point has no signature")
		}
		c.carries("parameters", fun.Params, entry.Signature.Params)
		c.carries("results", fun.Results, entry.Signature.Results)
		exposed[entry.Fun] = true
	}
	for _, fun := range program.Funs {
		for _, callee := range needs[fun.Name].funs {
			if exposed[callee] {
				(&site{fun: fun.Name}).failf("it calls %q, which is an entry point", callee)
			}
		}
	}
}

// carries checks an entry function's parameters or results against its signature.
func (c *typer) carries(what string, params []ir.Param, fields []imp.Field) {
	for _, leaf := range appendLeaves(nil, fields) {
		at := leaf.Rank
		if at > 0 && c.stage == ir.Mem {
			at++
		}
		if at < 0 || at >= len(params) || params[at].Type.Elem != leaf.Elem || params[at].Type.Rank() != leaf.Rank {
			c.failf("its %s lack the signature's leaf of %d dimensions of %v, after its sizes", what, leaf.Rank, leaf.Elem)
		}
		array := &params[at]
		for _, size := range params[:leaf.Rank] {
			if !size.Type.Same(ir.Scalar(prim.I64)) {
				c.failf("%s stands where a size of %s belongs", nameOf(&size), nameOf(array))
			}
		}
		if array.Home != nil && !array.Home.Same(ir.RowMajor(params[at-1].Name, array.Type.Shape)) {
			c.failf("%s crosses an entry point, but is not row-major in the block before it", nameOf(array))
		}
		params = params[at+1:]
	}
	if len(params) > 0 {
		c.failf("it has %d more %s than its signature", len(params), what)
	}
}

func appendLeaves(leaves []*imp.ValueType, fields []imp.Field) []*imp.ValueType {
	for _, field := range fields {
		if field.Type.Kind == imp.Plain {
			leaves = append(leaves, field.Type)
		} else {
			leaves = appendLeaves(leaves, field.Type.Fields)
		}
	}
	return leaves
}

// nameOf writes a name as the text form does.
func nameOf(p *ir.Param) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(ir.Print(*p), "*"), ":")
	return name
}
