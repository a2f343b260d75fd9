package pull

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/analysis/effects"
	"github.com/futhgo/futhgo/analysis/uses"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// element is the code that computes one element of a product, from its indices.
type element struct {
	indices []ir.Atom
	stms    []*ir.Stm
	// certs are those of the inner maps.
	certs []ir.Name
	value ir.Atom

	cost.Size
	reads []*ir.Index
}

// maxElement bounds the code of an element. The simplifier can share that much, as it
// must for the elements of a tuple.
const maxElement = 100

// elementOf returns the code for a result of a map, or nil if that is more than
// sequential code on scalars.
func elementOf(stm *ir.Stm, result ir.Name) *element {
	code := new(element)
	if !code.enter(stm, result) || code.Statements > maxElement {
		return nil
	}
	ir.Each(code.body(), func(stm *ir.Stm) {
		if read, ok := stm.Exp.(*ir.Index); ok {
			code.reads = append(code.reads, read)
		}
	})
	return code
}

func (code *element) enter(stm *ir.Stm, result ir.Name) bool {
	space, body := asMap(stm)
	if e, ok := stm.Exp.(*ir.Sweep); ok && len(code.indices) == 0 { // the producer itself may also fold
		space, body = []ir.Axis{e.Axis}, e.Body
	}
	if body == nil || len(body.Stms) > 4*maxElement {
		return false
	}
	code.indices = append(code.indices, ir.Indices(space)...)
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
	if !code.add(needed[:len(needed)-1]) || code.loops() || code.Dearest > prim.Simple {
		return false
	}
	code.certs = append(code.certs, inner.Certs...)
	return code.enter(inner, code.value.Name)
}

func (code *element) add(stms []*ir.Stm) bool {
	if !effects.Only(&ir.Body{Stms: stms}, effects.Straight|effects.Loops) {
		return false
	}
	for _, stm := range stms {
		if len(code.certs) > 0 {
			stm = stm.After(code.certs)
		}
		code.stms = append(code.stms, stm)
	}
	code.Size = cost.SizeOf(code.body())
	return true
}

func (code *element) body() *ir.Body { return &ir.Body{Stms: code.stms} }
func (code *element) loops() bool    { return code.Effects.Has(effects.Loops) }
func (code *element) fails() bool    { return code.Effects.Has(effects.Asserts) }
