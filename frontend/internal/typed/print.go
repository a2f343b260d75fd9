package typed

import (
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir/list"
)

// TypeString writes t as the source would. Sizes that the source does not name
// keep the names that the checker gave them.
func TypeString(t Type) string {
	var p printer
	p.typ(t, false)
	return p.String()
}

// ShapeString is TypeString without sizes and stars.
func ShapeString(t Type) string {
	p := printer{shapeOnly: true}
	p.typ(t, false)
	return p.String()
}

// SizeString writes a size as the source would, with "..." for the parts that
// are too involved to be worth showing.
func SizeString(size Exp) string {
	var p printer
	p.size(size)
	return p.String()
}

// Contrast is TypeString for two types that differ. If they would read alike, it marks lifted type parameters
// with their ^ or ~, and the second thing of one name with a prime.
func Contrast(a, b Type) (string, string) { return contrast(a, b, false) }

// ContrastShapes is Contrast without sizes and stars.
func ContrastShapes(a, b Type) (string, string) { return contrast(a, b, true) }

// ContrastSizes is Contrast for sizes.
func ContrastSizes(a, b Exp) (string, string) {
	return writeApart(func(p *printer) { p.size(a) }, func(p *printer) { p.size(b) }, false)
}

func contrast(a, b Type, shapeOnly bool) (string, string) {
	return writeApart(func(p *printer) { p.typ(a, false) }, func(p *printer) { p.typ(b, false) }, shapeOnly)
}

func writeApart(a, b func(*printer), shapeOnly bool) (first, second string) {
	for _, namesakes := range []map[string][]int{nil, {}} {
		p, q := printer{shapeOnly: shapeOnly, namesakes: namesakes}, printer{shapeOnly: shapeOnly, namesakes: namesakes}
		a(&p)
		b(&q)
		if first, second = p.String(), q.String(); first != second {
			break
		}
	}
	return first, second
}

// NotePrimes explains those that Contrast has put in a message, if any.
func NotePrimes(d *diag.Diagnostic) *diag.Diagnostic {
	if strings.Contains(d.Message, prime) {
		d.Notef(diag.Span{}, "a %s marks another type or size that has the same name", prime)
	}
	return d
}

const prime = "′"

// name writes that of the type or variable with an ID.
func (p *printer) name(name string, id int) {
	if p.put(name); p.namesakes != nil {
		p.namesakes[name] = list.AppendNew(p.namesakes[name], id)
		p.put(strings.Repeat(prime, slices.Index(p.namesakes[name], id)))
	}
}

type printer struct {
	strings.Builder
	// namesakes, unless nil, has the IDs so far of each name.
	namesakes map[string][]int
	shapeOnly bool
	room      int // for so many more parts of the size that is being written
}

// sizeParts bounds the text of a size, whose parts may be shared so that it doubles with each definition.
const sizeParts = 64

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

func (p *printer) putIf(wanted bool, text string) {
	if wanted {
		p.put(text)
	}
}

// typ writes t; nested asks for parentheses around anything with spaces in it.
func (p *printer) typ(t Type, nested bool) {
	switch t := t.(type) {
	case Prim:
		p.put(t.String())
	case *Array:
		p.putIf(t.Unique && !p.shapeOnly, "*")
		p.put("[")
		p.size(t.Size)
		p.put("]")
		p.typ(t.Elem, true)
	case *Record:
		tuple := t.IsTuple()
		p.putIf(tuple, "(")
		p.putIf(!tuple, "{")
		for i, field := range t.Fields {
			p.putIf(i > 0, ", ")
			p.putIf(!tuple, field.Name+": ")
			p.typ(field.Type, false)
		}
		p.putIf(tuple, ")")
		p.putIf(!tuple, "}")
	case *Sum:
		p.putIf(nested, "(")
		for i, c := range t.Cases {
			p.putIf(i > 0, " | ")
			p.put("#", c.Name)
			for _, part := range c.Payload {
				p.put(" ")
				p.typ(part, true)
			}
		}
		p.putIf(nested, ")")
	case *Func:
		p.putIf(nested, "(")
		p.function(t)
		p.putIf(nested, ")")
	case *Named:
		nested = nested && len(t.Args) > 0
		p.putIf(t.Unique && !p.shapeOnly, "*")
		p.putIf(nested, "(")
		mark := ""
		if p.namesakes != nil && !t.Name.Abstract {
			mark = [...]string{"", "~", "^"}[t.Name.Lifted]
		}
		p.name(mark+t.Name.Name, t.Name.ID)
		for _, arg := range t.Args {
			p.put(" ")
			if arg.Size == nil {
				_, isArray := arg.Type.(*Array)
				p.putIf(isArray, "(")
				p.typ(arg.Type, true)
				p.putIf(isArray, ")")
				continue
			}
			p.put("[")
			p.size(arg.Size)
			p.put("]")
		}
		p.putIf(nested, ")")
	}
}

func (p *printer) function(t *Func) {
	if p.shapeOnly {
		t = &Func{Param: t.Param, Result: Result{Type: t.Result.Type}}
	}
	if t.Name != nil && (!t.Name.Invented && t.Param == I64 || p.namesakes != nil) {
		p.put("(")
		p.name(t.Name.Name, t.Name.ID)
		p.put(": ")
		p.typ(t.Param, false)
		p.put(")")
	} else {
		p.typ(t.Param, true)
	}
	p.put(" -> ")
	p.putIf(len(t.Result.Exists) > 0, "?")
	for _, size := range t.Result.Exists {
		p.put("[")
		p.name(size.Name, size.ID)
		p.put("]")
	}
	p.putIf(len(t.Result.Exists) > 0, ".")
	p.typ(t.Result.Type, false)
}

func (p *printer) size(e Exp) {
	if !p.shapeOnly {
		p.room = sizeParts
		p.exp(e, false)
	}
}

func (p *printer) exp(e Exp, nested bool) {
	if p.room--; p.room < 0 && e != nil {
		p.put("...")
		return
	}
	switch e := e.(type) { // partial
	case nil, *AnySize:
	case *Var:
		p.name(e.Binding.Name, e.Binding.ID)
	case *IntLit:
		p.put(strconv.FormatInt(e.Value, 10))
	case *FloatLit:
		p.put(strconv.FormatFloat(e.Value, 'g', -1, 64))
	case *BoolLit:
		p.put(strconv.FormatBool(e.Value))
	case *Project:
		p.exp(e.Record, true)
		p.put(".", e.Field)
	case *Index:
		p.exp(e.Array, true)
		p.put("[")
		for i, s := range e.Subscripts {
			p.putIf(i > 0, ", ")
			p.exp(s.Index, false)
			p.exp(s.Start, false)
			p.putIf(s.Index == nil, ":")
			p.exp(s.End, false)
			p.putIf(s.Stride != nil, ":")
			p.exp(s.Stride, false)
		}
		p.put("]")
	case *Negate:
		p.put("-")
		p.exp(e.Operand, true)
	case *Ascribe:
		p.exp(e.Value, nested)
	case *Apply:
		p.putIf(nested, "(")
		if e.Infix && len(e.Args) == 2 {
			p.exp(e.Args[0].Value, true)
			p.put(" ")
			p.exp(e.Fun, true)
			p.put(" ")
			p.exp(e.Args[1].Value, true)
		} else {
			p.exp(e.Fun, true)
			for _, arg := range e.Args {
				p.put(" ")
				p.exp(arg.Value, true)
			}
		}
		p.putIf(nested, ")")
	default:
		p.put("...")
	}
}
