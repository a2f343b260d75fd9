package ir

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/internal/text"
	"github.com/futhgo/futhgo/ir/source"
)

// Parse reads the text form of a program. Its errors start with LINE:COLUMN.
// Whether the program makes sense is for package check to say.
func Parse(source string) (*Program, error) {
	return text.Read(source, func(r *text.Reader) *Program { return (&parser{Reader: r}).Program() })
}

type parser struct {
	*text.Reader
	// names is the largest name bound so far in the function.
	names int
}

func (v *parser) Use() Name { return Name(v.Name()) }

func (v *parser) Signature() *imp.Signature { return imp.ReadSignature(v.Reader) }

func (v *parser) params() (params []Param) {
	for range v.Items("(", ")") {
		params = append(params, v.Param())
	}
	return params
}

func (v *parser) Fun() *Fun {
	v.names = 0
	v.Expect("fun")
	f := &Fun{PerThread: v.Accept("thread"), Name: v.String(), Params: v.params()}
	v.Expect(":")
	f.Results = v.params()
	f.Attrs, f.Pos = v.annotations()
	f.Body = v.Body()
	f.Names = v.names
	return f
}

func (v *parser) Body() *Body {
	b := new(Body)
	v.Expect("{")
	for v.Peek() == "let" {
		b.Stms = append(b.Stms, v.Stm())
	}
	for range v.Items("yield", "}") {
		b.Results = append(b.Results, v.Atom())
	}
	return b
}

func (v *parser) Stm() *Stm {
	s := new(Stm)
	for range v.Items("let", "=") {
		s.Results = append(s.Results, v.Param())
	}
	s.Exp = v.Exp()
	if v.Accept("after") {
		s.Certs = v.UseList()
	}
	s.Attrs, s.Pos = v.annotations()
	return s
}

func (v *parser) annotations() (attrs []string, pos source.Pos) {
	if v.Accept("attrs") {
		attrs = v.StringList()
	}
	if v.Accept("from") {
		pos = v.Pos()
	}
	return attrs, pos
}

func (v *parser) Param() Param {
	unique := v.Accept("*")
	name, hint := v.Binder()
	v.names = max(v.names, int(name))
	v.Expect(":")
	p := Param{Name: Name(name), Hint: hint, Unique: unique, Type: v.Type()}
	if v.Accept("in") {
		p.Home = v.Place()
	}
	return p
}

func (v *parser) Type() (t Type) {
	for v.Accept("[") {
		t.Shape = append(t.Shape, v.Atom())
		v.Expect("]")
	}
	if v.Accept("block") {
		t.Space = v.Space()
	}
	t.Elem = v.PrimType()
	return t
}

func (v *parser) Atom() Atom {
	if v.AtConstant() {
		return Const(v.PrimValue())
	}
	return Var(v.Use())
}

func (v *parser) Axis() Axis {
	index := v.Param()
	v.Expect("<")
	return Axis{Index: index, Size: v.Atom()}
}

func (v *parser) DimIndex() DimIndex {
	start := v.Atom()
	if !v.Accept(":") {
		return At(start)
	}
	count := v.Atom()
	v.Expect(":")
	return Span(start, count, v.Atom())
}

func (v *parser) customExp() Exp {
	if v.PeekKind() != "" {
		panic(v.Unexpected("a kind of expression"))
	}
	op, t, ok := v.TypedOp()
	if !ok {
		return &Index{Array: v.Use(), Slice: v.DimIndexList()}
	}
	e := &Apply{Op: op, Type: t}
	for range v.Items("(", ")") {
		e.Args = append(e.Args, v.Atom())
	}
	return e
}

func (v *parser) Place() *Place {
	p := &Place{Block: v.Use()}
	v.Expect("(")
	p.Offset = v.Poly()
	for range v.Items(";", ")") {
		p.Strides = append(p.Strides, v.Poly())
	}
	return p
}

func (v *parser) Poly() Poly {
	terms := []Term{v.Term()}
	for v.Accept("+") {
		terms = append(terms, v.Term())
	}
	return normalised(terms)
}

func (v *parser) Term() Term {
	t := Term{Coeff: 1, Factors: []Atom{v.Atom()}}
	for v.Accept("*") {
		t.Factors = append(t.Factors, v.Atom())
	}
	return t
}
