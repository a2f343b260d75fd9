package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/ir/source"
)

// maxName bounds the number in a name, since tables are indexed by it. Passes leave gaps, but
// a short text cannot ask for a large table.
func (r *Reader) maxName() uint64 { return min(1<<20+8*uint64(len(r.text)), 1<<26) }

func leaf[T any](r *Reader, wanted string, parse func(string) (T, bool)) T {
	x, ok := parse(r.Peek())
	if !ok {
		panic(r.Unexpected(wanted))
	}
	r.Next()
	return x
}

func succeeded[T any](x T, err error) (T, bool) { return x, err == nil }

// The leaves, as Writer writes them.

func (r *Reader) Bool() bool            { return r.OneOf([]string{"false", "true"}) == 1 }
func (r *Reader) Int() int              { return int(r.Int64()) }
func (r *Reader) PrimType() prim.Type   { return leaf(r, "a scalar type", prim.TypeNamed) }
func (r *Reader) PrimValue() prim.Value { return leaf(r, "a constant", parseValue) }

func (r *Reader) Int64() int64 {
	return leaf(r, "an integer", func(s string) (int64, bool) { return succeeded(strconv.ParseInt(s, 10, 64)) })
}

func (r *Reader) String() string {
	return leaf(r, "a string", func(s string) (string, bool) { return succeeded(strconv.Unquote(s)) })
}

func (r *Reader) Pos() source.Pos {
	var sites []source.Pos
	for more := true; more; more = r.Accept("<") {
		file := r.String()
		r.Expect(":")
		line := r.Int()
		r.Expect(":")
		sites = append(sites, source.At(file, line, r.Int()))
	}
	var pos source.Pos
	for i := len(sites) - 1; i >= 0; i-- {
		pos = sites[i].CalledFrom(pos)
	}
	return pos
}

// TypedOp reads an operator and its type, if one is next.
func (r *Reader) TypedOp() (prim.Op, prim.Type, bool) {
	name, suffix, _ := strings.Cut(r.Peek(), ".")
	t, isType := prim.TypeNamed(suffix)
	if !isType {
		return 0, 0, false
	}
	return leaf(r, "an operator", func(string) (prim.Op, bool) { return prim.OpNamed(name) }), t, true
}

// AtConstant reports whether a constant is next.
func (r *Reader) AtConstant() bool {
	word := r.Peek()
	prefix, _, dotted := strings.Cut(word, ".") // as in f32.nan, but not floor.f32
	_, isType := prim.TypeNamed(prefix)
	return word == "true" || word == "false" || word == "unit" ||
		word != "" && (word[0] == '-' || '0' <= word[0] && word[0] <= '9' || dotted && isType)
}

func parseValue(word string) (prim.Value, bool) {
	switch word {
	case "unit":
		return prim.Value{Type: prim.Unit}, true
	case "true", "false":
		return prim.BoolValue(word == "true"), true
	}
	if prefix, bits, ok := strings.Cut(word, ".nan"); ok {
		t, _ := prim.TypeNamed(prefix)
		if bits == "" {
			return prim.FloatValue(t, math.NaN()), t.IsFloat()
		}
		n, err := strconv.ParseUint(bits[1:], 16, 64)
		return prim.FromBits(t, n), t.IsFloat() && err == nil
	}
	if prefix, ok := strings.CutSuffix(word, ".inf"); ok {
		name, negative := strings.CutPrefix(prefix, "-")
		t, _ := prim.TypeNamed(name)
		if negative {
			return prim.FloatValue(t, math.Inf(-1)), t.IsFloat()
		}
		return prim.FloatValue(t, math.Inf(1)), t.IsFloat()
	}
	cut := max(0, strings.LastIndexAny(word, "iuf"))
	t, _ := prim.TypeNamed(word[cut:])
	switch digits := word[:cut]; {
	case t.IsSigned():
		n, err := strconv.ParseInt(digits, 10, t.Bits())
		return prim.IntValue(t, n), err == nil
	case t.IsInt():
		n, err := strconv.ParseUint(digits, 10, t.Bits())
		return prim.FromBits(t, n), err == nil
	default:
		x, err := strconv.ParseFloat(digits, max(32, t.Bits()))
		return prim.FloatValue(t, x), t.IsFloat() && err == nil
	}
}

// numbered splits a name that has its number.
func (r *Reader) numbered(word string) (name int32, hint string, ok bool) {
	word, global := strings.CutPrefix(word, "@")
	cut := strings.LastIndexByte(word, '_')
	n, err := strconv.ParseUint(word[cut+1:], 10, 32)
	if cut < 0 || err != nil || n > r.maxName() {
		return 0, "", false
	}
	if global {
		return -int32(n), word[:cut], true
	}
	return int32(n), word[:cut], true
}

// Binder reads a name that is being bound. One without a number gets a new one,
// above all in the text.
func (r *Reader) Binder() (name int32, hint string) {
	word := r.Peek()
	name, hint, ok := r.numbered(word)
	if !ok {
		if word == "" || !isNameByte(word[0]) || r.AtConstant() {
			panic(r.Unexpected("a name"))
		}
		if r.plain == nil {
			r.plain = map[string]int32{}
			for other := range strings.FieldsFuncSeq(r.text, func(c rune) bool { return c > 127 || !isWordByte(byte(c)) }) {
				n, _, _ := r.numbered(other)
				r.lastPlain = max(r.lastPlain, n)
			}
		}
		r.lastPlain++
		name, hint, r.plain[word] = r.lastPlain, word, r.lastPlain
	}
	r.Next()
	return name, hint
}

// Name reads a name that is being used.
func (r *Reader) Name() int32 {
	return leaf(r, "a name in scope", func(word string) (int32, bool) {
		name, _, ok := r.numbered(word)
		if !ok {
			name, ok = r.plain[word]
		}
		return name, ok
	})
}
