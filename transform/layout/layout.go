package layout

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/prim"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/internal/tiling"
)

// Pass gives kernels a version whose accesses coalesce.
var Pass = transform.Pass{Name: "layout", From: ir.GPU, To: ir.GPU, Optional: true, Run: run}

const (
	// longRow is the fewest bytes in a row that is worth transposing. The threads'
	// shorter rows all stay in the first cache while they are walked.
	longRow = 64
	// fewestThreads is how many must be side by side for their accesses to coalesce.
	fewestThreads = 16
	// fewestColumns is that for a product, where they are the lanes of a CPU's narrowest vector.
	fewestColumns = 8
	// fewestRepeats is how often a CPU must read each element for the copy to pay. Its vector
	// lanes then load neighbours where they would gather.
	fewestRepeats = 4
	// rowsOfTile is about how many points share a read in a product on a CPU.
	rowsOfTile = 8
)

// arranger works on the host code of one function.
type arranger struct {
	ctx     *transform.Context
	b       *ir.Builder
	choices map[*ir.Stm]choice
	// around lists the branches and loops around the present statement, and depth says
	// in how many of them each name is bound.
	around []*frame
	depth  map[ir.Name]int
	// written has the arrays that were written in full where they are bound.
	written map[ir.Name]bool
}

// frame is a loop, or an arm of a branch.
type frame struct {
	// cond is that of a branch, and taken its value in this arm.
	cond          ir.Atom
	taken, isLoop bool
	// before are the statements that have been hoisted out of a loop.
	before []*ir.Stm
}

func run(ctx *transform.Context, prog *ir.Program) (*ir.Program, error) {
	globals := prog.Globals()
	return ctx.EachFun(prog, func(fun *ir.Fun) (*ir.Fun, error) {
		a := &arranger{ctx: ctx, b: ir.HostBuilderFor(fun, globals), depth: map[ir.Name]int{}, written: map[ir.Name]bool{}}
		a.choices = transform.Survey(ctx, a.b, fun, choose)
		return a.b.Finish(fun, a.body(fun.Body)), nil
	})
}

func (a *arranger) body(body *ir.Body) *ir.Body {
	return a.b.Rebuild(body, func(stm *ir.Stm) {
		a.b.Emit(a.statement(stm))
		ir.Record(a.depth, stm.Results, len(a.around))
		if ir.Is[*ir.SegMap](stm) || ir.Is[*ir.SegScan](stm) {
			for _, result := range stm.Results {
				a.written[result.Name] = true
			}
		}
	})
}

func (a *arranger) within(f *frame, body *ir.Body, binders ...ir.Param) *ir.Body {
	a.around = append(a.around, f)
	ir.Record(a.depth, binders, len(a.around))
	body = a.body(body)
	a.around = a.around[:len(a.around)-1]
	a.b.Emit(f.before...)
	return body
}

func (a *arranger) statement(stm *ir.Stm) *ir.Stm {
	switch e := stm.Exp.(type) { // partial
	case *ir.If:
		return stm.With(&ir.If{Cond: e.Cond, Then: a.within(&frame{cond: e.Cond, taken: true}, e.Then), Else: a.within(&frame{cond: e.Cond}, e.Else)})
	case *ir.For:
		return stm.With(ir.WithBody(e, a.within(&frame{isLoop: true}, e.Body, append(slices.Clip(e.State), e.Index)...)))
	case *ir.While:
		return stm.With(ir.WithBody(e, a.within(&frame{isLoop: true}, e.Body, e.State...)))
	default:
		if c := a.affordable(a.choices[stm]); len(c.rows) > 0 {
			return a.kernel(stm, c)
		}
		return stm
	}
}

func mayBeLong(elem prim.Type, row []ir.Atom) bool {
	return elem != prim.Unit && !cost.AtMost(cost.Bytes(ir.Type{Elem: elem, Shape: row}), longRow-1)
}

// choice is what a kernel's first version would do.
type choice struct {
	threads ir.Atom
	walks   []*walk
	// isProduct is set if the kernel has tiles of several rows, which a GPU stages whichever way they lie.
	isProduct bool
	// rows are the types of what a thread reads or yields. One of them must be long.
	rows []ir.Type
}

func (c choice) fewestThreads() int64 {
	if c.isProduct {
		return fewestColumns
	}
	return fewestThreads
}

