package clib

import (
	"crypto/md5"
	"fmt"
	"regexp"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

// escaped returns the name of an entry point, field or variant as a part of a C name.
// One with other characters than C has is Z-encoded, as by the reference compiler: f' is fzq.
func escaped(name string) string {
	if identifier.MatchString(name) {
		return name
	}
	var text strings.Builder
	for _, r := range name {
		switch {
		case r == 'z' || r == 'Z':
			text.WriteString(string(r) + string(r))
		case r == '\'':
			text.WriteString("zq")
		case identifier.MatchString("x" + string(r)):
			text.WriteRune(r)
		default:
			code := fmt.Sprintf("%x", r)
			if code[0] > '9' {
				code = "0" + code
			}
			text.WriteString("z" + code + "U")
		}
	}
	return text.String()
}

// opaqueName returns what follows futhark_opaque_ for a type of this name.
// [](f32, point) is arr1d_tup2_f32_point, and a name that C cannot spell is hashed.
func opaqueName(name string) string {
	if name == "()" {
		return "unit"
	}
	if spelled := spell(name); identifier.MatchString(spelled) {
		return spelled
	}
	return fmt.Sprintf("%x", md5.Sum([]byte(name)))
}

func spell(name string) string {
	element, rank := name, 0
	for strings.HasPrefix(element, "[]") {
		element, rank = element[len("[]"):], rank+1
	}
	switch {
	case rank > 0:
		return fmt.Sprintf("arr%dd_%s", rank, spell(element))
	case name == "()":
		return "tup0_"
	case !strings.HasPrefix(name, "(") || !strings.HasSuffix(name, ")"):
		return name
	}
	var components []string
	depth, start := 0, 1
	for i, r := range name {
		if strings.ContainsRune("([{", r) {
			depth++
		} else if strings.ContainsRune(")]}", r) {
			depth--
		}
		if r == ',' && depth == 1 || i == len(name)-1 {
			components, start = append(components, spell(strings.TrimSpace(name[start:i]))), i+1
		}
	}
	if len(components) == 1 {
		return name // no tuple, but a sum or an application
	}
	return fmt.Sprintf("tup%d_%s", len(components), strings.Join(components, "_"))
}

func scalarType(t prim.Type) string {
	switch name := t.String(); {
	case t == prim.F16:
		return "uint16_t"
	case t == prim.F32:
		return "float"
	case t == prim.F64:
		return "double"
	case t == prim.Bool:
		return "bool"
	case t.IsSigned():
		return "int" + name[1:] + "_t"
	default:
		return "uint" + name[1:] + "_t"
	}
}
