package pipeline

import (
	"slices"
	"sort"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/source"
)

// SafetyWarnings reports the checks under #[warn(safety_checks)] that simplification cannot
// remove from the front end's program, which may be nil. Only a program that has such checks
// pays for that. The sources are read again, to quote them.
func SafetyWarnings(program *ir.Program, read func(name string) ([]byte, error)) (warnings diag.List) {
	if program == nil || len(watchedChecks(program)) == 0 {
		return nil
	}
	simplified, err := Until("simplify", program, Options{})
	if err != nil {
		return nil // compiling the program will report it
	}
	files := map[string]*diag.File{}
	for _, at := range watchedChecks(simplified) {
		if files[at.File] == nil {
			saved, _ := read(at.File)
			text, _ := source.Text(string(saved))
			files[at.File] = diag.NewFile(at.File, text)
		}
		warnings.Add(diag.Warningf(spanAt(files[at.File], at), "this needs a safety check at run time")).
			Hintf("`#[unsafe]` removes the check")
	}
	return warnings.Sorted()
}

func watchedChecks(program *ir.Program) (places []source.Location) {
	walker := ir.Walker{OnStm: func(stm *ir.Stm) bool {
		if slices.Contains(stm.Attrs, "warn(safety_checks)") {
			places = append(places, stm.Pos.User())
		}
		return true
	}}
	walker.FunList(program.Funs)
	return places
}

func spanAt(file *diag.File, at source.Location) diag.Span {
	offset := sort.Search(len(file.Text), func(offset int) bool {
		line, column := file.LineColumn(int32(offset))
		return line > at.Line || line == at.Line && column > at.Column
	})
	// That is one byte too far, since an expression starts with an ASCII character.
	return diag.Span{File: file, Start: int32(max(offset-1, 0)), End: int32(offset)}
}