// choose returns a choice without rows if a kernel needs no other version.
func choose(b *ir.Builder, stm *ir.Stm) (c choice) {
	space := ir.SpaceOf(stm.Exp)
	if len(space) == 0 || ir.IsGroupKernel(stm.Exp) {
		return c
	}
	c.threads = space[len(space)-1].Size
	m, isMap := stm.Exp.(*ir.SegMap)
	c.isProduct = isMap && m.Tile != nil && m.Tile.Rows != tiling.NoRows
	if n, constant := c.threads.Int(); constant && n < c.fewestThreads() || ir.Contributes(stm) {
		return c
	}
	if c.walks = walksIn(b, stm); c.isProduct {
		c.walks = list.Filter(c.walks, func(w *walk) bool { return len(w.repeats) > 0 })
	}
	for _, w := range c.walks {
		array := b.Lookup(w.array)
		c.rows = append(c.rows, ir.Type{Elem: array.Type.Elem, Shape: array.Type.Shape[w.dim+1:]})
	}
	for _, p := range stm.Results {
		if isMap && !c.isProduct && mayBeLong(p.Type.Elem, p.Type.Shape[len(space):]) {
			c.rows = append(c.rows, ir.Type{Elem: p.Type.Elem, Shape: p.Type.Shape[len(space):]})
		}
	}
	return c
}

// affordable leaves out the walks that few threads may take, if the array would be copied in
// each trip of a loop that does not write all of it anyway.
func (a *arranger) affordable(c choice) choice {
	for i, w := range slices.Backward(c.walks) {
		if w.isSure {
			continue
		}
		level := a.hoistTo(c, w)
		if level < 0 {
			level = len(a.around)
		}
		since := 0
		if a.written[w.array] {
			since = a.depth[w.array]
		}
		if slices.ContainsFunc(a.around[min(since, level):level], func(f *frame) bool { return f.isLoop }) {
			c.walks, c.rows = slices.Delete(slices.Clone(c.walks), i, i+1), slices.Delete(slices.Clone(c.rows), i, i+1)
			return a.affordable(c)
		}
	}
	return c
}

func (a *arranger) kernel(stm *ir.Stm, c choice) *ir.Stm {
	b := a.b
	b.Pos = stm.Pos
	version := func(e ir.Exp) []ir.Atom {
		own := stm.Binding(b.Instances(stm.Results, map[ir.Name]ir.Atom{}), e)
		b.Emit(own)
		return ir.Atoms(own.Results)
	}
	cond := a.worthwhile(c)
	coalesced := b.Body(func() []ir.Atom {
		copies := map[*ir.Index]ir.Name{}
		for _, w := range c.walks {
			transposed := a.transposed(c, w)
			list.Assign(copies, w.reads, transposed.Name)
		}
		redirect := ir.Mapper{OnIndex: func(e *ir.Index) *ir.Index {
			if copies[e] == 0 {
				return e
			}
			return &ir.Index{Array: copies[e], Slice: e.Slice}
		}}
		e := redirect.Exp(stm.Exp)
		if len(c.rows) > len(c.walks) {
			interleaved := *e.(*ir.SegMap)
			interleaved.Interleaved, e = true, &interleaved
			a.note("", "on a GPU, long rows that the threads yield are interleaved, and then transposed")
		}
		return version(ir.Copied(b, e))
	})
	plain := b.Body(func() []ir.Atom { return version(stm.Exp) })
	return &ir.Stm{Exp: &ir.If{Cond: cond, Then: coalesced, Else: plain}, Results: stm.Results, Pos: stm.Pos}
}

func (a *arranger) note(subject, text string) {
	a.ctx.Note(transform.Note{Pos: a.b.Pos, Topic: transform.Access, Subject: subject, Text: text})
}

