package elab

import (
	"slices"

	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
)

// program is the state of one elaboration.
type program struct {
	// safe ignores #[unsafe] outside the prelude.
	safe bool
	// listsWrites makes each accumulator a list of the writes to it; see stream.
	listsWrites bool
	// alwaysCalled has the functions that are never evaluated in place.
	alwaysCalled map[*typed.Def]bool
	// typeNames gives the structure of each type that a signature names.
	typeNames      map[string]string
	out            *ir.Program
	globals        map[ir.Name]ir.Param
	naturalGlobals map[ir.Name]bool
	constants      map[*typed.Def]*constant
	evaluating     []*typed.Def // the constants under way
	instances      map[string]*instance
	named          map[string]int // functions so far, by their name in the source
	// For the limits: the expressions under way, the calls and closures so far, and the repeated operations.
	depth, calls, repeats int

	builtins  map[string]*builtin
	codes     map[*typed.Lambda]*code
	defs      map[*typed.Def]*code
	mentions  map[typed.Exp]*mentions
	sizeKeys  map[typed.Exp]string
	sizeForms map[string]int
	bindings  map[*typed.Binding]int
	sources   map[typed.Type]int
}

// Program elaborates what the entry points of p reach. It fails only at a limit.
func Program(p *typed.Program, safe bool) (*ir.Program, *diag.Diagnostic) {
	alwaysCalled, listsWrites := map[*typed.Def]bool{}, false
	out, problem := elaborate(p, safe, listsWrites, alwaysCalled)
	if listsWrites = out == nil && problem == nil; listsWrites {
		out, problem = elaborate(p, safe, listsWrites, alwaysCalled)
	}
	if len(alwaysCalled) > 0 {
		return elaborate(p, safe, listsWrites, alwaysCalled)
	}
	return out, problem
}

// elaborate returns nothing if the program needs listsWrites and does not have it. It adds to
// alwaysCalled the functions that it had better not have evaluated in place.
func elaborate(p *typed.Program, safe, listsWrites bool, alwaysCalled map[*typed.Def]bool) (out *ir.Program, problem *diag.Diagnostic) {
	defer func() {
		switch r := recover().(type) {
		case nil, writeOutOfReach:
		case *diag.Diagnostic:
			out, problem = nil, r
		default:
			panic(r)
		}
	}()
	state := &program{
		named:          map[string]int{},
		safe:           safe,
		listsWrites:    listsWrites,
		alwaysCalled:   alwaysCalled,
		out:            &ir.Program{Stage: ir.SOACs, Doc: p.Doc},
		globals:        map[ir.Name]ir.Param{},
		naturalGlobals: map[ir.Name]bool{},
		constants:      map[*typed.Def]*constant{},
		instances:      map[string]*instance{},
		codes:          map[*typed.Lambda]*code{},
		defs:           map[*typed.Def]*code{},
		mentions:       map[typed.Exp]*mentions{},
		sizeKeys:       map[typed.Exp]string{},
		sizeForms:      map[string]int{},
		bindings:       map[*typed.Binding]int{},
		sources:        map[typed.Type]int{},
	}
	var names []string
	for _, entry := range p.Entries {
		names = append(names, state.funName(entry.Name))
	}
	for i, entry := range p.Entries {
		state.entry(entry, names[i])
	}
	state.separate()
	for def, code := range state.defs {
		if code.isCommon && !inPrelude(def.Span) && !slices.Contains(code.attrs, "noinline") {
			alwaysCalled[def] = true
		}
	}
	return state.out, nil
}

// blamed is the innermost expression under way in the user's own code.
func (f *function) blamed() diag.Span {
	at := f.at
	for site := f.caller; site != nil && inPrelude(at); site = site.caller {
		at = site.at
	}
	return at
}

func inPrelude(at diag.Span) bool {
	return at.File == nil || strings.HasPrefix(at.File.Name, "/prelude/")
}

// funName makes a name that is unique, and an identifier in every backend. Users store it
// as a part of tuning parameters, so it counts only the functions of one source name.
func (p *program) funName(source string) string {
	name := strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, source), "_")
	if name == "" || name[0] <= '9' {
		name = "op" + name
	}
	p.named[name]++
	return name + "_" + strconv.Itoa(p.named[name])
}
