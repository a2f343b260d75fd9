package ranges

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// program is a random straight line of operations on bytes, so that much wraps. Its inputs
// are the names 1 to 3: any a and b, and an index below a.
type program struct {
	facts  *Facts
	elem   prim.Type
	random *rand.Rand
	// defs has the definition of each name from 4 on.
	defs []*ir.Apply
	ints []ir.Atom
}

const firstDefined = 4

var (
	arithmetic = []prim.Op{
		prim.Add, prim.Add, prim.Sub, prim.Sub, prim.Mul, prim.Div, prim.Quot, prim.Mod, prim.Rem, prim.Neg,
		prim.Abs, prim.Min, prim.Max, prim.And, prim.Or, prim.Shl, prim.Shr, prim.Select,
	}
	relations = []prim.Op{prim.Lt, prim.Lt, prim.Le, prim.Le, prim.Eq, prim.Ne}
	edges     = []int64{-128, -127, -100, -2, -1, 0, 1, 2, 3, 5, 28, 64, 126, 127}
)

func newProgram(random *rand.Rand, elem prim.Type) *program {
	p := &program{facts: New(&ir.Fun{}, nil), elem: elem, random: random, ints: ir.Vars([]ir.Name{1, 2, 3})}
	p.facts.Bind([]ir.Param{{Name: 1, Type: ir.Scalar(elem)}, {Name: 2, Type: ir.Scalar(elem)}}, nil)
	p.facts.BindIndex(ir.Param{Name: 3, Type: ir.Scalar(elem)}, ir.Var(1))
	return p
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (p *program) operand() ir.Atom {
	if p.random.IntN(4) == 0 {
		return ir.Const(prim.IntValue(p.elem, pick[int64](p.random, 0, 1, 1, 2, -1, 100)))
	}
	return pick(p.random, p.ints...)
}

func (p *program) let(op prim.Op, t prim.Type, args ...ir.Atom) ir.Atom {
	e, name := &ir.Apply{Op: op, Type: t, Args: args}, ir.Name(firstDefined+len(p.defs))
	p.defs = append(p.defs, e)
	p.facts.Bind([]ir.Param{{Name: name, Type: ir.Scalar(op.Result(t))}}, e)
	return ir.Var(name)
}

func (p *program) addInteger() {
	op := pick(p.random, arithmetic...)
	args := []ir.Atom{p.operand(), p.operand()}
	if op == prim.Select {
		args = append([]ir.Atom{p.condition()}, args...)
	}
	p.ints = append(p.ints, p.let(op, p.elem, args[:op.Arity()]...))
}

func (p *program) condition() ir.Atom {
	if p.random.IntN(5) == 0 {
		return p.let(pick(p.random, prim.And, prim.Or), prim.Bool, p.condition(), p.condition())
	}
	return p.let(pick(p.random, relations...), p.elem, p.operand(), p.operand())
}

// eachRun evaluates the program on inputs near zero and the ends of their type.
func (p *program) eachRun(visit func(valueOf func(ir.Atom) int64)) {
	values := make([]prim.Value, firstDefined+len(p.defs))
	value := func(a ir.Atom) prim.Value {
		if a.IsVar() {
			return values[a.Name]
		}
		return a.Const
	}
	var args [3]prim.Value
	for n := range len(edges) * len(edges) * len(edges) {
		for name := 1; name < firstDefined; name, n = name+1, n/len(edges) {
			values[name] = prim.IntValue(p.elem, edges[n%len(edges)])
		}
		if i := values[3].Int(); i < 0 || i >= values[1].Int() {
			continue
		}
		for k, e := range p.defs {
			for j, arg := range e.Args {
				args[j] = value(arg)
			}
			values[firstDefined+k] = prim.Eval(e.Op, e.Type, args[:len(e.Args)]...)
		}
		visit(func(a ir.Atom) int64 { return value(a).Int() })
	}
}

func (p *program) String() (text string) {
	for k, e := range p.defs {
		text += fmt.Sprintf("\n%d = %v.%v%v", firstDefined+k, e.Op, e.Type, e.Args)
	}
	return text
}

// answer is something that the analysis says is certain.
type answer struct {
	what  string
	holds func(valueOf func(ir.Atom) int64) bool
}

// answers asks for every interval, every order of two integers, and proofs of some conditions.
func (p *program) answers() (all []answer, proofs int) {
	for _, a := range p.ints {
		x := p.facts.Interval(a)
		all = append(all, answer{fmt.Sprint(a.Name, " is in ", x), func(of func(ir.Atom) int64) bool { return x.Contains(of(a)) }})
		for _, b := range p.ints {
			if gap := p.random.Int64N(3) - 1; p.facts.AtMost(a, b, gap) {
				all = append(all, answer{fmt.Sprint(a.Name, "+", gap, " <= ", b.Name), func(of func(ir.Atom) int64) bool { return of(a)+gap <= of(b) }})
			}
		}
	}
	for range 4 {
		if claim := p.condition(); p.facts.Prover().Proves(claim) {
			proofs++
			all = append(all, answer{fmt.Sprint(claim.Name, " is true"), func(of func(ir.Atom) int64) bool { return of(claim) == 1 }})
		}
	}
	return all, proofs
}

// TestAnswersAreNeverWrong asks both under an assumption and after it is released.
func TestAnswersAreNeverWrong(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(5, 6)), 0
	for range 1500 {
		p := newProgram(random, pick(random, prim.I8, prim.I8, prim.U8))
		for range random.IntN(4) {
			p.addInteger()
		}
		outer, mark, guard, taken := len(p.ints), p.facts.Mark(), p.condition(), random.IntN(2) == 0
		p.facts.Assume(guard, taken)
		for range 1 + random.IntN(3) {
			p.addInteger()
		}
		inside, proofs := p.answers()
		p.facts.Release(mark)
		p.ints = p.ints[:outer]
		outside, _ := p.answers()
		proved += proofs
		both := append(inside, outside...)
		p.eachRun(func(valueOf func(ir.Atom) int64) {
			answers := outside
			if (valueOf(guard) == 1) == taken {
				answers = both
			}
			for _, a := range answers {
				if !a.holds(valueOf) {
					t.Fatalf("assuming that %d is %v, it is said that %s, but not for the inputs %d, %d and %d of:%v",
						guard.Name, taken, a.what, valueOf(ir.Var(1)), valueOf(ir.Var(2)), valueOf(ir.Var(3)), p)
				}
			}
		})
	}
	if proved < 1000 {
		t.Errorf("only %d conditions were proved", proved)
	}
}
