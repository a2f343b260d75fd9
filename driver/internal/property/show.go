package property

import (
	"strings"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
)

// show writes a value as the source would. An abstract one shows its representation.
func show(t *imp.ValueType, leaves []values.Value) string {
	switch {
	case t.Kind == imp.Plain:
		return leaves[0].String()
	case t.Rank > 0:
		var rows []string
		for i := range leaves[0].Shape[0] {
			rows = append(rows, show(values.Row(t), values.RowAt(leaves, i)))
		}
		return "[" + strings.Join(rows, ", ") + "]"
	case t.Kind == imp.Empty:
		return "()"
	case t.Kind == imp.Opaque:
		return show(t.Fields[0].Type, leaves)
	case t.Kind == imp.Sum:
		variant := t.Variants[leaves[0].At(0).Bits]
		var payload []values.Value
		for _, slot := range variant.Slots {
			payload = append(payload, leaves[slot])
		}
		if len(payload) == 0 {
			return "#" + variant.Name
		}
		return "(#" + variant.Name + " " + strings.Join(showFields(variant.Payload, payload), " ") + ")"
	}
	parts := showFields(t.Fields, leaves)
	if len(parts) > 1 && t.Fields[0].Name == "0" {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	for i, field := range t.Fields {
		parts[i] = field.Name + " = " + parts[i]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func showFields(fields []imp.Field, leaves []values.Value) (parts []string) {
	for _, field := range fields {
		count := len(values.LeafTypes(field.Type))
		parts, leaves = append(parts, show(field.Type, leaves[:count])), leaves[count:]
	}
	return parts
}
