package imp

// Writer gathers statements into nested lists. The zero Writer is empty.
type Writer struct {
	// Stmts is the innermost list that is still open.
	Stmts []Stmt
}

// Emit appends statements.
func (w *Writer) Emit(stmts ...Stmt) { w.Stmts = append(w.Stmts, stmts...) }

// Collect returns the statements that write emits, and does not append them.
func (w *Writer) Collect(write func()) []Stmt {
	outer := w.Stmts
	w.Stmts = nil
	write()
	inner := w.Stmts
	w.Stmts = outer
	return inner
}

// MapBodies returns a branch or loop with each of its lists of statements rewritten, and any other
// statement as it is. Unlike a Mapper, it lets one statement become several.
func MapBodies(stmt Stmt, rewrite func([]Stmt) []Stmt) Stmt {
	switch s := stmt.(type) {
	case *If:
		return &If{Cond: s.Cond, Then: rewrite(s.Then), Else: rewrite(s.Else)}
	case *For:
		loop := *s
		loop.Body = rewrite(s.Body)
		return &loop
	case *Loop:
		return &Loop{Body: rewrite(s.Body)}
	case *Assign, *Store, *Break, *Return, *Call, *Barrier, *Fence, *Atomic, *Shuffle, *Alloc, *Release, *FailureBlock, *Launch, *Copy,
		*Upload, *Raise, *Trace, *Mark, *Pack:
	}
	return stmt
}

// ContainsStmt reports whether one of the statements, or one inside them, passes a test.
func ContainsStmt(body []Stmt, test func(Stmt) bool) (found bool) {
	w := Walker{
		OnStmt: func(s Stmt) bool { found = found || test(s); return !found },
		OnExpr: func(Expr) bool { return false },
	}
	w.StmtList(body)
	return found
}

// Is reports whether a statement is of a kind.
func Is[S Stmt](stmt Stmt) bool {
	_, is := stmt.(S)
	return is
}
