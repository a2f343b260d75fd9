package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
)

// usage is what some statements do with a variable.
type usage struct {
	name     imp.Name
	mentions int
	assigned bool
	// exposed is set if they may read a value that it had before them.
	exposed bool
	// first and last are the times between which it may hold a value that is needed.
	first, last int
	// defined is set where it has certainly been assigned.
	defined bool
}

// survey finds the usage of variables. Time passes only around the statements that pauses picks.
type survey struct {
	pauses func(imp.Stmt) bool
	now    int
	byName map[imp.Name]*usage
	// all is in the order of first mention.
	all []*usage
	// mentioned has an entry for each mention, and definitions one for each variable that is defined.
	mentioned, definitions []*usage
	reads                  imp.Walker
}

func surveyOf(body []imp.Stmt, pauses func(imp.Stmt) bool) *survey {
	s := &survey{pauses: pauses, byName: map[imp.Name]*usage{}}
	s.reads.OnUse = func(name imp.Name) {
		if name != Arena {
			u := s.mention(name)
			u.exposed = u.exposed || !u.defined
		}
	}
	s.stmts(body)
	return s
}

func never(imp.Stmt) bool { return false }

// mentions counts those of each variable, with one for being in the signature.
func (f *function) mentions() imp.Mentions {
	signature := f.Fun("")
	return imp.MentionsIn(f.Stmts, slices.Concat(signature.Params, signature.Results)...)
}

// isTemporary reports whether no value in a variable enters or leaves the statements, given all
// the mentions in their function. A block that is not a pointer is never assigned, so it is exposed.
func (u *usage) isTemporary(mentions imp.Mentions) bool {
	return !u.exposed && u.mentions >= mentions[u.name]
}

func (s *survey) mention(name imp.Name) *usage {
	u := s.byName[name]
	if u == nil {
		u = &usage{name: name, first: s.now}
		s.byName[name], s.all = u, append(s.all, u)
	}
	u.mentions++
	u.last, s.mentioned = s.now, append(s.mentioned, u)
	return u
}

func (s *survey) assign(names ...imp.Name) {
	for _, name := range names {
		if name != 0 {
			u := s.mention(name)
			u.assigned = true
			s.define(u)
		}
	}
}

func (s *survey) define(variables ...*usage) {
	for _, u := range variables {
		if !u.defined {
			u.defined, s.definitions = true, append(s.definitions, u)
		}
	}
}

func (s *survey) pause(at imp.Stmt) {
	if s.pauses(at) {
		s.now++
	}
}

func (s *survey) stmts(body []imp.Stmt) {
	for _, stmt := range body {
		switch st := stmt.(type) { // partial
		case *imp.Assign:
			s.reads.Expr(st.Value)
			s.assign(st.Var)
		case *imp.Call:
			s.reads.ExprList(st.Args)
			s.pause(st)
			s.assign(st.Results...)
		case *imp.Atomic:
			s.reads.Stmt(&imp.Atomic{At: st.At, Value: st.Value, Expected: st.Expected})
			s.assign(st.Old)
		case *imp.Shuffle:
			s.reads.ExprList([]imp.Expr{st.Value, st.From})
			s.assign(st.Var)
		case *imp.If:
			s.branch(st)
		case *imp.For:
			s.reads.Expr(st.From)
			s.assign(st.Var)
			counter := s.byName[st.Var]
			s.loop(st, func() {
				s.mentioned = append(s.mentioned, counter)
				s.reads.ExprList([]imp.Expr{st.To, st.Step})
				s.stmts(st.Body)
			})
		case *imp.Loop:
			s.loop(st, func() { s.stmts(st.Body) })
		default:
			s.reads.Stmt(stmt)
		}
	}
}

// maybe visits a part of a statement that may not run, and returns what it would define.
func (s *survey) maybe(owner imp.Stmt, visit func()) []*usage {
	mark := len(s.definitions)
	s.pause(owner)
	visit()
	s.pause(owner)
	defined := slices.Clone(s.definitions[mark:])
	for _, u := range defined {
		u.defined = false
	}
	s.definitions = s.definitions[:mark]
	return defined
}

func (s *survey) branch(st *imp.If) {
	s.reads.Expr(st.Cond)
	byThen := map[*usage]bool{}
	for _, u := range s.maybe(st, func() { s.stmts(st.Then) }) {
		byThen[u] = true
	}
	for _, u := range s.maybe(st, func() { s.stmts(st.Else) }) {
		if byThen[u] {
			s.define(u)
		}
	}
}

// loop keeps what comes into a loop until its end, since the next trip may need it.
func (s *survey) loop(st imp.Stmt, visit func()) {
	start, mark := s.now, len(s.mentioned)
	s.maybe(st, visit)
	for _, u := range s.mentioned[mark:] {
		if u.first <= start {
			u.last = s.now
		}
	}
}

// renamed returns statements with other names for some variables.
func renamed(body []imp.Stmt, names map[imp.Name]imp.Name) []imp.Stmt {
	m := imp.Mapper{OnUse: func(name imp.Name) imp.Name {
		if other, ok := names[name]; ok {
			return other
		}
		return name
	}}
	return m.StmtList(body)
}
