package narrow

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// edges returns the numbers around each power of two, of both signs.
func edges() (numbers []int64) {
	for bit := range 64 {
		for near := int64(-1); near <= 1; near++ {
			numbers = append(numbers, 1<<bit+near, -1<<bit+near)
		}
	}
	return numbers
}

func TestReciprocal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{32, 64} {
		mask := uint64(math.MaxUint64) >> (64 - width)
		var numbers []uint64
		for _, n := range edges() {
			numbers = append(numbers, uint64(n)&mask, random.Uint64()&mask>>random.IntN(width))
		}
		for _, d := range numbers {
			if d == 0 || d > mask>>1 {
				continue
			}
			m, shift := reciprocal(d, width)
			for _, n := range numbers {
				// A wrong multiplier shows first beside a multiple of d.
				for _, x := range []uint64{n, n / d * d, (n/d*d - 1) & mask} {
					high, low := bits.Mul64(m, x)
					sum, carry := bits.Add64(high<<(64-width)|low>>width, x, 0)
					if got := sum>>shift | carry<<(64-shift); got != x/d || m > mask {
						t.Fatalf("%d / %d in %d bits is %d, by the multiplier %d", x, d, width, got, m)
					}
				}
			}
		}
	}
}

// thread runs a kernel, and records what it stores.
type thread struct {
	*testing.T
	vars         map[imp.Name]prim.Value
	group, local int64
	stores       []prim.Value
	// small says that only the low half of an index matters.
	small bool
}

const testGroupSize = 64

func (t *thread) value(expr imp.Expr, want prim.Type) (v prim.Value) {
	switch e := expr.(type) {
	case *imp.Const:
		v = e.Value
	case *imp.Ref:
		v = t.vars[e.Var]
	case *imp.Convert:
		v = prim.Convert(e.To, t.value(e.Value, e.From))
	case *imp.Where:
		v = prim.IntValue(prim.I32, []int64{t.local, t.group, testGroupSize}[e.Coordinate])
	case *imp.Apply:
		args := make([]prim.Value, len(e.Args))
		for i, arg := range e.Args {
			args[i] = t.value(arg, e.Op.Operand(e.Type, i))
		}
		v = prim.Eval(e.Op, e.Type, args...)
	default:
	}
	if want != 0 && v.Type != want {
		t.Fatalf("%s is %v, not a %v", imp.Print(expr), v, want)
	}
	return v
}

func (t *thread) run(body []imp.Stmt) {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *imp.Assign:
			t.vars[s.Var] = t.value(s.Value, t.vars[s.Var].Type)
		case *imp.Store:
			index := prim.Convert(prim.I64, t.value(s.To.Index, 0))
			if t.small {
				index = prim.Convert(prim.U32, index)
			}
			t.stores = append(t.stores, index, t.value(s.Value, s.To.Type))
		case *imp.If:
			if t.value(s.Cond, prim.Bool).Bool() {
				t.run(s.Then)
			} else {
				t.run(s.Else)
			}
		case *imp.For:
			typ := t.vars[s.Var].Type
			t.vars[s.Var] = t.value(s.From, typ)
			for trips := 0; trips < 5 && prim.Eval(prim.Lt, typ, t.vars[s.Var], t.value(s.To, typ)).Bool(); trips++ {
				t.run(s.Body)
				t.vars[s.Var] = prim.Eval(prim.Add, typ, t.vars[s.Var], t.value(s.Step, typ))
			}
		default:
		}
	}
}

func storesOf(t *testing.T, kernel *imp.Kernel, scalars []uint64, group, local int64, small bool) []prim.Value {
	th := &thread{T: t, vars: map[imp.Name]prim.Value{}, group: group, local: local, small: small}
	for i, param := range kernel.Params {
		th.vars[param.Name] = prim.FromBits(param.Type, scalars[i])
	}
	for _, decl := range kernel.Locals {
		th.vars[decl.Name] = prim.FromBits(decl.Type, 0)
	}
	th.run(kernel.Body)
	return th.stores
}

// author writes a random kernel, whose first parameter is a block.
type author struct {
	*rand.Rand
	imp.Writer
	kernel imp.Kernel
	// scope has the variables that are set.
	scope []imp.Decl
}

