package ir

import "slices"

// HasAttr reports whether the statement has this attribute.
func (s *Stm) HasAttr(attr string) bool { return slices.Contains(s.Attrs, attr) }

// With returns a statement like s that computes e.
func (s *Stm) With(e Exp) *Stm { return s.Binding(s.Results, e) }

// Binding returns a statement like s that binds these results to e.
func (s *Stm) Binding(results []Param, e Exp) *Stm {
	changed := *s
	changed.Exp, changed.Results = e, results
	return &changed
}

// After returns a statement like s that also depends on these certificates.
func (s *Stm) After(certs []Name) *Stm {
	changed := *s
	changed.Certs = slices.Concat(s.Certs, certs)
	return &changed
}

// HasAttr reports whether the function has this attribute.
func (f *Fun) HasAttr(attr string) bool { return slices.Contains(f.Attrs, attr) }

// FunsByName indexes the functions.
func (p *Program) FunsByName() map[string]*Fun {
	funs := make(map[string]*Fun, len(p.Funs))
	for _, f := range p.Funs {
		funs[f.Name] = f
	}
	return funs
}

// Globals indexes the globals of all constants.
func (p *Program) Globals() map[Name]Param {
	globals := map[Name]Param{}
	for _, c := range p.Constants {
		for _, g := range c.Globals {
			globals[g.Name] = g
		}
	}
	return globals
}

// Folded counts the results of the scans and reductions, which precede the mapped ones.
func (e *Sweep) Folded() int { return OperandCount(e.Scans) + OperandCount(e.Reduces) }

// OperandCount counts the values on one side of all the operators.
func OperandCount(ops []*Operator) (n int) {
	for _, op := range ops {
		n += len(op.Neutral)
	}
	return n
}
