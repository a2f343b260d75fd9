package check

import "github.com/futhgo/futhgo/ir"

// An Overlap is a place that needs an array in memory of its own, and does not get one.
// A copy there mends it. Either Stm or Body is set.
type Overlap struct {
	Array *ir.Param
	// Stm consumes the array.
	Stm *ir.Stm
	// Body yields the array as the Result with this index.
	Body   *ir.Body
	Result int
}

// An OverlapFinder turns the rule of consumption into a list of things to mend, for the
// functions of a program that keeps all the other rules.
type OverlapFinder struct {
	unit
	found []Overlap
	// yieldsGlobal has the functions so far that may return the memory of a constant.
	yieldsGlobal map[string]bool
}

// NewOverlapFinder returns a finder for the functions of program.
func NewOverlapFinder(program *ir.Program) *OverlapFinder {
	o := &OverlapFinder{yieldsGlobal: map[string]bool{}}
	o.unit = unit{stage: program.Stage, funs: program.FunsByName(), globals: map[ir.Name]*ir.Param{}, finder: o}
	for _, constant := range program.Constants {
		for i, global := range constant.Globals {
			o.globals[global.Name] = &constant.Globals[i]
		}
	}
	return o
}

// In lists overlaps in fun, perhaps with repeats. It should have seen the callees of fun.
// Mending one overlap can show another, so ask again until there is none.
func (o *OverlapFinder) In(fun *ir.Fun) []Overlap {
	o.found = nil
	o.checkConsumption(fun, false)
	return o.found
}

// overlap reports a broken rule of consumption. It returns only to a finder.
func (c *consumer) overlap(at Overlap, format string, args ...any) {
	if c.finder == nil {
		c.failf(format, args...)
	}
	c.finder.found = append(c.finder.found, at)
}

func (c *consumer) yielded(body *ir.Body, i int) Overlap {
	return Overlap{Array: c.state(body.Results[i].Name).param, Body: body, Result: i}
}
