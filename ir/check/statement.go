package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// body leaves its names in scope, for the caller to check the results.
func (c *typer) body(body *ir.Body) []ir.Atom {
	if body == nil {
		c.failf("a body is missing")
	}
	outer := c.stm
	for _, stm := range body.Stms {
		c.stm = stm
		c.statement(stm)
	}
	c.stm = outer
	return body.Results
}

func (c *typer) statement(stm *ir.Stm) {
	for _, cert := range stm.Certs {
		c.want("a certificate", ir.Var(cert), prim.Unit)
	}
	c.attributes(stm.Attrs)
	// finish checks what can be checked only once the results are in scope.
	var finish func()
	switch e := stm.Exp.(type) {
	case nil:
		c.failf("an expression is missing")
	case *ir.Identity:
		c.yieldsOperand(e.Value)
	case *ir.Opaque:
		c.yieldsOperand(e.Value)
	case *ir.Trace:
		c.yieldsOperand(e.Value)
	case *ir.Apply:
		c.apply(e)
	case *ir.Convert:
		c.scalar(e.Value)
		c.yieldsScalar(c.result().Type.Elem)
	case *ir.Bitcast:
		from, to := c.scalar(e.Value), c.result().Type.Elem
		if c.yieldsScalar(to); from.Size() != to.Size() {
			c.failf("%v and %v differ in width", from, to)
		}
	case *ir.Assert:
		c.assert(e)
	case *ir.Tunable:
		c.want("a default", e.Default, prim.I64)
		c.yieldsScalar(prim.I64)
	case *ir.Threshold:
		c.onHost()
		c.want("parallelism", e.Parallelism, prim.I64)
		c.yieldsScalar(prim.Bool)
	case *ir.Coalesces:
		c.onHost()
		c.yieldsScalar(prim.Bool)
	case *ir.Obtainable:
		c.onHost()
		c.poly(e.Count)
		c.yieldsScalar(prim.Bool)
	case *ir.Capacity, *ir.Limit:
		c.onHost()
		c.yieldsScalar(prim.I64)
	case *ir.SharedNeed:
		c.onHost()
		for _, size := range e.Sizes {
			c.want("a size", size, prim.I64)
		}
		c.yieldsScalar(prim.I64)

	case *ir.If:
		c.want("a condition", e.Cond, prim.Bool)
		for _, arm := range []*ir.Body{e.Then, e.Else} {
			c.nested(func() { c.receive("result", stm.Results, c.body(arm), substitution{}) })
		}
	case *ir.For:
		counter := c.scalar(e.Trips)
		if !counter.IsInt() {
			c.failf("a loop cannot count in %v", counter)
		}
		finish = c.loop(e.Init, e.State, e.Body, func() { c.declareScalar(&e.Index, counter) })
	case *ir.While:
		if e.Cond < 0 || e.Cond >= len(e.State) || !e.State[e.Cond].Type.Same(ir.Scalar(prim.Bool)) {
			c.failf("state variable %d is not a bool", e.Cond)
		}
		finish = c.loop(e.Init, e.State, e.Body, func() {})
	case *ir.Call:
		callee, known := c.callee(e.Fun), substitution{}
		c.receiveBlocks("parameter", callee.Params, e.Args, known, callee.PerThread)
		finish = func() { c.receive("the callee's result", callee.Results, ir.Atoms(stm.Results), known) }

	case *ir.Derivative:
		c.derivative(e)
	case *ir.CustomAdjoint:
		finish = c.customAdjoint(e)

	case *ir.Index:
		c.index(e)
	case *ir.Update:
		c.wantType("the new part", e.Value, c.slice(e.Array, e.Slice))
		c.yieldsOperand(ir.Var(e.Array))
	case *ir.FlatIndex:
		c.flatIndex(e)
	case *ir.FlatUpdate:
		c.wantType("the new part", ir.Var(e.Value), c.flatSlice(e.Array, e.Offset, e.Strides, c.array(e.Value).Type))
		c.yieldsOperand(ir.Var(e.Array))
	case *ir.Rearrange:
		c.rearrange(e)
	case *ir.Reshape:
		c.reshape(e)
	case *ir.Manifest:
		t := c.array(e.Array).Type
		if len(e.Order) > 0 {
			c.permutation(e.Order, t.Rank())
		}
		c.expect(c.result(), t)
	case *ir.ArrayLit:
		c.arrayLit(e)
	case *ir.ArrayConst:
		c.arrayConst(e)
	case *ir.Iota:
		t := c.arrayResult()
		if t.Rank() != 1 || !t.Elem.IsInt() {
			c.failf("an iota cannot have type %s", ir.Print(t))
		}
		c.want("the start", e.Start, t.Elem)
		c.want("the stride", e.Stride, t.Elem)
	case *ir.Replicate:
		t, row := c.arrayResult(), c.value(e.Value)
		c.expect(c.result(), ir.ArrayOf(row, t.Shape[:max(0, t.Rank()-row.Rank())]...))
	case *ir.Scratch:
		c.arrayResult()
	case *ir.Concat:
		t := c.arrayResult()
		for _, name := range e.Arrays {
			c.wantType("a part", ir.Var(name), ir.ArrayOf(t.Row(), c.array(name).Type.Shape[0]))
		}
	case *ir.Alloc:
		c.alloc(e)
	case *ir.Arena:
		c.arena(e)
	case *ir.Carve:
		c.carve(e)
	case *ir.LayoutOf:
		c.layoutOf(e)

	case *ir.OpenAcc:
		c.openOrClose(e.Array)
	case *ir.CloseAcc:
		c.openOrClose(e.Array)
	case *ir.Contribute:
		c.contribute(e)
	case *ir.Receipt:
		c.receipt(e)

	case *ir.Sweep:
		c.sweep([]ir.Axis{e.Axis}, nil, e.Scans, e.Reduces, e.Body)
	case *ir.Fold:
		c.sweep([]ir.Axis{e.Axis}, nil, nil, e.Ops, e.Body)
		if slices.ContainsFunc(c.stm.Results, func(p ir.Param) bool { return p.Type.IsArray() }) {
			c.failf("a fold yields an array")
		}
	case *ir.Scatter:
		c.scatter([]ir.Axis{e.Axis}, nil, e.Targets, nil, e.Body)
	case *ir.SegMap:
		if e.Group != nil {
			c.onHost()
			c.want("the size of a group", e.Group.Size, prim.I64)
			if e.Group.Room != nil {
				c.room(e.Group.Room)
			}
		}
		if e.Tile != nil && (e.Group != nil || e.Tile.Rows < -1 || e.Tile.Rows >= len(e.Space)-1) {
			c.failf("a tile has a group, or its rows are along no axis before the last")
		}
		c.inKernel(0, e.Space, func() { c.sweep(e.Space, e.Workers, nil, nil, e.Body) })
	case *ir.OneThread:
		c.onePoint(e.Body)
	case *ir.OneGroup:
		c.want("the size of a group", e.Size, prim.I64)
		c.want("a number of elements", e.Longest, prim.I64)
		c.want("a number of instructions", e.Work, prim.I64)
		c.onePoint(e.Body)
	case *ir.SegReduce:
		c.inKernel(2, e.Space, func() { c.sweep(e.Space, nil, nil, e.Ops, e.Body) })
	case *ir.SegScan:
		c.inKernel(1, e.Space, func() { c.sweep(e.Space, nil, e.Ops, nil, e.Body) })
	case *ir.SegScatter:
		if slices.ContainsFunc(e.Targets, func(t ir.Target) bool { return t.Combine != nil }) {
			c.failf("a scatter kernel's target has an operator")
		}
		c.inKernel(0, e.Space, func() { c.scatter(e.Space, e.Workers, e.Targets, e.Scan, e.Body) })
	case *ir.SegHist:
		if slices.ContainsFunc(e.Targets, func(t ir.Target) bool { return t.Combine == nil }) {
			c.failf("a histogram kernel's target has no operator")
		}
		c.inKernel(0, e.Space, func() { c.scatter(e.Space, nil, e.Targets, nil, e.Body) })
	}
	c.declareAll(stm.Results)
	c.noteOpen(stm)
	if finish != nil {
		finish()
	}
}

