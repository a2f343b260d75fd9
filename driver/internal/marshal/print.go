package marshal

import (
	"strings"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// String writes a sum as Futhark source would, and only names an abstract type.
func (o Opaque) String() string {
	if o.of == nil {
		return "<opaque zero>"
	}
	return printed(o.of.ValueType, o.leaves())
}

func printed(t *imp.ValueType, leaves []values.Value) string {
	var texts []string
	switch {
	case t.Kind == imp.Plain:
		return leaves[0].String()
	case t.Rank > 0:
		row := values.Row(t)
		for i := range leaves[0].Shape[0] {
			texts = append(texts, printed(row, values.RowAt(leaves, i)))
		}
		return "[" + strings.Join(texts, ", ") + "]"
	case t.Kind == imp.Opaque:
		return "<opaque " + t.Text + ">"
	case t.Kind == imp.Empty:
		return "()"
	case t.Kind == imp.Sum:
		variant, parts := destruct(t, leaves)
		text := "#" + variant.Name
		for i, part := range parts {
			if inner := printed(variant.Payload[i].Type, part); inner[0] == '-' || inner[0] == '#' && strings.Contains(inner, " ") {
				text += " (" + inner + ")"
			} else {
				text += " " + inner
			}
		}
		return text
	}
	for i, part := range split(t.Fields, leaves) {
		if texts = append(texts, printed(t.Fields[i].Type, part)); !isTuple(t) {
			texts[i] = t.Fields[i].Name + " = " + texts[i]
		}
	}
	if isTuple(t) {
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func isTuple(record *imp.ValueType) bool { return record.Fields[0].Name == "0" }