// worthwhile emits whether to take the first version. Copying an array of which the
// kernel reads only a little could cost any amount more than it saves.
func (a *arranger) worthwhile(c choice) ir.Atom {
	b := a.b
	atLeast := func(x, y ir.Poly) ir.Atom { return b.Apply(prim.Le, b.Poly(y), b.Poly(x)) }
	var long ir.Atom
	for i, row := range c.rows {
		if slices.ContainsFunc(c.rows[:i], row.Same) {
			continue
		}
		if this := atLeast(ir.Product(row.Shape...), ir.PolyConst(longRow/int64(row.Elem.Size()))); i == 0 {
			long = this
		} else {
			long = b.Apply(prim.Or, long, this)
		}
	}
	pays := b.Let("", ir.Scalar(prim.Bool), &ir.Coalesces{})
	onCPU, fewest := ir.Bool(true), int64(fewestRepeats)
	if c.isProduct {
		pays, onCPU, fewest = ir.Bool(false), b.Apply(prim.Not, pays), fewestRepeats*rowsOfTile
	}
	for _, w := range c.walks {
		if len(w.repeats) > 0 {
			pays = b.Apply(prim.Or, pays, b.Apply(prim.And, onCPU, atLeast(a.product(w.repeats), ir.PolyConst(fewest))))
		}
	}
	cond := b.Apply(prim.And, pays, long)
	cond = b.Apply(prim.And, cond, atLeast(ir.PolyOf(c.threads), ir.PolyConst(c.fewestThreads())))
	for _, w := range c.walks {
		if read, all := a.product(w.count), ir.Product(b.Lookup(w.array).Type.Shape...); !read.Same(all) {
			cond = b.Apply(prim.And, cond, atLeast(read.Mul(ir.PolyConst(2)), all))
		}
	}
	return cond
}

// product multiplies integers of any type.
func (a *arranger) product(factors []ir.Atom) ir.Poly {
	return ir.Product(list.Map(factors, func(factor ir.Atom) ir.Atom { return a.b.Convert(prim.I64, factor) })...)
}

// transposed returns a copy of an array with the threads' dimension innermost.
func (a *arranger) transposed(c choice, w *walk) ir.Atom {
	b := a.b
	array := b.Lookup(w.array)
	order := append(slices.Delete(ir.InOrder(array.Type.Rank()), w.dim, w.dim+1), w.dim)
	copyOf := func(from ir.Atom) ir.Atom {
		return b.Let(array.Hint, b.TypeOf(from), &ir.Manifest{Array: from.Name, Order: order})
	}
	text := "transposed on a GPU if its rows are long, since each thread walks along one"
	if c.isProduct {
		text = "transposed on a CPU if it is read often, so that the columns of a tile lie side by side"
	} else if len(w.repeats) > 0 {
		text += "; on a CPU too, if it is read often"
	}
	if array.Hint == "" {
		text = "an array is " + text
	}
	level := a.hoistTo(c, w)
	if level < 0 {
		a.note(array.Hint, text)
		return copyOf(array.Atom())
	}
	a.note(array.Hint, text+"; once, before the loop")
	// Where the version will not be taken, the copy is of no rows.
	first := func(of, rows ir.Atom) ir.Atom { return b.Index(of, ir.Span(ir.Int(0), rows, ir.Int(1))) }
	var early ir.Atom
	loop := a.around[level]
	loop.before = append(loop.before, b.Collect(func() {
		wanted := a.worthwhile(c)
		for _, f := range a.around[level:] {
			if f.taken {
				wanted = b.Apply(prim.And, wanted, f.cond)
			} else if !f.isLoop {
				wanted = b.Apply(prim.And, wanted, b.Apply(prim.Not, f.cond))
			}
		}
		early = copyOf(first(array.Atom(), b.Apply(prim.Select, wanted, array.Type.Shape[0], ir.Int(0))))
	})...)
	return first(early, array.Type.Shape[0])
}

// hoistTo returns the outermost loop before which an array is known, and whether the
// kernel will want it transposed. It returns -1 if there is none.
func (a *arranger) hoistTo(c choice, w *walk) (level int) {
	needs := []ir.Atom{ir.Var(w.array), c.threads}
	for _, row := range c.rows {
		needs = append(needs, row.Shape...)
	}
	for _, other := range c.walks {
		needs = slices.Concat(needs, other.count, other.repeats, a.b.Lookup(other.array).Type.Shape)
	}
	level = -1
	for i, f := range slices.Backward(a.around) {
		needs = append(needs, f.cond)
		if slices.ContainsFunc(needs, func(x ir.Atom) bool { return a.depth[x.Name] > i }) {
			break
		}
		if f.isLoop {
			level = i
		}
	}
	return level
}