// attributes refuses what no source can spell, so that no pass hides a node in one.
func (c *typer) attributes(attrs []string) {
	for _, attr := range attrs {
		if attr == "" || strings.ContainsFunc(attr, isAlienToAttributes) {
			c.failf("no source can spell the attribute %q", attr)
		}
	}
}

func isAlienToAttributes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_'(),", r)
}

// result is the only one of the statement at hand.
func (c *typer) result() *ir.Param {
	c.count("result", len(c.stm.Results), 1)
	return &c.stm.Results[0]
}

func (c *typer) yieldsScalar(t prim.Type) { c.expect(c.result(), ir.Scalar(t)) }

func (c *typer) yieldsOperand(a ir.Atom) {
	c.expect(c.result(), c.typeOf(a))
	if a.IsVar() {
		c.placedAt(c.result(), c.lookup(a.Name).Home)
	}
}

func (c *typer) apply(e *ir.Apply) {
	if !e.Op.Accepts(e.Type) {
		c.failf("%v does not work on %v", e.Op, e.Type)
	}
	c.count("operands", len(e.Args), e.Op.Arity())
	for i, arg := range e.Args {
		c.want("an operand", arg, e.Op.Operand(e.Type, i))
	}
	c.yieldsScalar(e.Op.Result(e.Type))
}

func (c *typer) assert(e *ir.Assert) {
	c.want("a condition", e.Cond, prim.Bool)
	holes := 0
	for rest := e.Message; len(rest) > 1; rest = rest[1:] {
		if strings.HasPrefix(rest, "{}") {
			holes++
		}
		if rest[0] == '{' {
			rest = rest[1:]
		}
	}
	c.count("values for the message", len(e.Values), holes)
	for _, v := range e.Values {
		if !c.scalar(v).IsInt() {
			c.failf("%s is in a message but is not an integer", c.show(v))
		}
	}
	c.yieldsScalar(prim.Unit)
}

func (c *typer) loop(init []ir.Atom, state []ir.Param, body *ir.Body, declareIndex func()) (finish func()) {
	c.receive("state variable", state, init, substitution{})
	c.nested(func() {
		c.declareAll(state)
		declareIndex()
		c.receive("state variable", state, c.body(body), substitution{})
	})
	results := ir.Atoms(c.stm.Results)
	return func() { c.receive("the last state", state, results, substitution{}) }
}
