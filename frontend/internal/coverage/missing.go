package coverage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// maxExamples ends the search, as a match may miss exponentially many values.
const maxExamples = 5

// A row has a pattern for each column. A nil pattern matches everything.
type row []typed.Pattern

// An example has the text of a value for each column.
type example []string

// A form is one way to make a value of some type.
type form struct {
	name  string // "#some" or "true"; "" for a record
	parts []typed.Type
}

// formsOf returns nil for a type that patterns cannot exhaust.
func formsOf(t typed.Type) []form {
	var forms []form
	switch t := t.(type) {
	case *typed.Sum:
		for _, c := range t.Cases {
			forms = append(forms, form{"#" + c.Name, c.Payload})
		}
	case *typed.Record:
		forms = []form{{}}
		for _, field := range t.Fields {
			forms[0].parts = append(forms[0].parts, field.Type)
		}
	case typed.Prim:
		if t == typed.Bool {
			forms = []form{{name: "false"}, {name: "true"}}
		}
	case *typed.Array, *typed.Func, *typed.Named:
	}
	return forms
}

// takeApart returns the name of the form that p tests for, if it tests at all.
func takeApart(p typed.Pattern) (name string, parts []typed.Pattern, tests bool) {
	switch p := p.(type) {
	case *typed.ConstructPattern:
		return "#" + p.Name, p.Payload, true
	case *typed.RecordPattern:
		return "", p.Fields, true
	case *typed.LiteralPattern:
		if truth, ok := p.Value.(*typed.BoolLit); ok {
			return strconv.FormatBool(truth.Value), nil, true
		}
		return "number", nil, true
	case *typed.NamePattern, *typed.Wildcard:
	}
	return "", nil, false
}

// matchesAll reports whether p only names and takes records apart.
func matchesAll(p typed.Pattern) bool {
	name, parts, _ := takeApart(p)
	return name == "" && allMatchAll(parts)
}

func allMatchAll(r row) bool {
	return !slices.ContainsFunc(r, func(p typed.Pattern) bool { return !matchesAll(p) })
}

// missing returns some values of the column types that match no row. It gives up after
// many steps, since the question is as hard as satisfiability.
func (c *checker) missing(rows []row, columns []typed.Type) []example {
	if c.steps += (len(rows) + 1) * len(columns); c.steps > limits.MatchSteps {
		return nil
	}
	if len(rows) == 0 {
		return []example{wildcards(len(columns))}
	}
	if slices.ContainsFunc(rows, allMatchAll) {
		return nil
	}
	tested := map[string]bool{}
	var untested []row
	for _, r := range rows {
		if name, _, tests := takeApart(r[0]); tests {
			tested[name] = true
		} else {
			untested = append(untested, r[1:])
		}
	}
	var examples []example
	forms := formsOf(columns[0])
	if len(tested) < len(forms) || forms == nil {
		// Some value escapes every test, and any row that matches it matches the others too.
		for _, rest := range c.missing(untested, columns[1:]) {
			for _, first := range untestedValues(columns[0], forms, tested) {
				examples = append(examples, slices.Concat(example{first}, rest))
			}
		}
		return examples[:min(len(examples), maxExamples)]
	}
	for _, f := range forms {
		for _, e := range c.missing(specialise(rows, f), slices.Concat(f.parts, columns[1:])) {
			examples = append(examples, slices.Concat(example{f.text(columns[0], e[:len(f.parts)])}, e[len(f.parts):]))
		}
		if len(examples) >= maxExamples {
			break
		}
	}
	return examples
}

func untestedValues(t typed.Type, forms []form, tested map[string]bool) []string {
	if len(tested) == 0 || forms == nil {
		return wildcards(1)
	}
	var texts []string
	for _, f := range forms {
		if !tested[f.name] {
			texts = append(texts, f.text(t, wildcards(len(f.parts))))
		}
	}
	return texts
}

// specialise keeps the rows that match a value of form f, with its parts in place of the first column.
func specialise(rows []row, f form) []row {
	var kept []row
	for _, r := range rows {
		name, parts, tests := takeApart(r[0])
		if !tests {
			kept = append(kept, slices.Concat(make(row, len(f.parts)), r[1:]))
		} else if name == f.name {
			kept = append(kept, slices.Concat(parts, r[1:]))
		}
	}
	return kept
}

func wildcards(count int) []string { return slices.Repeat([]string{"_"}, count) }

// text writes the value of type t that has form f and the given parts.
func (f form) text(t typed.Type, parts []string) string {
	parts = slices.Clone(parts)
	record, isRecord := t.(*typed.Record)
	switch {
	case !isRecord:
		for i, part := range parts {
			if part[0] == '#' && strings.Contains(part, " ") {
				parts[i] = "(" + part + ")"
			}
		}
		return strings.Join(slices.Insert(parts, 0, f.name), " ")
	case record.IsTuple():
		return "(" + strings.Join(parts, ", ") + ")"
	}
	for i, field := range record.Fields {
		parts[i] = field.Name + " = " + parts[i]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
