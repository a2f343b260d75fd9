package check

import (
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// entryPoint checks that def can be called from outside, where nothing is inferred.
func (c *checker) entryPoint(visible *scope.Scope, dec *syntax.ValDec, def *typed.Def) typed.Entry {
	b := def.Binding
	if strings.Contains(b.Name, "'") {
		c.Warnf(b.Span, "the language does not allow an apostrophe in the name of an entry point").
			Hintf("rename it, so that other compilers accept it too")
	}
	if len(b.TypeParams) > 0 {
		scope.Fail(diag.Errorf(b.Span, "an entry point cannot be polymorphic, but `%s` has type `%s`", b.Name, typed.TypeString(b.Type)).
			Hintf("annotate its parameters with particular types"))
	}
	entry := ports(spellerIn(visible), dec, def)
	for _, port := range append(slices.Clip(entry.Inputs), entry.Output) {
		if subst.Liftedness(port.Type) == typed.FullyLifted {
			scope.Failf(b.Span, "an entry point cannot be higher-order, but `%s` takes or gives `%s`, which may hold a function", b.Name, typed.TypeString(port.Type))
		}
	}
	for _, size := range b.SizeParams {
		someInput := func(test func(typed.Type, *typed.Binding) bool) bool {
			return slices.ContainsFunc(entry.Inputs, func(input typed.Port) bool { return test(input.Type, size) })
		}
		if !someInput(subst.Mentions) {
			scope.Fail(diag.Errorf(b.Span, "an entry point cannot be size-polymorphic in its result, but no input decides `%s` in `%s`", size.Name, typed.TypeString(entry.Output.Type)).
				Hintf("pass the size as an ordinary parameter"))
		}
		if !someInput(subst.Witnesses) {
			scope.Fail(diag.Errorf(b.Span, "the size `%s` of this entry point cannot be read from an input, since it is not by itself the size of an array", size.Name).
				Hintf("pass the size as an ordinary parameter, or coerce the input inside"))
		}
	}
	return entry
}

func ports(spell speller, dec *syntax.ValDec, def *typed.Def) typed.Entry {
	entry := typed.Entry{Name: def.Binding.Name, Doc: dec.Doc, Heading: heading(dec, def), Def: def}
	t, written := def.Binding.Type, spell.typ(dec.Result)
	for f, ok := t.(*typed.Func); ok; f, ok = t.(*typed.Func) {
		port := typed.Port{Type: f.Param}
		if i := len(entry.Inputs); i < len(def.Params) {
			if name, ok := def.Params[i].(*typed.NamePattern); ok {
				port.Name = name.Binding.Name
			}
			port.Spelling = spell.pattern(dec.Params[i])
		} else {
			port.Spelling, written = written.Part(typed.ParamKey), written.Part(typed.ResultKey)
		}
		entry.Inputs, t = append(entry.Inputs, port), f.Result.Type
	}
	entry.Output = typed.Port{Type: t, Spelling: written}
	return entry
}
