package typed

import "strconv"

// Spelling says by which abbreviations the source refers to a type and its parts.
// The nil Spelling uses none.
type Spelling struct {
	// Name is the abbreviation with its type arguments, or "".
	Name string
	// Doc is the comment on the abbreviation.
	Doc string
	// Parts are by the name of the field, or by one of the keys below.
	Parts map[string]*Spelling
}

// The keys of an array's row, and of the two sides of an arrow.
const (
	RowKey    = "[]"
	ParamKey  = "<-"
	ResultKey = "->"
)

// ComponentKey is the key of a part of a constructor's payload or, without a
// constructor, of a tuple.
func ComponentKey(constructor string, index int) string {
	if constructor == "" {
		return strconv.Itoa(index)
	}
	return "#" + constructor + " " + strconv.Itoa(index)
}

// Part returns the spelling of a part.
func (s *Spelling) Part(key string) *Spelling {
	if s == nil {
		return nil
	}
	return s.Parts[key]
}

// Or returns the name, or else the given text.
func (s *Spelling) Or(text string) string {
	if s == nil || s.Name == "" {
		return text
	}
	return s.Name
}
