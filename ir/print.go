package ir

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/internal/text"
)

// Print returns the text form of a node, without positions. The common nodes
// have a notation of their own, and the others the regular one:
//
//	fun "f" (n_1: i64, *xs_2: [n_1]i32) : (_3: i32) {
//	  let c_4: unit = assert{cond: true, message: "never"}
//	  let x_5: i32 = xs_2[0i64] after [c_4]
//	  let y_6: i32 = add.i32(x_5, 1i32)
//	  yield y_6
//	}
func Print(n Node) string { return (&printer{}).all(n) }

// PrintWithPositions is like Print, but loses nothing.
func PrintWithPositions(n Node) string { return (&printer{positions: true}).all(n) }

type printer struct {
	text.Writer
	positions bool
}

func (v *printer) all(n Node) string {
	v.Node(n)
	return v.Text()
}

func (v *printer) Use(name Name) { v.Name(int32(name)) }

func (v *printer) Signature(s *imp.Signature) { imp.WriteSignature(&v.Writer, s) }

func (v *printer) params(params []Param) {
	v.Separated(", ", len(params), func(i int) { v.Param(params[i]) })
}

func (v *printer) atoms(atoms []Atom) {
	v.Separated(", ", len(atoms), func(i int) { v.Atom(atoms[i]) })
}

func (v *printer) Fun(f *Fun) {
	v.Word("fun ")
	if f.PerThread {
		v.Word("thread ")
	}
	v.String(f.Name)
	v.Word(" (")
	v.params(f.Params)
	v.Word(") : (")
	v.params(f.Results)
	v.Word(")")
	v.annotations(&Stm{Attrs: f.Attrs, Pos: f.Pos})
	v.Word(" ")
	v.Body(f.Body)
}

func (v *printer) Body(b *Body) {
	v.Word("{")
	v.Indented(func() {
		for _, s := range b.Stms {
			v.Line()
			v.Stm(s)
		}
		v.Line()
		v.Word("yield")
		if len(b.Results) > 0 {
			v.Word(" ")
			v.atoms(b.Results)
		}
	})
	v.Word("}")
}

func (v *printer) Stm(s *Stm) {
	v.Word("let ")
	v.params(s.Results)
	v.Word(" = ")
	v.Exp(s.Exp)
	v.annotations(s)
}

func (v *printer) annotations(s *Stm) {
	if len(s.Certs) > 0 {
		v.Word(" after ")
		v.UseList(s.Certs)
	}
	if len(s.Attrs) > 0 {
		v.Word(" attrs ")
		v.StringList(s.Attrs)
	}
	if v.positions && s.Pos.Known() {
		v.Word(" from ")
		v.Pos(s.Pos)
	}
}

func (v *printer) Param(p Param) {
	if p.Unique {
		v.Word("*")
	}
	v.Hint(int32(p.Name), p.Hint)
	v.Use(p.Name)
	v.Word(": ")
	v.Type(p.Type)
	if p.Home != nil {
		v.Word(" in ")
		v.Place(p.Home)
	}
}

func (v *printer) Type(t Type) {
	for _, size := range t.Shape {
		v.Word("[")
		v.Atom(size)
		v.Word("]")
	}
	if t.IsBlock() {
		v.Word("block ")
		v.Space(t.Space)
		v.Word(" ")
	}
	v.PrimType(t.Elem)
}

func (v *printer) Atom(a Atom) {
	if a.IsVar() {
		v.Use(a.Name)
	} else {
		v.PrimValue(a.Const)
	}
}

// Axis is "index < size".
func (v *printer) Axis(a Axis) {
	v.Param(a.Index)
	v.Word(" < ")
	v.Atom(a.Size)
}

// DimIndex is "start" or "start:count:stride".
func (v *printer) DimIndex(d DimIndex) {
	v.Atom(d.Start)
	if !d.Fixed {
		v.Word(":")
		v.Atom(d.Count)
		v.Word(":")
		v.Atom(d.Stride)
	}
}

func (v *printer) Index(e *Index) {
	v.Use(e.Array)
	v.DimIndexList(e.Slice)
}

func (v *printer) Apply(e *Apply) {
	v.TypedOp(e.Op, e.Type)
	v.Word("(")
	v.atoms(e.Args)
	v.Word(")")
}

// Place is "block(offset; strides)".
func (v *printer) Place(p *Place) {
	v.Use(p.Block)
	v.Word("(")
	v.Poly(p.Offset)
	v.Word("; ")
	v.Separated(", ", len(p.Strides), func(i int) { v.Poly(p.Strides[i]) })
	v.Word(")")
}

func (v *printer) Poly(p Poly) {
	if len(p.Terms) == 0 {
		v.Word("0i64")
	}
	v.Separated(" + ", len(p.Terms), func(i int) { v.Term(p.Terms[i]) })
}

func (v *printer) Term(t Term) {
	factors := t.Factors
	if t.Coeff != 1 || len(factors) == 0 {
		factors = append([]Atom{Int(t.Coeff)}, factors...)
	}
	v.Separated("*", len(factors), func(i int) { v.Atom(factors[i]) })
}
