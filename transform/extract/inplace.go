package extract

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/alias"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/regularity"
	"github.com/futhgo/futhgo/ir"
)

// A map kernel makes fresh results, so a thread that updates its row of an expanded array would
// copy the row first. Where a result takes the place of such a row, the kernel is a scatter instead:
//
//	as' = segScatter i < n into as, as current { a = current[i]; yield i, if c then a with [k] = x else a }
//
// A row that no result takes over dies in the kernel, so its copy costs no more than making it did.

// rowsInPlace returns, for each result of a kernel's body, the expanded array in which it can
// stay, if any. It also returns the arrays that the threads then own.
func (f *nestExtractor) rowsInPlace(n nest, body *ir.Body) (rows []ir.Atom, owned []ir.Name) {
	borrowed := slices.DeleteFunc(f.Borrowed(body), func(array ir.Name) bool {
		return !f.expansionBehind(n, array).IsVar() || regularity.IsSmall(f.b.Lookup(array).Type.Shape...)
	})
	if len(borrowed) == 0 {
		return nil, nil
	}
	code := f.Point(body, nil, borrowed...)
	// A thread that walks its row is faster on a copy, which a GPU interleaves. One copy is affordable.
	if !n.repeats && effects.Any(code, effects.Loops|effects.Spawns|effects.Calls) {
		return nil, nil
	}
	origins, free := f.originsIn(code, map[string][]int{}, true), ir.Free(code)
	rows = make([]ir.Atom, len(body.Results))
	for _, array := range borrowed {
		whole := f.expansionBehind(n, array)
		isAlias := func(other ir.Name) bool {
			return other != whole.Name && f.sharing.Class(other) == f.sharing.Class(whole.Name)
		}
		heir := slices.IndexFunc(body.Results, func(value ir.Atom) bool { return origins.Of(value.Name) == origins.Of(array) })
		if heir >= 0 && !slices.ContainsFunc(free, isAlias) {
			rows[heir], owned = whole, append(owned, array)
		}
	}
	return rows, owned
}

// originsIn follows arrays through the updates of thread code, also in its callees. For each
// result of a callee, taken remembers the parameter whose place it takes, or -1.
func (f *nestExtractor) originsIn(code *ir.Body, taken map[string][]int, throughReshapes bool) *alias.Origins {
	origins := alias.NewOrigins(func(call *ir.Call) []ir.Name {
		if _, known := taken[call.Fun]; !known && f.onDevice[call.Fun] != nil {
			callee := f.funs[call.Fun]
			inside := f.originsIn(callee.Body, taken, throughReshapes)
			taken[call.Fun] = nil
			for _, result := range callee.Body.Results {
				isOrigin := func(p ir.Param) bool { return p.Unique && p.Name == inside.Of(result.Name) }
				taken[call.Fun] = append(taken[call.Fun], slices.IndexFunc(callee.Params, isOrigin))
			}
		}
		args := make([]ir.Name, len(taken[call.Fun]))
		for i, param := range taken[call.Fun] {
			if param >= 0 {
				args[i] = call.Args[param].Name
			}
		}
		return args
	})
	origins.ThroughReshapes = throughReshapes
	origins.Add(code)
	return origins
}

// updateRows is segMap for a body some of whose results stay in these rows.
func (f *nestExtractor) updateRows(n nest, body *ir.Body, rows []ir.Atom, owned []ir.Name) []ir.Atom {
	b := f.b
	code := f.thread(n, body, owned...)
	kernel, results := &ir.SegScatter{Space: n.axes}, f.arraysFor(n, body.Results)
	current := map[ir.Name]ir.Atom{}
	var yields []ir.Atom
	for i, result := range results {
		f.demandRegular(result.Type.Shape...)
		n = f.checked(n, result.Type.Shape...)
		dest, target := b.Param(result.Hint, result.Type), ir.Target{Rank: n.depth()}
		var source ir.Exp = &ir.Scratch{}
		if whole := rows[i]; whole.IsVar() {
			source, target.Current = &ir.Reshape{Array: whole.Name}, []ir.Param{b.Param(result.Hint, result.Type)}
			current[whole.Name] = target.Current[0].Atom()
		}
		b.Emit(&ir.Stm{Certs: f.hostCerts(n), Exp: source, Results: []ir.Param{dest}, Pos: b.Pos})
		target.Dests = []ir.Name{dest.Name}
		kernel.Targets, yields = append(kernel.Targets, target), slices.Concat(yields, n.indices(), code.Results[i:i+1])
	}
	kernel.Body = b.Rebuild(&ir.Body{Stms: code.Stms, Results: yields}, func(stm *ir.Stm) {
		if read, ok := stm.Exp.(*ir.Index); ok && current[read.Array].IsVar() {
			defer b.Under(stm.Pos, stm.Certs)()
			b.Define(stm.Results, b.Reshape(b.Index(current[read.Array], read.Slice...), stm.Results[0].Type.Shape))
		} else {
			b.Emit(stm)
		}
	})
	return f.launch(n, kernel, results)
}
