package legalise

import (
	"math"
	"slices"

	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// The weight of code is about what a driver spends on building it, where a simple operator weighs 1.
const (
	branchWeight = 20
	loopWeight   = 60
	accessWeight = 8
	// A private block that is not indexed by a constant cannot be registers.
	privateAccessWeight = 30
	// A GPU has no instruction for a 64-bit division.
	divisionWeight = 50
	callWeight     = 25
	// heaviest keeps sums from overflowing.
	heaviest = math.MaxInt32
)

// weigh returns the weight of legal statements, given that of each call.
func (f *function) weigh(body []imp.Stmt, ofCall func(*imp.Call) int64) (weight int64) {
	add := func(n int64) bool { weight = min(weight+n, heaviest); return true }
	w := imp.Walker{
		OnIf:      func(*imp.If) bool { return add(branchWeight) },
		OnFor:     func(*imp.For) bool { return add(loopWeight) },
		OnLoop:    func(*imp.Loop) bool { return add(loopWeight) },
		OnCall:    func(s *imp.Call) bool { return add(ofCall(s)) },
		OnConvert: func(*imp.Convert) bool { return add(1) },
		OnApply: func(e *imp.Apply) bool {
			if (e.Op == prim.Quot || e.Op == prim.Rem) && e.Type.Bits() == 64 {
				return add(divisionWeight)
			}
			if e.Op.Cost() == prim.Library {
				return add(callWeight)
			}
			return add(1)
		},
		OnAddress: func(a imp.Address) bool {
			switch {
			case !f.isPrivate(a.Block):
				return add(accessWeight)
			case isConstant(a.Index):
				return add(1)
			default:
				return add(privateAccessWeight)
			}
		},
	}
	w.StmtList(body)
	return weight
}

// ownWeight leaves out the callees.
func (f *function) ownWeight(body ...imp.Stmt) int64 {
	return f.weigh(body, func(*imp.Call) int64 { return callWeight })
}

// inlinedWeight counts a callee at each of its calls.
func (f *function) inlinedWeight(body []imp.Stmt) int64 {
	return f.weigh(body, func(s *imp.Call) int64 { return f.byName[s.Fun].inlined })
}

func isConstant(e imp.Expr) bool {
	_, is := e.(*imp.Const)
	return is
}

const (
	// largestInRegisters is the bytes up to which RADV keeps a private block in registers whatever
	// indexes it. An access that is not by a constant then becomes a choice among all its elements.
	largestInRegisters = 256
	mostChoices        = 4096
)

// padPrivateBlocks makes blocks too large for that, if they would take many such choices.
// Those of one type and size are padded alike, since they may be passed to one function.
func padPrivateBlocks(functions []*function) {
	type kind struct {
		elem  prim.Type
		count int64
	}
	kindOf := func(block *imp.Decl) kind { return kind{block.Type, block.Count.(*imp.Const).Value.Int()} }
	choices := map[kind]int64{}
	for _, f := range functions {
		if !slices.ContainsFunc(f.Decls, func(d imp.Decl) bool { return d.Space == imp.Private }) {
			continue
		}
		w := imp.Walker{OnAddress: func(a imp.Address) bool {
			if f.isPrivate(a.Block) && !isConstant(a.Index) {
				k := kindOf(f.Decl(a.Block))
				choices[k] += k.count
			}
			return true
		}}
		w.StmtList(f.Stmts)
	}
	for _, f := range functions {
		for i := range f.Decls {
			if block := &f.Decls[i]; block.Space == imp.Private && choices[kindOf(block)] > mostChoices {
				block.Count = imp.Int(prim.I64, max(kindOf(block).count, int64(largestInRegisters/block.Type.Size()+1)))
			}
		}
	}
}
