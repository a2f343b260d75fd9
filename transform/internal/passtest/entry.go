package passtest

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

const entryName = "passtest_entry"

// withEntry adds an entry point that calls main, which can then have any
// signature. It has a leaf for each parameter and result of main.
func withEntry(prog *ir.Program, main *ir.Fun) *ir.Program {
	b := ir.NewBuilder(prog.Globals())
	entry, signature := &ir.Fun{Name: entryName}, &imp.Signature{Name: "main"}
	addLeaf := func(params *[]ir.Param, fields *[]imp.Field, like ir.Param) ir.Atom {
		t := ir.Scalar(like.Type.Elem)
		for range like.Type.Shape {
			size := b.Param("", ir.Scalar(prim.I64))
			*params, t.Shape = append(*params, size), append(t.Shape, size.Atom())
		}
		leaf := b.Param("", t)
		leaf.Unique = like.Unique
		*params = append(*params, leaf)
		*fields = append(*fields, imp.Field{Type: &imp.ValueType{Elem: t.Elem, Rank: t.Rank()}})
		return leaf.Atom()
	}
	entry.Body = b.Body(func() (yielded []ir.Atom) {
		subst := map[ir.Name]ir.Atom{}
		var args []ir.Atom
		for _, param := range main.Params {
			arg := b.Reshape(addLeaf(&entry.Params, &signature.Params, param), ir.Substitute(param.Type, subst).Shape)
			subst[param.Name], args = arg, append(args, arg)
		}
		results := slices.Clone(ir.Renamer(b.Fresh, subst).ParamList(main.Results))
		for i := range results {
			results[i].Unique, results[i].Hint = false, ""
			addLeaf(&entry.Results, &signature.Results, results[i])
			yielded = append(append(yielded, results[i].Type.Shape...), results[i].Atom())
		}
		b.Emit(&ir.Stm{Exp: &ir.Call{Fun: main.Name, Args: args}, Results: results, Attrs: []string{"noinline"}})
		return yielded
	})
	entry.Names = b.Names()
	result := *prog
	result.Funs = append(slices.Clip(prog.Funs), entry)
	result.Entries = []*ir.Entry{{Fun: entryName, Signature: signature}}
	return &result
}
