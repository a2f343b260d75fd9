package infer

import (
	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/scope"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

// A type can double at each expression, and grows whenever a variable in it is solved. So its
// size is known only at the end. Until then, the walks over types are counted instead.

// stepsAtOnce lets the check of one expression walk the largest type many times.
const stepsAtOnce = 20 * limits.TypeParts

// effort is the work on types since the last expression began or ended.
type effort struct {
	at    diag.Span
	steps int
}

// exp checks an expression within the limits.
func (in *inferrer) exp(e syntax.Exp) typed.Exp {
	outer := in.effort.at
	in.effort = effort{at: e.Pos()}
	in.Enter(in.effort.at)
	checked := in.bareExp(e)
	in.Leave()
	in.effort = effort{at: outer}
	t, v := in.follow(typeOf(checked))
	if _, isPrim := t.(typed.Prim); !isPrim && (v == nil || v.prims == 0) {
		in.compound = append(in.compound, checked.Info())
	}
	return checked
}

// head is follow as a step of a walk.
func (in *inferrer) head(t typed.Type) (typed.Type, *variable) {
	if in.effort.steps++; in.effort.steps > stepsAtOnce {
		scope.Fail(limits.TypeTooLarge(in.effort.at))
	}
	return in.follow(t)
}

// measure checks the size of every type, which lets the later phases walk them freely.
func (in *inferrer) measure(signature typed.Type) {
	gauge := limits.Gauge{Follow: func(t typed.Type) typed.Type {
		t, _ = in.follow(t)
		return t
	}}
	for _, node := range in.compound {
		scope.Require(gauge.Check(node.Span, node.Type))
	}
	for _, v := range in.variables {
		scope.Require(gauge.Check(v.span, &v.named))
	}
	scope.Require(gauge.Check(in.effort.at, signature))
}