var (
	testTypes = []prim.Type{prim.I64, prim.I64, prim.I64, prim.I64, prim.U64, prim.I32, prim.U32, prim.I8}
	testOps   = []prim.Op{
		prim.Add, prim.Add, prim.Sub, prim.Mul, prim.Div, prim.Mod, prim.Quot, prim.Rem, prim.Neg, prim.Abs, prim.Sgn,
		prim.Min, prim.Max, prim.And, prim.Or, prim.Xor, prim.Not, prim.Shl, prim.Shr, prim.Select, prim.MulHi,
	}
	testEdges = edges()
)

func pick[T any](a *author, among []T) T { return among[a.IntN(len(among))] }

func (a *author) number() int64 {
	switch a.IntN(4) {
	case 0:
		return pick(a, testEdges)
	case 1:
		return pick(a, assumable[:]).Hi - a.Int64N(2)
	default:
		return a.Int64N(40) - 2
	}
}

func (a *author) expr(t prim.Type, depth int) imp.Expr {
	switch choice := a.IntN(10); {
	case t == prim.Bool && choice < 2 && depth > 0:
		return imp.Op(pick(a, []prim.Op{prim.And, prim.Or, prim.Xor}), t, a.expr(t, depth-1), a.expr(t, depth-1))
	case t == prim.Bool:
		on := pick(a, testTypes)
		return imp.Op(prim.Eq+prim.Op(a.IntN(4)), on, a.expr(on, depth-1), a.expr(on, depth-1))
	case depth > 0 && choice < 7:
		op := pick(a, testOps)
		args := make([]imp.Expr, op.Arity())
		for i := range args {
			args[i] = a.expr(op.Operand(t, i), depth-1)
		}
		return imp.Op(op, t, args...)
	case choice%4 == 0:
		return imp.Int(t, a.number())
	case choice == 9:
		return convert(prim.I32, t, &imp.Where{Coordinate: imp.Coordinate(a.IntN(3))})
	}
	v := pick(a, a.scope)
	return convert(v.Type, t, imp.Var(v.Name))
}

func (a *author) declare(list *[]imp.Decl, decl imp.Decl) imp.Decl {
	decl.Name = imp.Name(len(a.kernel.Params) + len(a.kernel.Locals) + 1)
	*list = append(*list, decl)
	return decl
}

// stmts assigns only its own variables and those in state, which no loop bound reads.
func (a *author) stmts(depth int, state []imp.Decl) {
	defer func(scope int) { a.scope = a.scope[:scope] }(len(a.scope))
	nested := func() []imp.Stmt { return a.Collect(func() { a.stmts(depth-1, state) }) }
	for range 2 + a.IntN(4) {
		switch t, choice := pick(a, testTypes), a.IntN(9); {
		case choice == 0 && depth > 0:
			a.Emit(&imp.If{Cond: a.expr(prim.Bool, 2), Then: nested(), Else: nested()})
		case choice == 1 && depth > 0:
			counter := a.declare(&a.kernel.Locals, imp.Decl{Type: t})
			loop := &imp.For{Var: counter.Name, From: a.expr(t, 1), To: a.expr(t, 1), Step: a.expr(t, 0)}
			a.scope = append(a.scope, counter)
			loop.Body = nested()
			a.scope = a.scope[:len(a.scope)-1]
			a.Emit(loop)
		case choice == 2:
			v := pick(a, state)
			a.Emit(&imp.Assign{Var: v.Name, Value: imp.Op(pick(a, testOps[:8]), v.Type, imp.Var(v.Name), a.expr(v.Type, 1))})
		case choice < 6:
			value := a.expr(t, 2)
			v := a.declare(&a.kernel.Locals, imp.Decl{Type: t})
			a.Emit(&imp.Assign{Var: v.Name, Value: value})
			a.scope = append(a.scope, v)
		default:
			v, to := pick(a, append(state, a.scope...)), pick(a, append(testTypes, prim.F32))
			a.Emit(&imp.Store{To: imp.Address{Block: 1, Type: to, Index: a.expr(prim.I64, 2)}, Value: convert(v.Type, to, imp.Var(v.Name))})
		}
	}
}

