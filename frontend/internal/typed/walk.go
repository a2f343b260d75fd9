package typed

import "github.com/futhgo/futhgo/frontend/diag"

// EachChild calls visit on the direct subexpressions of e, in the order of
// evaluation. It enters the bodies of lambdas and local functions, but not the
// sizes in types.
func EachChild(e Exp, visit func(Exp)) {
	each := func(children ...Exp) {
		for _, child := range children {
			if child != nil {
				visit(child)
			}
		}
	}
	subscripts := func(list []Subscript) {
		for _, s := range list {
			each(s.Index, s.Start, s.End, s.Stride)
		}
	}
	switch e := e.(type) {
	case *Var, *AnySize, *IntLit, *FloatLit, *BoolLit, *StringLit, *Hole:
	case *RecordLit:
		for _, field := range e.Fields {
			visit(field.Value)
		}
	case *ArrayLit:
		each(e.Elems...)
	case *Construct:
		each(e.Payload...)
	case *Range:
		each(e.Start, e.Second, e.End)
	case *Project:
		visit(e.Record)
	case *Index:
		visit(e.Array)
		subscripts(e.Subscripts)
	case *Update:
		visit(e.Target)
		for _, step := range e.Path {
			subscripts(step.Subscripts)
		}
		visit(e.Value)
	case *Negate:
		visit(e.Operand)
	case *Not:
		visit(e.Operand)
	case *Apply:
		for i := range e.Args {
			if !e.Infix {
				i = len(e.Args) - 1 - i
			}
			visit(e.Args[i].Value)
		}
		visit(e.Fun)
	case *Lambda:
		visit(e.Body)
	case *Let:
		each(e.Value, e.Body)
	case *LetFunc:
		each(e.Def.Body, e.Body)
	case *If:
		each(e.Cond, e.Then, e.Else)
	case *Match:
		visit(e.Value)
		for _, arm := range e.Arms {
			visit(arm.Body)
		}
	case *Loop:
		visit(e.Init)
		switch form := e.Form.(type) {
		case *For:
			visit(form.Bound)
		case *ForIn:
			visit(form.Array)
		case *While:
			visit(form.Cond)
		}
		visit(e.Body)
	case *Ascribe:
		visit(e.Value)
	case *Coerce:
		visit(e.Value)
	case *Assert:
		each(e.Cond, e.Value)
	case *Attributed:
		visit(e.Value)
	}
}

// EachSize calls visit on every size in t, under function arrows too.
func EachSize(t Type, visit func(Exp)) {
	switch t := t.(type) {
	case Prim:
	case *Array:
		visit(t.Size)
		EachSize(t.Elem, visit)
	case *Record:
		for _, field := range t.Fields {
			EachSize(field.Type, visit)
		}
	case *Sum:
		for _, c := range t.Cases {
			for _, part := range c.Payload {
				EachSize(part, visit)
			}
		}
	case *Func:
		EachSize(t.Param, visit)
		EachSize(t.Result.Type, visit)
	case *Named:
		for _, arg := range t.Args {
			if arg.Size != nil {
				visit(arg.Size)
			} else {
				EachSize(arg.Type, visit)
			}
		}
	}
}

// ResultSpan is the part of body that gives its value, where an error about that belongs.
func ResultSpan(body Exp) diag.Span {
	for {
		switch e := body.(type) { // partial
		case *Let:
			body = e.Body
		case *LetFunc:
			body = e.Body
		default:
			return body.Info().Span
		}
	}
}
