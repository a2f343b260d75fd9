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
