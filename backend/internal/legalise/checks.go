package legalise

import (
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
)

// Each check is a branch out of a loop, and Mesa takes quadratic time on a long series of those.
// There a few checks at a time share one branch. What lies between them runs on, and does no harm:
//
//	if !ok { status = 1; break }; x = xs[i]; ys[j] = x
//	    status = !ok ? 1 : status;  x = xs[ok ? i : 0];  if ok { ys[j] = x };  ...;  if !ok { break }
const (
	// mostUnbatched is the length of a series that is left as it is.
	mostUnbatched  = 100
	checksPerBatch = 16
)

// batcher rewrites one list of statements.
type batcher struct {
	*function
	temporary func(imp.Name) bool
	// going holds unless one of the pending checks has failed.
	going   Value
	pending int
	// exists has the device blocks that have been read, and so have a first element.
	exists map[imp.Name]bool
}

// batchChecks rewrites the long series of checks in the function's body.
func (f *function) batchChecks() {
	var mentions imp.Mentions
	var rewrite func([]imp.Stmt) []imp.Stmt
	rewrite = func(body []imp.Stmt) []imp.Stmt {
		var temporary func(imp.Name) bool
		if len(list.Filter(body, isCheck)) > mostUnbatched {
			usages := surveyOf(body, never).byName
			temporary = func(name imp.Name) bool { return usages[name].isTemporary(mentions) }
		}
		return f.Collect(func() {
			b := batcher{function: f, temporary: temporary, going: build.Bool(true), exists: map[imp.Name]bool{}}
			for _, stmt := range body {
				if stmt = imp.MapBodies(stmt, rewrite); temporary == nil {
					f.Emit(stmt)
				} else {
					b.add(stmt)
				}
			}
			b.flush()
		})
	}
	if f.ownWeight(f.Stmts...) > mostUnbatched*branchWeight {
		mentions = f.mentions()
		f.Stmts = rewrite(f.Stmts)
	}
}

// isCheck reports whether a statement only sets some variables and breaks, under a condition.
func isCheck(stmt imp.Stmt) bool {
	s, ok := stmt.(*imp.If)
	if !ok || len(s.Else) > 0 || len(s.Then) == 0 || !imp.Is[*imp.Break](s.Then[len(s.Then)-1]) {
		return false
	}
	return !slices.ContainsFunc(s.Then[:len(s.Then)-1], func(inner imp.Stmt) bool {
		return !imp.Is[*imp.Assign](inner) || len(blocksRead(inner)) > 0
	})
}

func blocksRead(n imp.Node) (blocks []imp.Name) {
	w := imp.Walker{OnLoad: func(e *imp.Load) bool { blocks = append(blocks, e.From.Block); return true }}
	w.Node(n)
	return blocks
}

// flush acts on the pending checks.
func (b *batcher) flush() {
	b.BreakIf(b.going.Not())
	b.going, b.pending = build.Bool(true), 0
}

func (b *batcher) add(stmt imp.Stmt) {
	switch s := stmt.(type) { // partial
	case *imp.Assign:
		if b.Decl(s.Var).Space == imp.NoSpace && b.temporary(s.Var) {
			b.Emit(&imp.Assign{Var: s.Var, Value: b.harmless(s.Value).Expr})
			return
		}
	case *imp.Store:
		b.when(b.going, []imp.Stmt{s})
		return
	case *imp.If:
		if isCheck(s) && !slices.ContainsFunc(s.Then, b.assignsBlock) {
			b.check(s)
			return
		}
	}
	b.flush()
	b.Emit(stmt)
	// The statement may point a variable at another block.
	clear(b.exists)
}

func (b *batcher) assignsBlock(stmt imp.Stmt) bool {
	s, ok := stmt.(*imp.Assign)
	return ok && b.Decl(s.Var).Space != imp.NoSpace
}

func (b *batcher) check(s *imp.If) {
	cond := b.Var("", b.harmless(s.Cond))
	fails := b.Let("fails", b.going.And(cond))
	for _, stmt := range s.Then[:len(s.Then)-1] {
		set := stmt.(*imp.Assign)
		variable := b.ValueOf(imp.Var(set.Var))
		b.Set(variable, fails.Select(b.ValueOf(set.Value), variable))
	}
	if b.going, b.pending = b.Let("going", b.going.And(cond.Not())), b.pending+1; b.pending == checksPerBatch {
		b.flush()
	}
}

// harmless returns an expression that reads only first elements once a check has failed.
func (b *batcher) harmless(e imp.Expr) Value {
	for _, block := range blocksRead(e) {
		if block != Arena && b.Decl(block).Space == imp.Device && !b.exists[block] {
			b.flush()
			b.exists[block] = true
		}
	}
	var m imp.Mapper
	m.OnLoad = func(e *imp.Load) *imp.Load {
		from := m.InLoad(e).From
		if index := b.ValueOf(from.Index); !b.isWithinPrivate(from) {
			from.Index = b.going.Select(index, build.Zero(index.Type)).Expr
		}
		return &imp.Load{From: from}
	}
	return b.ValueOf(m.Expr(e))
}

// isWithinPrivate reports whether an element is a constant one of a private block, which can be a register.
func (f *function) isWithinPrivate(at imp.Address) bool {
	return f.isPrivate(at.Block) && f.ValueOf(at.Index).To(prim.I64).Below(f.ValueOf(f.Decl(at.Block).Count)).Is(1)
}
