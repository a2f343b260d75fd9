package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// A glossary knows how to speak of the variables of one function.
type glossary struct {
	fun     *ir.Fun
	clock   *cost.Clock
	binders map[ir.Name]ir.Param
	// definitions holds the statement that binds a name, if one does.
	definitions map[ir.Name]*ir.Stm
	// lengths has "length xs" for a size of a named array.
	lengths map[ir.Name]string
	// lines has the line in the user's files at which a variable is bound, or else the nearest before.
	lines map[ir.Name]int
	// tenants lists the arrays that are made in a block, in program order.
	tenants map[ir.Name][]ir.Name
	// workers has "thread" or "workgroup" for the ID of a kernel's workers.
	workers map[ir.Name]string
}

func newGlossary(fun *ir.Fun, program *ir.Program, names sourceNames) *glossary {
	g := &glossary{
		fun: fun, clock: cost.NewClock(fun, program.Globals()), binders: program.Globals(), definitions: map[ir.Name]*ir.Stm{}, lengths: map[ir.Name]string{},
		tenants: map[ir.Name][]ir.Name{}, workers: map[ir.Name]string{}, lines: map[ir.Name]int{},
	}
	line := fun.Pos.User().Line
	walker := ir.Walker{
		OnParam: func(p ir.Param) bool {
			if stm := g.definitions[p.Name]; stm != nil && p.Type.IsArray() {
				p.Hint = names.of(p.Hint, stm.Pos, p.Type.Elem)
				g.noteArray(p, stm)
			}
			g.binders[p.Name], g.lines[p.Name] = p, cmp.Or(g.lines[p.Name], line)
			for dim, size := range p.Type.Shape {
				if p.Hint != "" && size.IsVar() && g.lengths[size.Name] == "" {
					g.lengths[size.Name] = "length " + p.Hint + strings.Repeat("[0]", dim)
				}
			}
			return false
		},
		OnStm: func(stm *ir.Stm) bool {
			if isUsers(stm.Pos) {
				line = stm.Pos.User().Line
			}
			for _, result := range stm.Results {
				g.definitions[result.Name], g.lines[result.Name] = stm, line
			}
			return true
		},
		OnSegMap: func(e *ir.SegMap) bool {
			if e.Group != nil {
				g.noteWorkers(e.Workers, "workgroup")
			} else {
				g.noteWorkers(e.Workers, "thread")
			}
			return true
		},
		OnSegScatter: func(e *ir.SegScatter) bool {
			g.noteWorkers(e.Workers, "thread")
			return true
		},
	}
	walker.Fun(fun)
	return g
}

func (g *glossary) noteWorkers(workers *ir.Workers, kind string) {
	if workers != nil {
		g.workers[workers.ID.Name] = kind
	}
}

// exp returns what computes a variable, if that yields nothing else.
func (g *glossary) exp(name ir.Name) ir.Exp {
	if stm := g.definitions[name]; stm != nil && len(stm.Results) == 1 {
		return stm.Exp
	}
	return nil
}

// A formula is text, and how tightly its outermost operator binds.
type formula struct {
	text       string
	precedence int
}

const (
	sum = iota
	product
	word
)

func (f formula) within(precedence int) string {
	if f.precedence < precedence {
		return "(" + f.text + ")"
	}
	return f.text
}

// maxDepth bounds a formula, whose parts may be shared many times over in the IR.
const maxDepth = 5

// maxFormula is the longest formula that says more than the line that it comes from.
const maxFormula = 24

func (g *glossary) say(a ir.Atom) string { return g.spell(a, maxDepth).text }

func (g *glossary) spell(a ir.Atom, depth int) formula {
	if !a.IsVar() {
		return formula{strings.TrimSuffix(a.Const.String(), a.Const.Type.String()), word}
	}
	switch e := g.exp(a.Name).(type) { // partial
	case *ir.Limit:
		return formula{"limit", word}
	case *ir.Apply, *ir.Convert, *ir.Identity:
		if g.binders[a.Name].Hint == "" && depth > 0 {
			if spelt := g.spellExp(e, depth-1); len(spelt.text) <= maxFormula {
				return spelt
			}
		}
	}
	return formula{g.name(a.Name), word}
}

// name speaks of a variable without saying how it is computed.
func (g *glossary) name(name ir.Name) string {
	if known := cmp.Or(g.binders[name].Hint, g.lengths[name]); known != "" {
		return known
	}
	if line := g.lines[name]; line > 0 {
		return fmt.Sprintf("<from line %d>", line)
	}
	return "<from a constant>"
}

func (g *glossary) spellExp(e ir.Exp, depth int) formula {
	apply, ok := e.(*ir.Apply)
	if !ok {
		return g.spell(operands(e)[0], depth)
	}
	args := apply.Args
	infix := func(operator string, precedence, right int) formula {
		return formula{g.spell(args[0], depth).within(precedence) + operator + g.spell(args[1], depth).within(right), precedence}
	}
	last, isConstant := args[len(args)-1].Int()
	switch op := apply.Op; {
	case op == prim.Max && args[0].Is(0): // only keeps a size that is never used from being negative
		return g.spell(args[1], depth+1)
	case op == prim.Add && isConstant && last < 0:
		return formula{g.spell(args[0], depth).text + " - " + strconv.FormatUint(uint64(-last), 10), sum}
	case op == prim.Shr && isConstant && 0 <= last && last < 32:
		return formula{g.spell(args[0], depth).within(product) + "/" + strconv.Itoa(1<<last), product}
	case op == prim.Add:
		return infix(" + ", sum, sum)
	case op == prim.Sub:
		return infix(" - ", sum, product)
	case op == prim.Mul:
		return infix("*", product, word)
	case op == prim.Div || op == prim.Quot:
		return infix("/", product, word)
	}
	var parts []string
	for _, arg := range args {
		parts = append(parts, g.spell(arg, depth).text)
	}
	return formula{fmt.Sprintf("%v(%s)", apply.Op, strings.Join(parts, ", ")), word}
}

// operands returns those of a scalar computation, or nil for any other expression.
func operands(e ir.Exp) []ir.Atom {
	switch e := e.(type) { // partial
	case *ir.Apply:
		return e.Args
	case *ir.Convert:
		return []ir.Atom{e.Value}
	case *ir.Identity:
		return []ir.Atom{e.Value}
	default:
		return nil
	}
}

// sayPoly puts the constant last, and adds up the terms that read alike.
func (g *glossary) sayPoly(p ir.Poly) string {
	coefficients := map[string]int64{}
	for _, term := range p.Terms {
		var factors []string
		for _, factor := range term.Factors {
			factors = append(factors, g.spell(factor, maxDepth).within(word))
		}
		slices.Sort(factors)
		coefficients[strings.Join(factors, "*")] += term.Coeff
	}
	var terms []string
	for _, factors := range slices.Backward(slices.Sorted(maps.Keys(coefficients))) {
		switch coefficient := coefficients[factors]; {
		case coefficient == 0:
		case factors == "":
			terms = append(terms, fmt.Sprint(coefficient))
		case coefficient == 1:
			terms = append(terms, factors)
		case coefficient == -1:
			terms = append(terms, "-"+factors)
		default:
			terms = append(terms, fmt.Sprintf("%d*%s", coefficient, factors))
		}
	}
	return cmp.Or(strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- "), "0")
}

func (g *glossary) sayShape(shape []ir.Atom) string {
	var text strings.Builder
	for _, size := range shape {
		text.WriteString("[" + g.say(size) + "]")
	}
	return text.String()
}
