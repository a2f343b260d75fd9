package ir

// IsControl reports whether e is a branch or a loop.
func IsControl(e Exp) bool {
	switch e.(type) { // partial
	case *If, *For, *While:
		return true
	default:
		return false
	}
}

// ArmsOf returns the bodies of which e runs one, once, and yields its results as they
// are: the two of an If, or that of a OneThread or a OneGroup.
func ArmsOf(e Exp) []*Body {
	switch e := e.(type) { // partial
	case *If:
		return []*Body{e.Then, e.Else}
	case *OneThread:
		return []*Body{e.Body}
	case *OneGroup:
		return []*Body{e.Body}
	default:
		return nil
	}
}

// LoopOf returns what a For and a While have in common, or nothing for another
// expression.
func LoopOf(exp Exp) (init []Atom, state []Param, body *Body) {
	switch e := exp.(type) { // partial
	case *For:
		return e.Init, e.State, e.Body
	case *While:
		return e.Init, e.State, e.Body
	default:
		return nil, nil, nil
	}
}

// WithState returns a loop like e with this state and body. A While's condition
// is at the index that moved gives for its old one, or where it was if moved is nil.
func WithState(e Exp, init []Atom, state []Param, body *Body, moved func(int) int) Exp {
	if loop, ok := e.(*For); ok {
		return &For{Init: init, Trips: loop.Trips, Index: loop.Index, State: state, Body: body, IsStrip: loop.IsStrip}
	}
	cond := e.(*While).Cond
	if moved != nil {
		cond = moved(cond)
	}
	return &While{Init: init, Cond: cond, State: state, Body: body}
}

// WithBody returns a loop like e with another body.
func WithBody(e Exp, body *Body) Exp {
	init, state, _ := LoopOf(e)
	return WithState(e, init, state, body, nil)
}

// EachPassed visits every value that a statement with arms, or a loop, hands on to
// one of its results or state variables.
func EachPassed(stm *Stm, visit func(to Param, from Atom)) {
	for _, arm := range ArmsOf(stm.Exp) {
		for i, result := range stm.Results {
			visit(result, arm.Results[i])
		}
	}
	init, state, body := LoopOf(stm.Exp)
	for i, p := range state {
		visit(stm.Results[i], p.Atom())
		visit(p, init[i])
		visit(p, body.Results[i])
	}
}
