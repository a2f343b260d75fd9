package legalise

import (
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// machine turns code, and the functions that it shares, into one loop over states. No function is
// recursive, so each has one set of variables, among them the state to go on with after it:
//
//	y = g(x); z = g(y)
//
//	state = 0
//	loop {
//	  state 0: arg = x; after = 2; state = 1
//	  state 1: result = the body of g; state = after
//	  state 2: y = result; arg = y; after = 3; state = 1
//	  state 3: z = result; state = -1
//	  if state < 0 { break }
//	}
//
// A balanced tree of branches picks the state's code.
type machine struct {
	*function
	// pauses says whether a statement is or holds a shared call.
	pauses func(imp.Stmt) bool
	state  Value
	// code has that of each state, and open is the state whose code is being written.
	code [][]imp.Stmt
	open int
	// leavesEarly is set once the open state's code has a break, and breaksOut once there
	// is one out of the loop around the machine.
	leavesEarly, breaksOut bool
	instances              map[string]*instance
	unwritten              []*instance
	// firstBlocks describes the private blocks that a function was first given.
	firstBlocks map[string]string
}

// These states end the machine's loop. The second also ends the loop around it.
const (
	finished = -1
	brokeOut = -2
)

// instance is a shared function with its variables.
type instance struct {
	entry           int
	after           Value
	params, results []Value
	body            []imp.Stmt
}

// stateMachine returns statements that do what a region does. Mentions are those of the whole function.
func (f *function) stateMachine(region []imp.Stmt, pauses func(imp.Stmt) bool, mentions imp.Mentions) []imp.Stmt {
	return f.Collect(func() {
		m := &machine{function: f, pauses: pauses, state: f.Var("state", build.Int32(0)), instances: map[string]*instance{}}
		m.firstBlocks = map[string]string{}
		m.Collect(func() {
			m.open = m.newState()
			m.write(m.withFewVariables(region, mentions, pauses), brokeOut)
			m.end(number(finished))
			for len(m.unwritten) > 0 {
				next := m.unwritten[0]
				m.open, m.unwritten = next.entry, m.unwritten[1:]
				m.write(next.body, finished)
				m.end(next.after)
			}
		})
		m.Loop(func() {
			m.dispatch(0, len(m.code))
			m.BreakIf(m.state.Negative())
		})
		if m.breaksOut {
			m.BreakIf(m.state.Eq(number(brokeOut)))
		}
	})
}

func number(state int) Value { return build.Int32(int64(state)) }

func (m *machine) dispatch(from, to int) {
	if to-from == 1 {
		m.Emit(m.code[from]...)
		return
	}
	middle := (from + to) / 2
	m.IfElse(m.state.Lt(number(middle)), func() { m.dispatch(from, middle) }, func() { m.dispatch(middle, to) })
}

func (m *machine) newState() int {
	m.code = append(m.code, nil)
	return len(m.code) - 1
}

// end closes the open state's code, with the state that follows it.
func (m *machine) end(next Value) {
	m.Set(m.state, next)
	if m.leavesEarly {
		m.Stmts = []imp.Stmt{&imp.Loop{Body: append(m.Stmts, &imp.Break{})}}
	}
	m.code[m.open], m.Stmts, m.leavesEarly = m.Stmts, nil, false
}

// endAndOpen is end, after which the code of another state is written.
func (m *machine) endAndOpen(next Value, open int) {
	m.end(next)
	m.open = open
}

// write adds statements to the states. A break among them leads to the state exit.
func (m *machine) write(body []imp.Stmt, exit int) {
	for _, stmt := range body {
		if !m.pauses(stmt) {
			m.Emit(m.breakingTo(exit, []imp.Stmt{stmt})...)
			continue
		}
		switch s := stmt.(type) { // partial
		case *imp.Call:
			m.call(s)
		case *imp.If:
			then, otherwise, join := m.newState(), m.newState(), m.newState()
			m.endAndOpen(m.ValueOf(s.Cond).Select(number(then), number(otherwise)), then)
			m.write(s.Then, exit)
			m.endAndOpen(number(join), otherwise)
			m.write(s.Else, exit)
			m.endAndOpen(number(join), join)
		case *imp.For:
			counter := m.ValueOf(imp.Var(s.Var))
			m.Set(counter, m.ValueOf(s.From))
			m.repeat(m.Collect(func() {
				m.BreakIf(counter.Ge(m.ValueOf(s.To)))
				m.Emit(s.Body...)
				m.Set(counter, counter.Add(m.ValueOf(s.Step)))
			}))
		case *imp.Loop:
			m.repeat(s.Body)
		}
	}
}

func (m *machine) repeat(body []imp.Stmt) {
	head, exit := m.newState(), m.newState()
	m.endAndOpen(number(head), head)
	if last := len(body) - 1; imp.Is[*imp.Break](body[last]) {
		m.write(body[:last], exit)
		m.endAndOpen(number(exit), exit)
		return
	}
	m.write(body, exit)
	m.endAndOpen(number(head), exit)
}

// breakingTo returns statements whose breaks leave the open state's code, for the state exit.
func (m *machine) breakingTo(exit int, body []imp.Stmt) []imp.Stmt {
	return m.beforeBreaks(body, func() {
		m.Set(m.state, number(exit))
		m.leavesEarly, m.breaksOut = true, m.breaksOut || exit == brokeOut
	})
}

// beforeBreaks returns statements with more before each break out of the loop around them.
func (f *function) beforeBreaks(body []imp.Stmt, write func()) []imp.Stmt {
	return f.Collect(func() {
		for _, stmt := range body {
			switch stmt.(type) { // partial
			case *imp.Break:
				write()
			case *imp.If:
				stmt = imp.MapBodies(stmt, func(arm []imp.Stmt) []imp.Stmt { return f.beforeBreaks(arm, write) })
			}
			f.Emit(stmt)
		}
	})
}

func (m *machine) call(s *imp.Call) {
	args := list.Map(s.Args, m.ValueOf)
	callee, after := m.instanceFor(m.byName[s.Fun], args), m.newState()
	isFirstBlock := func(i int) bool { return isPrivateBlock(args[i]) && firstSame(args, i) == i }
	for i, arg := range args {
		if isFirstBlock(i) {
			m.copyBlock(callee.params[i], arg)
		} else if !isPrivateBlock(arg) {
			m.Set(callee.params[i], arg)
		}
	}
	m.Set(callee.after, number(after))
	m.endAndOpen(number(callee.entry), after)
	for i, arg := range args {
		if isFirstBlock(i) {
			m.copyBlock(arg, callee.params[i])
		}
	}
	for i, result := range s.Results {
		m.Set(m.ValueOf(imp.Var(result)), callee.results[i])
	}
}

func isPrivateBlock(v Value) bool { return v.Space == imp.Private }

// firstSame returns the position of the first argument that is the same as another.
func firstSame(args []Value, i int) int {
	return slices.IndexFunc(args, func(arg Value) bool { return imp.Equal(arg.Expr, args[i].Expr) })
}

// mostUnrolled is the most elements that are copied without a loop, so that they can stay in registers.
const mostUnrolled = 16

func (m *machine) copyBlock(to, from Value) {
	if to.Name() == from.Name() {
		return
	}
	count := m.ValueOf(m.Decl(from.Name()).Count).To(prim.I32)
	element := func(i Value) { m.Store(to.At(i), from.At(i).Value()) }
	if count.Exceeds(mostUnrolled).Is(1) {
		m.Repeat("i", count, element)
		return
	}
	for i := number(0); i.Lt(count).Is(1); i = i.Plus(1) {
		element(i)
	}
}

// instanceFor gives a function variables in the kernel. No variable can point to a private block.
// So a function's first instance works on the blocks of its first call, and any other blocks are
// copied into and out of those of a second. Calls that pass one block twice have their own.
func (m *machine) instanceFor(callee *function, args []Value) *instance {
	key, blocks := callee.name, callee.name
	for i, arg := range args {
		if isPrivateBlock(arg) {
			key, blocks = fmt.Sprint(key, " ", firstSame(args, i)), fmt.Sprint(blocks, " ", arg.Name())
		}
	}
	if m.firstBlocks[key] == "" {
		m.firstBlocks[key] = blocks
	}
	copies := m.firstBlocks[key] != blocks
	if copies {
		key += " copied"
	}
	if known := m.instances[key]; known != nil {
		return known
	}
	fun, names := callee.Fun(callee.name), map[imp.Name]imp.Name{}
	for i, param := range fun.Params {
		switch first := firstSame(args, i); {
		case !isPrivateBlock(args[i]):
		case !copies:
			names[param.Name] = args[i].Name()
		case first < i:
			names[param.Name] = names[fun.Params[first].Name]
		default:
			names[param.Name] = m.DeclareAs(param).Name()
		}
	}
	for _, decl := range callee.Decls {
		if names[decl.Name] == 0 {
			names[decl.Name] = m.DeclareAs(decl).Name()
		}
	}
	inKernel := func(decl imp.Decl) Value { return m.ValueOf(imp.Var(names[decl.Name])) }
	made := &instance{
		entry: m.newState(), after: m.Declare("after", m.state.Type, imp.NoSpace),
		params: list.Map(fun.Params, inKernel), results: list.Map(fun.Results, inKernel),
		body: renamed(callee.withFewVariables(callee.Stmts, callee.mentions(), m.pauses), names),
	}
	m.instances[key], m.unwritten = made, append(m.unwritten, made)
	return made
}

// withFewVariables lets values that pass from one state to another share a variable, if they are
// not needed at the same time. A driver must take every such variable to be live in all states.
func (f *function) withFewVariables(body []imp.Stmt, mentions imp.Mentions, pauses func(imp.Stmt) bool) []imp.Stmt {
	names := map[imp.Name]imp.Name{}
	var holders []*usage // the latest value in each variable
	for _, u := range surveyOf(body, pauses).all {
		if u.first == u.last || !u.isTemporary(mentions) {
			continue
		}
		decl := f.Decl(u.name)
		free := slices.IndexFunc(holders, func(holder *usage) bool {
			return holder.last < u.first && f.Decl(holder.name).Type == decl.Type && f.Decl(holder.name).Space == decl.Space
		})
		if free < 0 {
			names[u.name], holders = u.name, append(holders, u)
		} else {
			names[u.name], holders[free] = names[holders[free].name], u
		}
	}
	return renamed(body, names)
}
