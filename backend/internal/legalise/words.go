package legalise

import (
	"math/bits"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/imp/build"
	"github.com/futhgo/futhgo/ir/prim"
)

// A device may lack 8- or 16-bit integers, which even an array of bool needs. There such
// a value is held in 32 bits, extended as its type says. A private block gets a word for
// each element. Other memory keeps its layout, so an element is cut out of the word around
// it, and is stored by compare-and-swap, since its neighbours are other threads':
//
//	y = xs[i] + 1u8    becomes    y = ((words[i >> 2] >> 8 * (i & 3) & 255) + 1) & 255
//
// A device may also be unable to see its arena as elements of several sizes. The arena is
// then words too, whatever integers the device has, and a 64-bit element is two of them.

// lacks reports whether t is such a type.
func (t Target) lacks(typ prim.Type) bool {
	return typ.IsInt() && (typ.Bits() == 8 && t.NoInt8 || typ.Bits() == 16 && t.NoInt16)
}

// HasType reports whether legal code may hold a type other than f16.
func (t Target) HasType(typ prim.Type) bool { return !t.lacks(typ) }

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
	mapper       imp.Mapper
	arenaOfWords bool
}

// inWords returns a legal body without the types that the device lacks. It retypes the
// function's variables, whose counts must be folded.
func (f *function) inWords(body []imp.Stmt) []imp.Stmt {
	w := &widener{function: f, arenaOfWords: f.NoSharedLayout && bits.OnesCount(uint(f.arenaSizes)) > 1}
	if !f.NoInt8 && !f.NoInt16 && !w.arenaOfWords {
		return body
	}
	for i, decl := range f.Decls {
		f.Decls[i].Type = f.held(decl.Type)
		if decl.Space == imp.Shared && f.lacks(decl.Type) {
			f.Decls[i].Type = prim.U32
			f.Decls[i].Count = f.ValueOf(decl.Count).Times(int64(decl.Type.Size())).CeilDiv(build.Int(4)).Expr
		}
	}
	w.mapper.OnExpr = func(e imp.Expr) imp.Expr { return w.value(e).Expr }
	return w.body(body)
}

func (w *widener) body(body []imp.Stmt) []imp.Stmt {
	return w.Collect(func() {
		for _, stmt := range body {
			switch s := stmt.(type) { // partial
			case *imp.Store:
				w.store(s.To, w.value(s.Value))
			case *imp.If:
				w.Emit(&imp.If{Cond: w.mapper.Expr(s.Cond), Then: w.body(s.Then), Else: w.body(s.Else)})
			case *imp.For:
				loop := *s
				loop.From, loop.To, loop.Step, loop.Body = w.mapper.Expr(s.From), w.mapper.Expr(s.To), w.mapper.Expr(s.Step), w.body(s.Body)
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
func (w *widener) value(expr imp.Expr) Value {
	switch e := expr.(type) { // partial
	case *imp.Const:
		return build.Const(e.Value).To(w.held(e.Value.Type))
	case *imp.Convert:
		return w.wrap(e.To, w.value(e.Value).To(w.held(e.To)))
	case *imp.Load:
		return w.load(e.From)
	case *imp.Apply:
		wide := w.ValueOf(&imp.Apply{Op: e.Op, Type: w.held(e.Type), Args: w.mapper.ExprList(e.Args)})
		switch e.Op {
		case prim.Add, prim.Sub, prim.Mul, prim.Neg, prim.Abs, prim.Not, prim.Shl:
			return w.wrap(e.Type, wide)
		default:
			return wide
		}
	}
	return w.ValueOf(w.mapper.InExpr(expr))
}

// wrap extends the low bits of x, which is held as a t is.
func (w *widener) wrap(t prim.Type, x Value) Value {
	switch spare := build.Int(int64(32 - t.Bits())); {
	case !w.lacks(t):
		return x
	case t.IsSigned():
		return x.Shl(spare).Shr(spare)
	default:
		return x.Mask(1<<t.Bits() - 1)
	}
}

func (f *function) isPrivate(block imp.Name) bool {
	return block != Arena && f.Decl(block).Space == imp.Private
}

// isCut reports whether an element is a part of a word, or two words.
func (w *widener) isCut(at imp.Address) bool {
	return w.lacks(at.Type) && !w.isPrivate(at.Block) || w.arenaOfWords && at.Block == Arena && at.Type.Size() != 4
}

func words(block imp.Name) Value { return build.Variable(imp.Decl{Name: block, Type: prim.U32}) }

// halves returns the words of a 64-bit element.
func (w *widener) halves(at imp.Address) (low, high build.Element) {
	first := w.bind(w.value(at.Index).Times(2))
	return words(at.Block).At(first), words(at.Block).At(first.Plus(1))
}

// field returns the word around a narrow element, and the u32 number of its first bit there.
func (w *widener) field(at imp.Address) (word build.Element, shift Value) {
	perWord, index := int64(4/at.Type.Size()), w.bind(w.value(at.Index))
	word = words(at.Block).At(index.Shr(build.Int(perWord).Log2Floor()))
	return word, index.To(prim.U32).Mask(perWord - 1).Times(int64(at.Type.Bits()))
}

// whole is the place of an element that is not cut.
func (w *widener) whole(at imp.Address) build.Element {
	return build.Variable(imp.Decl{Name: at.Block, Type: w.held(at.Type)}).At(w.value(at.Index))
}

func (w *widener) load(from imp.Address) Value {
	switch {
	case !w.isCut(from):
		return w.whole(from).Value()
	case from.Type.Size() == 8:
		low, high := w.halves(from)
		return low.Value().To(prim.U64).Or(high.Value().To(prim.U64).Shl(build.Int(32))).FromBits(from.Type)
	default:
		word, shift := w.field(from)
		return w.wrap(from.Type, word.Value().Shr(shift).To(w.held(from.Type)))
	}
}

func (w *widener) store(to imp.Address, value Value) {
	switch {
	case !w.isCut(to):
		w.Store(w.whole(to), value)
	case to.Type.Size() == 8:
		low, high := w.halves(to)
		both := w.bind(value.Bits())
		w.Store(low, both.To(prim.U32))
		w.Store(high, both.Shr(build.Int(32)).To(prim.U32))
	default:
		w.storeField(to, value)
	}
}

func (w *widener) storeField(to imp.Address, value Value) {
	word, shift := w.field(to)
	shift = w.bind(shift)
	mask := w.bind(u32(1<<to.Type.Bits() - 1).Shl(shift))
	mine := w.bind(value.To(prim.U32).Shl(shift).And(mask))
	guess := w.Load(word)
	w.Loop(func() {
		found := w.CompareExchange(word, guess, guess.And(mask.Not()).Or(mine))
		w.BreakIf(found.Eq(guess))
		w.Set(guess, found)
	})
}