func (a *author) write() *imp.Kernel {
	a.declare(&a.kernel.Params, imp.Decl{Space: imp.Device})
	for _, t := range []prim.Type{prim.I64, prim.I64, prim.I64, pick(a, testTypes)} {
		a.scope = append(a.scope, a.declare(&a.kernel.Params, imp.Decl{Type: t}))
	}
	var state []imp.Decl
	for range 2 {
		v := a.declare(&a.kernel.Locals, imp.Decl{Type: pick(a, testTypes)})
		a.Emit(&imp.Assign{Var: v.Name, Value: a.expr(v.Type, 1)})
		state = append(state, v)
	}
	a.stmts(2, slices.Clip(state))
	a.kernel.Body = a.Stmts
	return &a.kernel
}

func (a *author) launch() Launch {
	launch := Launch{Groups: pick(a, []int64{1, 1000, 1<<22 - 1, 1 << 22, 1 << 24, math.MaxInt32}), MostBytes: 1<<31 - a.Int64N(8)}
	for _, param := range a.kernel.Params {
		launch.Scalars = append(launch.Scalars, prim.IntValue(max(param.Type, prim.I8), a.number()).Bits)
	}
	return launch
}

// A launch of more than 2^31 threads needs no memory here, since one thread is run.
func TestAdmittedLaunchesStoreTheSame(t *testing.T) {
	admitted := 0
	for seed := range uint64(4000) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 3))}
		kernel := a.write()
		launch := a.launch()
		n := For(Target{GroupSize: testGroupSize}, launch)
		narrowed := n.Kernel(kernel)
		if !n.Guard().Admits(launch) {
			t.Fatalf("seed %d: the kernel does not admit the launch that it was made for", seed)
		}
		for range 16 {
			if n.Guard().Admits(launch) {
				admitted++
				group, local := pick(a, []int64{0, launch.Groups / 2, launch.Groups - 1}), a.Int64N(2)*(testGroupSize-1)
				small := launch.MostBytes < 1<<31
				want := storesOf(t, kernel, launch.Scalars, group, local, small)
				got := storesOf(t, narrowed, n.Guard().Extend(slices.Clone(launch.Scalars)), group, local, small)
				if !slices.Equal(got, want) {
					t.Fatalf("seed %d, %+v, thread %d of group %d: got %v, want %v\n%s\n%s",
						seed, launch, local, group, got, want, imp.Print(kernel), imp.Print(narrowed))
				}
			}
			launch = a.launch()
		}
	}
	if admitted < 8000 {
		t.Errorf("only %d launches were admitted", admitted)
	}
}

func TestIndexArithmeticIsNarrowAndHasNoDivision(t *testing.T) {
	prog, err := imp.Parse(`program{kernels: [kernel{name: "k",
		params: [decl{name: out, type: f32, space: device}, decl{name: n, type: i64}, decl{name: stride, type: i64}],
		locals: [decl{name: flat, type: i64}, decl{name: i, type: i64}],
		body: [
			assign{var: flat, value: convert{from: i32, to: i64, value: where{coordinate: groupID}}},
			for{var: i, from: mul.i64(flat, n), to: min.i64(mul.i64(n, 2i64), stride), step: 1i64, body: [
				store{to: address{block: out, type: f32, index: mul.i64(mul.i64(div.i64(i, n), stride), stride)},
					value: convert{from: i64, to: f32, value: mod.i64(sub.i64(i, 1i64), n)}}]}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	launch := Launch{Groups: 10, Scalars: []uint64{0, 1000, 7}, MostBytes: 1 << 20}
	n := For(Target{GroupSize: testGroupSize}, launch)
	body := n.Kernel(prog.Kernels[0]).Body
	for _, stmt := range body[len(body)-1].(*imp.For).Body {
		if text := imp.Print(stmt); strings.Contains(text, "64") || strings.Contains(text, "div.") || strings.Contains(text, "mod.") {
			t.Errorf("the loop has %s", text)
		}
	}
	for _, beyond := range []Launch{
		{Groups: 1 << 25, Scalars: launch.Scalars},
		{Groups: 10, Scalars: launch.Scalars, MostBytes: 1 << 31},
		{Groups: 10, Scalars: []uint64{0, 0, 7}},
		{Groups: 10, Scalars: []uint64{0, 1<<32 + 1000, 7}},
		{Groups: 10, Scalars: []uint64{0, 1000, math.MaxUint64}},
	} {
		if n.Guard().Admits(beyond) {
			t.Errorf("%+v is admitted", beyond)
		}
	}
}
