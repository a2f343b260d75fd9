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
		switch stm.Exp.(type) { // partial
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
	switch aliasing.Results {
	case ir.Fresh:
	case ir.FromArms, ir.FromState:
		ir.EachPassed(stm, func(to ir.Param, from ir.Atom) {
			if to.Type.IsArray() {
				o.alias(to.Name, from.Name)
			}
		})
	case ir.FromOperands:
		call, isCall := stm.Exp.(*ir.Call)
		sources := aliasing.Operands
		for i, result := range stm.Results {
			if !result.Type.IsArray() || isCall && o.funs[call.Fun].Results[i].Unique {
				continue
			}
			for _, source := range sources {
				o.alias(result.Name, source)
			}
			if isCall { // its other results alias the operands through this one
				sources = []ir.Name{result.Name}
			}
		}
	}
}
