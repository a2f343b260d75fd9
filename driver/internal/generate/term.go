package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
)

// kind is a Futhark type. Its sizes are names or numbers.
type kind struct {
	elem  prim.Type
	sizes []string
}

func scalar(elem prim.Type) kind { return kind{elem: elem} }

func (k kind) row() kind { return kind{k.elem, k.sizes[1:]} }

func (k kind) within(sizes ...string) kind { return kind{k.elem, slices.Concat(sizes, k.sizes)} }

func (k kind) same(other kind) bool {
	return k.elem == other.elem && slices.Equal(k.sizes, other.sizes)
}

func (k kind) String() (text string) {
	for _, size := range k.sizes {
		text += "[" + size + "]"
	}
	return text + k.elem.String()
}

// number is a whole number as a scalar of this type.
func number(elem prim.Type, n int) string { return fmt.Sprintf("%d%v", n, elem) }

// filled is the array or scalar that is all one value.
func (k kind) filled(value string) string {
	for _, size := range slices.Backward(k.sizes) {
		value = fmt.Sprintf("(replicate %s %s)", size, value)
	}
	return value
}

// term is an expression: text, in which each @ stands for the next of parts.
type term struct {
	kind  kind
	text  string
	parts []*term
	// simpler, if set, is a term of the same type for shrinking to try.
	simpler *term
}

func plain(k kind, text string) *term { return &term{kind: k, text: text} }

func (t *term) write(out *strings.Builder) {
	if len(t.parts) == 0 && !strings.Contains(t.text, " ") {
		out.WriteString(t.text)
		return
	}
	out.WriteByte('(')
	for i, piece := range strings.Split(t.text, "@") {
		if i > 0 {
			t.parts[i-1].write(out)
		}
		out.WriteString(piece)
	}
	out.WriteByte(')')
}

func (t *term) String() string {
	var out strings.Builder
	t.write(&out)
	return out.String()
}

// form makes a term from a template, in which $0, $1, ... are the words.
func form(k kind, template string, words []string, parts ...*term) *term {
	for i, word := range slices.Backward(words) {
		template = strings.ReplaceAll(template, fmt.Sprint("$", i), word)
	}
	return &term{kind: k, text: template, parts: parts}
}

func words(list ...string) []string { return list }
