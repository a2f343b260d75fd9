package steps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/analysis/variance"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/transform/inline"
	"github.com/futhgo/futhgo/transform/simplify"
)

const (
	// maxStatements bounds a kernel, since a driver's time to build one grows faster than its length.
	maxStatements = 2500
	// maxInlined bounds the statements of callees in all the kernels of a function.
	maxInlined = 2 * maxStatements
	// maxConstant bounds the bytes of a constant array, which a kernel writes element by element.
	maxConstant = 1024
)

const tooLong = "it is too long for one kernel"

// copier makes host code fit for a workgroup.
type copier struct {
	*versioner
	bodies ir.Mapper
	// reshapes has those so far, by their results.
	reshapes uses.Definitions
	// leftDeadCode is set once a statement has lost a use.
	leftDeadCode bool
	// hidesIntra is as in ir.Threshold.
	hidesIntra bool
	obstacle   string
}

// copyForGroup returns a copy of a loop that a workgroup can run, or else why there is none.
// It emits the arithmetic that the copy need not repeat.
func (c *copier) copyForGroup(loop *ir.Stm) (own *ir.Stm, obstacle string) {
	v := c.versioner
	if slices.ContainsFunc(loop.Results, func(p ir.Param) bool { return p.Type.HasSizeIn(loop.Results) }) {
		return nil, changingSize
	}
	c.bodies.OnBody = func(body *ir.Body) *ir.Body { return v.b.Rebuild(body, c.statement) }
	inlinable := v.inlinable
	own = c.bodies.Stm(loop)
	if c.obstacle != "" {
		return nil, c.obstacle
	}
	if ir.Exceeds(own, maxStatements) {
		return nil, tooLong
	}
	_, _, body := ir.LoopOf(own.Exp)
	if v.inlinable < inlinable {
		body = v.simplified(body)
	} else if c.leftDeadCode {
		body = simplify.WithoutDeadCode(body)
	}
	own = ir.Copied(v.b, own.With(ir.WithBody(own.Exp, body)))
	_, _, body = ir.LoopOf(own.Exp)
	arithmetic, body := variance.BoundIn(own).TakeArithmetic(body)
	v.b.Emit(arithmetic...)
	return own.With(ir.WithBody(own.Exp, body)), ""
}

func (c *copier) refuse(format string, args ...any) {
	c.obstacle = cmp.Or(c.obstacle, fmt.Sprintf(format, args...))
}

func (c *copier) statement(stm *ir.Stm) {
	if c.obstacle != "" {
		return
	}
	c.guards.Add(stm)
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		if guard := c.guards.Threshold(e); guard != nil {
			c.hidesIntra = c.hidesIntra || guard.Version == ir.Intra
			c.splice(stm, e.Else)
			return
		}
	case *ir.Call:
		if callee := c.callees()[e.Fun]; callee.staysOnHost {
			c.refuse("only the host can make the call at %v", stm.Pos)
		} else if callee.hasArrays {
			c.inline(stm, c.funs[e.Fun])
			return
		}
	case *ir.Reshape:
		stm = c.reshape(stm, e)
	case *ir.Update, *ir.SegScatter, *ir.SegHist:
		if c.writeUnflattened(stm) {
			return
		}
	case *ir.Trace:
		c.refuse("only the host can trace, at %v", stm.Pos)
	case *ir.ArrayConst:
		if len(e.Data) > maxConstant {
			c.refuse(tooLong)
		}
	case *ir.SegMap:
		if e.Group != nil {
			c.refuse("the nest at %v asks for workgroups of its own", stm.Pos)
		}
	}
	if ir.IsControl(stm.Exp) {
		stm = c.bodies.Stm(stm)
	}
	c.b.Emit(stm)
}

// splice emits an arm in place of its branch.
func (c *copier) splice(branch *ir.Stm, arm *ir.Body) {
	c.leftDeadCode = true
	for _, stm := range arm.Stms {
		c.statement(stm.After(branch.Certs))
	}
	for i, value := range arm.Results {
		var e ir.Exp = &ir.Identity{Value: value}
		if !c.b.TypeOf(value).Same(branch.Results[i].Type) {
			e = &ir.Reshape{Array: value.Name}
		}
		c.b.Emit(branch.Binding(branch.Results[i:i+1:i+1], e))
	}
}

func (c *copier) inline(call *ir.Stm, fun *ir.Fun) {
	if c.inlinable <= 0 {
		c.refuse(tooLong)
		return
	}
	c.inlinable -= 1 + cost.SizeOf(fun.Body).Statements
	for _, stm := range c.b.Collect(func() { inline.Call(c.b, call, fun) }) {
		c.statement(stm)
	}
}

// simplified simplifies a body as a function of what it uses. The names that it binds are
// not declared, and may be taken later.
func (v *versioner) simplified(body *ir.Body) *ir.Body {
	fun := &ir.Fun{Name: v.fun.Name, Body: body, Results: v.b.Like(body.Results)}
	given := map[ir.Name]bool{}
	var give func(name ir.Name)
	give = func(name ir.Name) {
		if name > 0 && !given[name] {
			p := v.b.Lookup(name)
			for _, size := range p.Type.Shape {
				give(size.Name)
			}
			given[name], fun.Params = true, append(fun.Params, p)
		}
	}
	for _, name := range ir.Free(body) {
		give(name)
	}
	for i := range fun.Results {
		fun.Results[i].Unique = fun.Results[i].IsArray()
	}
	fun.Names = v.b.Names()
	return simplify.Fun(v.ctx, fun, v.funs, v.globals).Body
}
