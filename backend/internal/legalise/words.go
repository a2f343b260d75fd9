package legalise

import (
	"math/bits"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A device may lack 8- or 16-bit integers, which even an array of bool needs. There such
// a value is held in 32 bits, extended as its type says. A private block gets a word for
// each element. Other memory keeps its layout, so an element is cut out of the word around
// it, and is stored by compare-and-swap, since its neighbours are other threads':
//
//	y = xs[i] + 1u8    becomes    y = ((words[i >> 2] >> 8 * (i & 3) & 255) + 1) & 255

// lacks reports whether t is such a type.
func (t Target) lacks(typ prim.Type) bool {
	return typ.IsInt() && (typ.Bits() == 8 && t.NoInt8 || typ.Bits() == 16 && t.NoInt16)
}

// held is the type in which the device holds a value of type t.
func (t Target) held(typ prim.Type) prim.Type {
	switch {
	case !t.lacks(typ):
		return typ
	case typ.IsSigned():
		return prim.I32
	default:
		return prim.U32
	}
}

// widener rewrites the legal code of one function.
type widener struct {
	*function
	// decls are as they were before, by name.
	decls  map[imp.Name]imp.Decl
	mapper imp.Mapper
}

// inWords returns a legal body without the types that the device lacks. It retypes the
// function's locals, whose counts must be folded, and its signature in place.
func (f *function) inWords(body []imp.Stmt, signature ...[]imp.Decl) []imp.Stmt {
	if !f.NoInt8 && !f.NoInt16 {
		return body
	}
	w := &widener{function: f, decls: map[imp.Name]imp.Decl{Arena: {Space: imp.Shared}}}
	w.mapper.OnExpr = w.value
	for _, decls := range slices.Concat(signature, [][]imp.Decl{f.locals}) {
		for i, decl := range decls {
			w.decls[decl.Name] = decl
			decls[i].Type = f.held(decl.Type)
			if count, _ := constantOf(decl.Count); decl.Space == imp.Shared && f.lacks(decl.Type) {
				decls[i].Type, decls[i].Count = prim.U32, imp.Int(prim.I64, (count.Int()*int64(decl.Type.Size())+3)/4)
			}
		}
	}
	return w.body(body)
}

func (w *widener) body(body []imp.Stmt) []imp.Stmt {
	return w.Collect(func() {
		for _, stmt := range body {
			switch s := stmt.(type) {
			case *imp.Store:
				w.store(s.To, w.value(s.Value))
			case *imp.If:
				w.Emit(&imp.If{Cond: w.value(s.Cond), Then: w.body(s.Then), Else: w.body(s.Else)})
			case *imp.For:
				loop := *s
				loop.From, loop.To, loop.Step, loop.Body = w.value(s.From), w.value(s.To), w.value(s.Step), w.body(s.Body)
				w.Emit(&loop)
			case *imp.Loop:
				w.Emit(&imp.Loop{Body: w.body(s.Body)})
			default:
				w.Emit(w.mapper.InStmt(s))
			}
		}
	})
}

// value rewrites an expression, and emits what must run before it.
func (w *widener) value(expr imp.Expr) imp.Expr {
	switch e := expr.(type) {
	case *imp.Const:
		if w.lacks(e.Value.Type) {
			return constant(prim.Convert(w.held(e.Value.Type), e.Value))
		}
	case *imp.Convert:
		return w.wrap(e.To, w.resize(w.held(e.From), w.held(e.To), w.value(e.Value)))
	case *imp.Load:
		if w.lacks(e.From.Type) {
			return w.load(e.From)
		}
	case *imp.Apply:
		wide := &imp.Apply{Op: e.Op, Type: w.held(e.Type), Args: w.mapper.ExprList(e.Args)}
		switch e.Op {
		case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.Not, prim.Shl:
			return w.wrap(e.Type, wide)
		default:
			return wide
		}
	default:
	}
	return w.mapper.InExpr(expr)
}

func (w *widener) resize(from, to prim.Type, x imp.Expr) imp.Expr {
	if from == to {
		return x
	}
	return w.coreConvert(from, to, x)
}

// wrap extends the low bits of x, which is held as a t is.
func (w *widener) wrap(t prim.Type, x imp.Expr) imp.Expr {
	switch a := w.on(w.held(t)); {
	case a.t == t:
		return x
	case t.IsSigned():
		return a.shr(a.shl(x, 32-t.Bits()), 32-t.Bits())
	default:
		return a.and(x, a.int(1<<t.Bits()-1))
	}
}

// field returns the word around an element, and the u32 number of its first bit there.
func (w *widener) field(at imp.Address) (word imp.Address, shift imp.Expr) {
	i := w.on(imp.TypeOf(at.Index, func(name imp.Name) prim.Type { return w.decls[name].Type }))
	u, inWord := w.on(prim.U32), 4/at.Type.Size()
	index := i.keep(w.value(at.Index))
	word = imp.Address{Block: at.Block, Type: prim.U32, Index: i.shr(index, bits.TrailingZeros(uint(inWord)))}
	return word, u.mul(u.and(u.from(i, index), u.int(int64(inWord-1))), u.int(int64(at.Type.Bits())))
}

// whole is the place of an element that has one to itself.
func (w *widener) whole(at imp.Address) imp.Address {
	return imp.Address{Block: at.Block, Type: w.held(at.Type), Index: w.value(at.Index)}
}

func (w *widener) load(from imp.Address) imp.Expr {
	if w.decls[from.Block].Space == imp.Private {
		return &imp.Load{From: w.whole(from)}
	}
	word, shift := w.field(from)
	return w.wrap(from.Type, w.resize(prim.U32, w.held(from.Type), w.on(prim.U32).op(prim.Shr, &imp.Load{From: word}, shift)))
}

func (w *widener) store(to imp.Address, value imp.Expr) {
	if !w.lacks(to.Type) || w.decls[to.Block].Space == imp.Private {
		w.Emit(&imp.Store{To: w.whole(to), Value: value})
		return
	}
	u := w.on(prim.U32)
	word, shift := w.field(to)
	shift = u.keep(shift)
	mask := u.keep(u.op(prim.Shl, u.int(1<<to.Type.Bits()-1), shift))
	mine := u.keep(u.and(u.op(prim.Shl, w.resize(w.held(to.Type), u.t, value), shift), mask))
	guess, found := w.temporary(u.t), w.temporary(u.t)
	w.assign(guess, &imp.Load{From: word})
	w.Emit(&imp.Loop{Body: []imp.Stmt{
		&imp.Atomic{Op: imp.AtomicCompareExchange, At: word, Value: u.or(u.and(imp.Var(guess), u.not(mask)), mine), Expected: imp.Var(guess), Old: found},
		&imp.If{Cond: u.eq(imp.Var(found), imp.Var(guess)), Then: []imp.Stmt{&imp.Break{}}},
		&imp.Assign{Var: guess, Value: imp.Var(found)},
	}})
}
