package ir

// Sharing says where the array results of an expression get their memory from.
type Sharing uint8

const (
	// Fresh results share memory with nothing that is still usable. That covers
	// updates and scatters, whose results take over what they consume.
	Fresh Sharing = iota
	// FromOperands results may alias Aliasing.Operands and each other, except the
	// results that a callee declares unique, which are fresh.
	FromOperands
	// FromArms result i aliases result i of any of the [ArmsOf] the expression.
	FromArms
	// FromState result i is a loop's last State[i], which aliases Init[i] and
	// result i of the body. If the state is consumed, it is fresh instead and the
	// loop consumes Init[i]. A state variable is consumed if the body consumes it,
	// or passes an alias of it on to a state variable that is consumed.
	FromState
)

// Aliasing is what an expression does to the memory of its operands. It leaves
// out what the statements in the expression's bodies do.
type Aliasing struct {
	Results Sharing
	// Operands may include scalars and blocks, which alias nothing.
	Operands []Name
	// Consumed operands, and all that alias them, are dead afterwards. They alias
	// no other operand, and the expression's bodies do not read them.
	Consumed []Name
}

// AliasingOf is the one definition of aliasing and consumption, which the
// checker enforces and the analyses rely on. It looks callees up in funs.
func AliasingOf(exp Exp, funs map[string]*Fun) Aliasing {
	switch e := exp.(type) {
	case *Identity:
		return viewOf(e.Value.Name)
	case *Opaque:
		return viewOf(e.Value.Name)
	case *Trace:
		return viewOf(e.Value.Name)
	case *Index:
		return viewOf(e.Array)
	case *FlatIndex:
		return viewOf(e.Array)
	case *Rearrange:
		return viewOf(e.Array)
	case *Reshape:
		return viewOf(e.Array)
	case *Update:
		return Aliasing{Consumed: []Name{e.Array}}
	case *FlatUpdate:
		return Aliasing{Consumed: []Name{e.Array}}
	case *OpenAcc:
		return Aliasing{Consumed: []Name{e.Array}}
	case *CloseAcc:
		return Aliasing{Consumed: []Name{e.Array}}
	case *Scatter:
		return scatterInto(e.Targets)
	case *SegScatter:
		return scatterInto(e.Targets)
	case *SegHist:
		return scatterInto(e.Targets)
	case *If, *OneThread, *OneGroup:
		return Aliasing{Results: FromArms}
	case *For, *While:
		return Aliasing{Results: FromState}
	case *Call:
		return callOf(funs[e.Fun], e.Args)
	case *Apply, *Convert, *Bitcast, *Assert, *Tunable, *Threshold, *Capacity, *Coalesces, *Limit, *SharedNeed, *Alloc, *Obtainable, *LayoutOf, *Arena, *Carve,
		*Manifest, *ArrayLit, *ArrayConst, *Iota, *Replicate, *Scratch, *Concat, *Contribute, *Receipt,
		*Derivative, *CustomAdjoint, *Sweep, *Fold, *SegMap, *SegReduce, *SegScan:
	}
	return Aliasing{}
}

// SourceOf returns the array that result i of an expression views or takes over, or zero.
// A call, a branch and a loop have none.
func SourceOf(exp Exp, i int) Name {
	if _, isCall := exp.(*Call); isCall {
		return 0
	}
	switch aliasing := AliasingOf(exp, nil); {
	case len(aliasing.Operands) > 0:
		return aliasing.Operands[0]
	case len(aliasing.Consumed) > 0:
		return aliasing.Consumed[i]
	default:
		return 0
	}
}

func viewOf(operand Name) Aliasing {
	if operand == 0 {
		return Aliasing{}
	}
	return Aliasing{Results: FromOperands, Operands: []Name{operand}}
}

func scatterInto(targets []Target) (a Aliasing) {
	for _, target := range targets {
		a.Consumed = append(a.Consumed, target.Dests...)
	}
	return a
}

func callOf(callee *Fun, args []Atom) Aliasing {
	a := Aliasing{Results: FromOperands}
	for i, param := range callee.Params {
		switch {
		case len(param.Type.Shape) == 0:
		case param.Unique:
			a.Consumed = append(a.Consumed, args[i].Name)
		default:
			a.Operands = append(a.Operands, args[i].Name)
		}
	}
	return a
}
