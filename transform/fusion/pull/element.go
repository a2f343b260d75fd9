package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// element is the code that computes one element of a product, from its indices.
type element struct {
	indices []ir.Name
	stms    []*ir.Stm
	// certs are those of the inner maps.
	certs []ir.Name
	value ir.Atom

	// size counts all statements, and reads are among them.
	size               int
	reads              []*ir.Index
	fails, loops, dear bool
}

// maxElement bounds the code of an element. The simplifier can share that much, as it
// must for the elements of a tuple.
const maxElement = 100

// elementOf returns the code for a result of a map, or nil if that is more than
// sequential code on scalars.
func elementOf(stm *ir.Stm, result ir.Name) *element {
	code := new(element)
	if !code.enter(stm, result) || code.size > maxElement {
		return nil
	}
	return code
}

func (code *element) enter(stm *ir.Stm, result ir.Name) bool {
	space, body := asMap(stm)
	if body == nil || len(body.Stms) > 4*maxElement {
		return false
	}
	for _, a := range space {
		code.indices = append(code.indices, a.Index.Name)
	}
	at := slices.Index(ir.Names(stm.Results), result)
	code.value = body.Results[at]
	needed := uses.NeededFor(body, code.value)
	if t := stm.Results[at].Type; t.Rank() == len(space) {
		return t.Elem != prim.Unit && code.add(needed)
	}
	if len(needed) == 0 {
		return false
	}
	// What comes before the inner map will be repeated for each of its elements.
	inner := needed[len(needed)-1]
	if !code.add(needed[:len(needed)-1]) || code.loops || code.dear {
		return false
	}
	code.certs = append(code.certs, inner.Certs...)
	return code.enter(inner, code.value.Name)
}

func (code *element) add(stms []*ir.Stm) bool {
	for _, stm := range stms {
		if len(code.certs) > 0 {
			stm = new(*stm)
			stm.Certs = slices.Concat(stm.Certs, code.certs)
		}
		code.stms = append(code.stms, stm)
	}
	return !ir.Any(&ir.Body{Stms: stms}, func(stm *ir.Stm) bool { return !code.measure(stm) })
}

func (code *element) measure(stm *ir.Stm) bool {
	code.size++
	switch e := stm.Exp.(type) {
	case *ir.Identity, *ir.Convert, *ir.Bitcast, *ir.If:
	case *ir.Apply:
		code.dear = code.dear || e.Op.Cost() > prim.Simple
	case *ir.Index:
		code.reads = append(code.reads, e)
	case *ir.Assert:
		code.fails = true
	case *ir.For, *ir.While:
		code.loops = true
	default:
		return false
	}
	return !slices.ContainsFunc(stm.Results, func(p ir.Param) bool { return p.Type.IsArray() })
}

func (code *element) isOwnIndex(read *ir.Index) bool {
	return slices.EqualFunc(read.Slice, code.indices, func(d ir.DimIndex, index ir.Name) bool { return d == ir.At(ir.Var(index)) })
}
