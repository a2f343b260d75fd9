package check

import (
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

var deviceBlock = valueType{space: imp.Device}

func (c *checker) body(stmts []imp.Stmt) {
	outer := c.stmt
	for _, stmt := range stmts {
		c.stmt = stmt
		c.statement(stmt)
	}
	c.stmt = outer
}

func (c *checker) statement(stmt imp.Stmt) {
	switch s := stmt.(type) {
	case *imp.Assign:
		c.assign(s.Var, c.value(s.Value))
	case *imp.Store:
		c.access(s.To, s.Mask)
		c.expectLanes(s.To.Type, s.Mask != nil, s.Value)
	case *imp.If:
		c.expect(prim.Bool, s.Cond)
		c.body(s.Then)
		c.body(s.Else)
	case *imp.For:
		c.countedLoop(s)
	case *imp.Loop:
		c.loopBody(s.Body)
	case *imp.Break:
		c.require(c.loopDepth > 0, "there is no loop to leave")
	case *imp.Return:
		c.returns = true
	case *imp.Call:
		c.call(s)

	case *imp.Barrier:
		c.synchronise()
	case *imp.Shuffle:
		c.synchronise()
		c.expect(prim.U32, s.Value)
		c.expect(prim.I32, s.From)
		c.assign(s.Var, valueType{elem: prim.U32})
	case *imp.Fence:
	case *imp.Atomic:
		c.atomic(s)

	case *imp.Alloc:
		c.assign(s.Var, deviceBlock)
		c.elementType(s.Type)
		c.expect(prim.I64, s.Count...)
	case *imp.Release:
		c.assign(s.Var, deviceBlock)
	case *imp.FailureBlock:
		c.assign(s.Var, deviceBlock)
		if s.Turn != 0 {
			c.assign(s.Turn, valueType{elem: prim.I32})
		}
	case *imp.Launch:
		c.launch(s)
	case *imp.Copy:
		c.address(s.To)
		c.address(s.From)
		c.require(s.To.Type.Size() == s.From.Type.Size(), "%v is copied to %v", s.From.Type, s.To.Type)
		c.expect(prim.I64, s.Count)
	case *imp.Upload:
		c.address(s.To)
		c.require(len(s.Data)%s.To.Type.Size() == 0, "%d bytes are not whole elements of %v", len(s.Data), s.To.Type)
	case *imp.Raise:
		c.message(s.Message, len(s.Values))
		for _, v := range s.Values {
			c.scalar(v)
		}
	case *imp.Trace:
		c.trace(s)
	case *imp.Mark:
		for _, figure := range s.Figures {
			c.require(c.scalar(figure) == prim.F64, "a figure is not an f64")
		}
	case *imp.Pack:
		c.pack(s)
	}
}

func (c *checker) loopBody(body []imp.Stmt) {
	c.loopDepth++
	c.body(body)
	c.loopDepth--
}

func (c *checker) countedLoop(s *imp.For) {
	t := c.scalar(s.From)
	c.require(t.IsInt(), "a loop counts in %v", t)
	c.assign(s.Var, valueType{elem: t})
	c.expect(t, s.To, s.Step)
	if s.Independent != nil {
		c.expect(prim.Bool, s.Independent)
		_, known := s.Independent.(*imp.Const)
		c.require(c.device == nil || known, "it is not settled whether the iterations are independent")
	}
	pin := func(by int) {
		w := imp.Walker{OnUse: func(name imp.Name) { c.lookup(name).pinned += by }}
		w.ExprList([]imp.Expr{imp.Var(s.Var), s.To, s.Step})
	}
	pin(1)
	c.loopBody(s.Body)
	pin(-1)
}

func (c *checker) synchronise() {
	c.require(c.place == kernelBody, "a device function waits for other threads")
	c.synchronises = true
}

func (c *checker) call(s *imp.Call) {
	fun := c.deviceFuns[s.Fun]
	if c.place == hostFunction {
		fun = c.hostFuns[s.Fun]
	}
	c.require(fun != nil, "there is no function %s to call here", s.Fun)
	c.arguments(s.Fun, fun.Params, s.Args)
	c.require(len(s.Results) == len(fun.Results), "%s has %d results, not %d", s.Fun, len(fun.Results), len(s.Results))
	for i, result := range s.Results {
		c.assign(result, typeOf(fun.Results[i]))
	}
}

func (c *checker) arguments(callee string, params []imp.Decl, args []imp.Expr) {
	c.require(len(args) == len(params), "%s takes %d arguments, not %d", callee, len(params), len(args))
	for i, arg := range args {
		switch got, want := c.value(arg), typeOf(params[i]); {
		case got.isBlock() && want.isBlock() && c.device == nil:
			// The specialiser makes a version of the function for the space of each block.
		case want.fixed:
			c.require(got == want, "got %v where %v of %v is needed", got, want, want.elem)
		default:
			c.assignable(want, got)
		}
	}
}

func (c *checker) launch(s *imp.Launch) {
	kernel := c.kernels[s.Kernel]
	c.require(kernel != nil, "there is no kernel %s", s.Kernel)
	c.arguments(s.Kernel, kernel.Params, s.Args)
	c.require(len(s.Statics) == len(kernel.Statics), "%s takes %d statics, not %d", s.Kernel, len(kernel.Statics), len(s.Statics))
	c.expect(prim.I64, s.Statics...)
	c.expect(prim.I64, s.Groups, s.GroupSize)
	for _, figure := range []imp.Expr{s.CopiedBytes, s.Points, s.UnmergedBytes, s.FloorBytes} {
		if figure != nil {
			c.expect(prim.I64, figure)
		}
	}
}

func (c *checker) atomic(s *imp.Atomic) {
	space, t := c.address(s.At), s.At.Type
	exists := t.IsInt() && t.Bits() == 32 && space != imp.Private
	if space == imp.Device && t.Bits() >= 32 && s.Op != imp.AtomicLoad && s.Op != imp.AtomicStore {
		exists = t.IsInt() || s.Op == imp.AtomicAdd
	}
	c.require(exists, "there is no %v of %v in %v memory", s.Op, t, space)
	c.expect(t, s.Value)
	if s.Op == imp.AtomicCompareExchange || s.Expected != nil {
		c.require(s.Op == imp.AtomicCompareExchange, "%v has an expected value", s.Op)
		c.expect(t, s.Expected)
	}
	if s.Old != 0 {
		c.require(s.Op != imp.AtomicStore, "%v has no result", s.Op)
		c.assign(s.Old, valueType{elem: t})
	}
}

// trace allows units, which have no other place in this IR.
func (c *checker) trace(s *imp.Trace) {
	if s.Shape == nil {
		if constant, ok := s.Value.(*imp.Const); !ok || constant.Value.Type != prim.Unit {
			c.scalar(s.Value)
		}
		return
	}
	from := s.From
	if from.Type == prim.Unit {
		from.Type = prim.U8
	}
	c.address(from)
	c.expect(prim.I64, s.Shape...)
}

func (c *checker) pack(s *imp.Pack) {
	const totals = 3
	c.require(len(s.Results) == totals+len(s.Parts), "packing %d parts has %d results, not %d", len(s.Parts), totals+len(s.Parts), len(s.Results))
	for _, part := range s.Parts {
		c.expect(prim.I64, part.Count)
	}
	for _, moment := range s.Live {
		for _, part := range moment.Parts {
			c.require(0 <= part && part < len(s.Parts), "there is no part %d", part)
		}
	}
	for _, result := range s.Results {
		c.assign(result, valueType{elem: prim.I64})
	}
}
