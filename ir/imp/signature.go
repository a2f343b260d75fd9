package imp

import (
	"strconv"
	"strings"
)

// Structure describes how the values of a type are laid out. It is blind to sizes and
// to the names of types, so it is the same for an abbreviation and its definition.
func Structure(t *ValueType) string {
	var text strings.Builder
	writeStructure(&text, t)
	return text.String()
}

// Stored values carry a hash of this text, so it must never change.
func writeStructure(text *strings.Builder, t *ValueType) {
	fields := func(head string, fields []Field) {
		text.WriteString(head + "(")
		for _, field := range fields {
			text.WriteString(field.Name + ":")
			writeStructure(text, field.Type)
			text.WriteString(",")
		}
		text.WriteString(")")
	}
	text.WriteString(strconv.Itoa(t.Rank))
	switch t.Kind {
	case Plain:
		text.WriteString(t.Elem.String())
	case Record, Empty:
		fields("record", t.Fields)
	case Opaque:
		fields("abstract", t.Fields)
	case Sum:
		fields("sum", t.Fields)
		for _, variant := range t.Variants {
			fields("#"+variant.Name, variant.Payload)
		}
	}
}

// IsThreshold reports whether a tuning parameter chooses between versions.
func (t Tunable) IsThreshold() bool {
	return t.Kind == OuterThreshold || t.Kind == IntraThreshold || t.Kind == StepsThreshold
}

// DefaultSteps is the default of a StepsThreshold, at which a step takes about as long as a launch.
const DefaultSteps = 1024

// ThreadsPerCore is how many threads the Capacity of a CPU counts for each core.
const ThreadsPerCore = 1024

// Class names the kind of a tuning parameter in the reference compiler's words.
func (t Tunable) Class() string {
	switch t.Kind {
	case OuterThreshold, IntraThreshold, StepsThreshold:
		return "threshold"
	case GroupSizeOf:
		return "thread_block_size"
	case TileSize:
		return "tile_size"
	default:
		return "user"
	}
}
