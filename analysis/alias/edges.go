package alias

import "github.com/futhgo/futhgo/ir"

// observer hears of every direct alias and every consumption in a node.
type observer struct {
	funs map[string]*ir.Fun
	// alias says that an array may use the memory of another, which may be global.
	alias   func(array, of ir.Name)
	consume func(array ir.Name)
}

func (o observer) observe(node ir.Node) {
	var w ir.Walker
	w.OnStm = func(stm *ir.Stm) bool {
		switch stm.Exp.(type) {
		case *ir.Apply, *ir.Convert, *ir.Assert:
		case *ir.Index:
			if stm.Results[0].Type.IsArray() {
				o.stm(stm)
			}
		default:
			o.stm(stm)
			w.Exp(stm.Exp)
		}
		return false
	}
	w.Node(node)
}

func (o observer) stm(stm *ir.Stm) {
	aliasing := ir.AliasingOf(stm.Exp, o.funs)
	for _, array := range aliasing.Consumed {
		o.consume(array)
	}
	if aliasing.Results == ir.Fresh {
		return
	}
	var sibling ir.Name
	for i, result := range stm.Results {
		if !result.Type.IsArray() {
			continue
		}
		switch e := stm.Exp.(type) {
		case *ir.If:
			o.alias(result.Name, e.Then.Results[i].Name)
			o.alias(result.Name, e.Else.Results[i].Name)
		case *ir.For, *ir.While:
			init, state, body := ir.LoopOf(e)
			o.alias(result.Name, state[i].Name)
			o.alias(state[i].Name, init[i].Name)
			o.alias(state[i].Name, body.Results[i].Name)
		default:
			if call, ok := e.(*ir.Call); ok && o.funs[call.Fun].Results[i].Unique {
				continue
			}
			if sibling != 0 {
				o.alias(result.Name, sibling)
				continue
			}
			sibling = result.Name
			for _, operand := range aliasing.Operands {
				o.alias(result.Name, operand)
			}
		}
	}
}
