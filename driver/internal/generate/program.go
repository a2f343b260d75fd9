package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/prim"
)

// Program has the entry point main, whose arguments have the sizes n and m.
type Program struct {
	seed   uint64
	params []variable
	work   workload
	// strict is set if all that can fail is needed for a result.
	strict bool
	frugal bool
	// definitions are the constants, the functions and last main.
	definitions []definition
}

type definition struct {
	name, heading string
	bodies        []*term
}

// New returns the program of a seed.
func New(seed uint64) *Program {
	p := &Program{seed: seed}
	g := &generator{Rand: p.random(1)}
	all := []prim.Type{prim.I8, prim.U8, prim.I16, prim.U16, prim.I32, prim.I32, prim.U32, prim.I64, prim.I64, prim.U64, prim.F32, prim.F64}
	for range 1 + g.IntN(3) {
		g.elems = append(g.elems, pick(g, all...))
	}
	top := scope{generator: g, sizes: []string{pick(g, "1", "2", "4"), pick(g, "3", "5", "17")}, fuel: 3}
	for range g.IntN(3) {
		g.begin(3)
		body := top.term(top.anyKind(2))
		var name string
		top, name = top.bind(body.kind)
		top.variables[len(top.variables)-1].name = "(copy " + name + ")" // no function may return a constant's memory
		p.definitions = append(p.definitions, definition{name, fmt.Sprintf("def %s : %v", name, body.kind), []*term{body}})
	}
	g.reckless = g.oneIn(12) // not in constants, which fail or not by when they are computed
	top.sizes = append(top.sizes, "m", "m", "n", "n")
	for range g.IntN(3) {
		inner := top.over("5")
		f := function{name: g.fresh("fun"), param: inner.anyKind(1), returns: inner.anyKind(1)}
		inner, param := inner.bind(f.param)
		inner.fuel = 5
		g.begin(6)
		heading := fmt.Sprintf("#[noinline]\ndef %s (n: i64) (m: i64) (depth: i64) (spare: i64) (%s: %v) : (%v, i64, i64)", f.name, param, f.param, f.returns)
		body := inner.term(f.returns)
		if g.oneIn(6) {
			body = recursive(inner, f, body)
		}
		// Some calls use the second result, and none the third.
		p.definitions = append(p.definitions, definition{f.name, heading, []*term{body, plain(kind{}, "spare"), plain(kind{}, "assert (§ == 0) n")}})
		f.work = g.work
		g.functions = append(g.functions, f)
	}
	g.begin(0)
	main := definition{name: "main", heading: "def main [n] [m]"}
	for _, sizes := range [][]string{nil, {"m"}, {"n"}, {"n", "m"}} {
		top, _ = top.bind(kind{g.elem(), sizes})
		param := top.variables[len(top.variables)-1]
		p.params, main.heading = append(p.params, param), fmt.Sprintf("%s (%s: %v)", main.heading, param.name, param.kind)
	}
	for range 1 + g.IntN(2) {
		top.fuel, g.room = 6+g.IntN(4), pick(g, 8, 12, 16, 24, 48)
		k := top.anyKind(1)
		if size, _ := top.size(k); !g.oneIn(5) {
			k = k.within(size)
		}
		main.bodies = append(main.bodies, top.term(k))
	}
	if !g.reckless && g.oneIn(8) {
		p.strict, g.room = true, 4
		main.bodies = append(main.bodies, failing(top))
	}
	p.definitions, p.work = append(p.definitions, main), g.work
	return p
}

// recursive makes a function call itself once before it ends as base does.
func recursive(s scope, f function, base *term) *term {
	s.fuel = 3
	after, result := s.bind(f.returns)
	return form(f.returns, "if depth == 0 then @\n else let ($0, _, _) = $1 n m (depth - 1) (spare / (1 - §)) @ in @", words(result, f.name), base, s.term(f.param), after.term(f.returns))
}

func (p *Program) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(p.seed, stream)) }

// Strict reports whether every failure of the defused program is one that no compiler may drop.
func (p *Program) Strict() bool { return p.strict }

// Tolerance is the relative error that a float result may have.
func (p *Program) Tolerance() float64 {
	if p.frugal {
		return 1e-6
	}
	return 0
}

// Source is the program's text.
func (p *Program) Source() string { return strings.ReplaceAll(p.text(), mark, "1i64") }

// Defused is the same program, but it would do no harm to run the code that it does not need.
func (p *Program) Defused() string { return strings.ReplaceAll(p.text(), mark, "0i64") }

// text leaves out the definitions that nothing uses.
func (p *Program) text() (text string) {
	for _, d := range slices.Backward(p.definitions) {
		if d.name != "main" && !slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n()[],", r) }), d.name) {
			continue
		}
		var bodies []string
		for _, body := range d.bodies {
			bodies = append(bodies, body.String())
		}
		text = fmt.Sprintf("%s =\n (%s)\n\n", d.heading, strings.Join(bodies, ",\n ")) + text
	}
	return text
}

// Arguments returns those of main for these sizes.
func (p *Program) Arguments(n, m int64) (args []values.Value) {
	random := p.random(2)
	for _, param := range p.params {
		var shape []int64
		for _, size := range param.kind.sizes {
			shape = append(shape, map[string]int64{"n": n, "m": m}[size])
		}
		args = append(args, Value(random, param.kind.elem, shape))
	}
	return args
}

// Value returns an array or scalar of whole numbers, most of them small.
func Value(random *rand.Rand, elem prim.Type, shape []int64) values.Value {
	v, count := values.Value{Elem: elem, Shape: shape}, int64(1)
	for _, size := range shape {
		count *= size
	}
	for range count {
		x := prim.IntValue(prim.I64, random.Int64N(40)-8)
		if elem.IsInt() && random.IntN(8) == 0 {
			x.Bits = random.Uint64()
		}
		v.Data = prim.Convert(elem, x).Append(v.Data)
	}
	return v
}
