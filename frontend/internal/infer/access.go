package infer

import (
	"slices"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

func (in *inferrer) project(span diag.Span, record typed.Exp, field syntax.Ident) typed.Exp {
	return &typed.Project{Node: at(span, in.fieldType(typeOf(record), field)), Record: record, Field: field.Name}
}

func (in *inferrer) fieldType(t typed.Type, field syntax.Ident) typed.Type {
	var names []string
	t, unsolved := in.head(t)
	if record, ok := t.(*typed.Record); ok {
		if i := record.Index(field.Name); i >= 0 {
			return record.Fields[i].Type
		}
		for _, f := range record.Fields {
			names = append(names, f.Name)
		}
	} else if unsolved != nil {
		result, wanted := in.fresh(field.Span), in.newVariable(field.Span)
		wanted.fields = []typed.Field{{Name: field.Name, Type: result}}
		if in.unify(t, &wanted.named) == nil {
			return result
		}
	}
	scope.Fail(scope.Suggest(diag.Errorf(field.Span, "`%s` has no field `%s`", in.show(t), field.Name), field.Name, slices.Values(names)))
	return nil
}

func (in *inferrer) index(span diag.Span, array typed.Exp, dims []syntax.DimIndex) typed.Exp {
	subscripts, result := in.subscripts(span, typeOf(array), dims)
	return &typed.Index{Node: at(span, result), Array: array, Subscripts: subscripts}
}

// subscripts checks the indexing of a value of type t, and returns the type of the part that it selects.
func (in *inferrer) subscripts(span diag.Span, t typed.Type, dims []syntax.DimIndex) ([]typed.Subscript, typed.Type) {
	result := t
	for range dims {
		outer, _ := in.head(result)
		if array, ok := outer.(*typed.Array); ok {
			result = array.Elem
			continue
		}
		elem := in.newVariable(span)
		elem.limit, result = arrayElement, &elem.named
		if in.unify(outer, arrayOf(result)) != nil {
			scope.Failf(span, "a value of type `%s` cannot be indexed in %s", in.show(t), count(len(dims), "dimension"))
		}
	}
	subscripts := make([]typed.Subscript, len(dims))
	for i, dim := range dims {
		if dim.Fix != nil {
			subscripts[i].Index = in.typedAs(dim.Fix, in.freshPrim(dim.Fix.Pos(), signed), "this index")
			continue
		}
		subscripts[i] = typed.Subscript{
			Start:  in.typedAs(dim.Start, typed.I64, "the start of this slice"),
			End:    in.typedAs(dim.End, typed.I64, "the end of this slice"),
			Stride: in.typedAs(dim.Stride, typed.I64, "the stride of this slice"),
		}
		result = arrayOf(result)
	}
	return subscripts, result
}

func (in *inferrer) update(e *syntax.Update) typed.Exp {
	update := &typed.Update{Target: in.exp(e.X)}
	update.Node = at(e.Span, typeOf(update.Target))
	part := update.Type
	for _, step := range e.Path {
		var converted typed.Step
		if step.IsIndex {
			converted.Subscripts, part = in.subscripts(step.Span, part, step.Dims)
		} else {
			converted.Field, part = step.Field.Name, in.fieldType(part, step.Field)
		}
		update.Path = append(update.Path, converted)
	}
	update.Value = in.typedAs(e.Value, part, "the new value")
	return update
}
