package regularity

import (
	"slices"

	"github.com/futhgo/futhgo/analysis/calls"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/list"
)

// Callees tells a survey about the functions that are called.
type Callees interface {
	// Summary describes a call, of which some arguments vary.
	Summary(call *ir.Stm, varies func(arg int) bool, inThread bool) Summary
	// IsParallel reports whether a call would offer a nest parallelism, if it were inlined.
	IsParallel(call *ir.Call) bool
}

// Summary is the survey of one call.
type Summary struct {
	Obstacle        *Obstacle
	Wide, Allocates bool
	// Large is set if the function holds parallelism, but must not be inlined.
	Large bool
	// Uniform says which results all points agree on. If it is nil, that is all or none.
	Uniform []bool
}

// Instance is a function, and which of its arguments differ between points.
type Instance struct {
	Fun string
	// varying has a byte for each parameter, which is 1 if it varies.
	varying string
}

// InstanceOf counts a parameter as varying also if one of its sizes does.
func InstanceOf(fun *ir.Fun, varies func(param int) bool) Instance {
	varying, names := make([]byte, len(fun.Params)), map[ir.Name]bool{}
	for i, p := range fun.Params {
		if varies(i) || slices.ContainsFunc(p.Type.Shape, func(size ir.Atom) bool { return names[size.Name] }) {
			varying[i], names[p.Name] = 1, true
		}
	}
	return Instance{fun.Name, string(varying)}
}

// Varies reports whether a parameter does.
func (in Instance) Varies(param int) bool { return in.varying[param] == 1 }

// Covers reports whether every parameter varies that does in another instance of the function.
func (in Instance) Covers(other Instance) bool {
	for param := range len(other.varying) {
		if other.Varies(param) && !in.Varies(param) {
			return false
		}
	}
	return true
}

// Split returns the parameters or arguments that all points share, and the others.
func Split[T ir.Param | ir.Atom](in Instance, all []T) (uniform, varying []T) {
	for i, x := range all {
		if in.Varies(i) {
			varying = append(varying, x)
		} else {
			uniform = append(uniform, x)
		}
	}
	return uniform, varying
}

// Program is the Callees of a program whose calls may yet be inlined. It remembers its
// answers, so only one goroutine may use it.
type Program struct {
	funs  map[string]*ir.Fun
	graph *calls.Graph
	// begin returns the survey to start a function with.
	begin           func(*ir.Fun) Survey
	plain, parallel map[string]bool
	large           map[string]bool
	summaries       map[summaryKey]Summary
}

type summaryKey struct {
	Instance
	inThread bool
}

// NewProgram looks functions up in funs, and surveys each with what begin returns. For large, see [Large].
func NewProgram(funs map[string]*ir.Fun, graph *calls.Graph, large map[string]bool, begin func(*ir.Fun) Survey) *Program {
	return &Program{funs, graph, begin, map[string]bool{}, map[string]bool{}, large, map[summaryKey]Summary{}}
}

// IsRecursive reports whether a function can call itself.
func (p *Program) IsRecursive(fun string) bool { return p.graph.Node(fun).Recursive }

// IsPlain reports whether code only computes scalars and slices, without recursion. Such code
// is regular whatever varies.
func (p *Program) IsPlain(code ir.Node) bool {
	return !ir.Any(code, func(stm *ir.Stm) bool {
		if _, slices := stm.Exp.(*ir.Index); slices {
			return false
		}
		call, calls := stm.Exp.(*ir.Call)
		return ir.IsSOAC(stm.Exp) || ir.HasArray(stm.Results) || calls && !p.remembered(p.plain, call.Fun, func(fun *ir.Fun) bool { return p.IsPlain(fun.Body) })
	})
}

// IsParallel implements Callees.
func (p *Program) IsParallel(call *ir.Call) bool {
	return p.remembered(p.parallel, call.Fun, func(fun *ir.Fun) bool { return HoldsParallelism(p.begin(fun).Builder, fun.Body, p) })
}

// remembered applies a test once to each function. A recursive one fails it.
func (p *Program) remembered(answers map[string]bool, fun string, test func(*ir.Fun) bool) bool {
	answer, known := answers[fun]
	if !known {
		answer = !p.IsRecursive(fun) && test(p.funs[fun])
		answers[fun] = answer
	}
	return answer
}

// Summary implements Callees.
func (p *Program) Summary(call *ir.Stm, varies func(arg int) bool, inThread bool) Summary {
	fun := p.funs[call.Exp.(*ir.Call).Fun]
	switch {
	case p.IsRecursive(fun.Name):
		return Summary{Obstacle: &Obstacle{Recursion, call}, Uniform: make([]bool, len(call.Results))}
	case p.IsPlain(call):
		return Summary{}
	}
	key := summaryKey{InstanceOf(fun, varies), inThread}
	summary, known := p.summaries[key]
	if !known {
		_, varying := Split(key.Instance, fun.Params)
		start := p.begin(fun)
		start.InThread = inThread
		s := start.Of(fun.Body, varying...)
		summary = Summary{Obstacle: s.Obstacle, Wide: len(s.Wide) > 0, Allocates: s.allocations > 0}
		summary.Uniform = list.Map(fun.Body.Results, func(result ir.Atom) bool { return !s.Varies(result) })
		p.summaries[key] = summary
	}
	// A function that is kept one is wanted in a thread.
	summary.Wide = summary.Wide && !call.HasAttr("noinline") && !fun.HasAttr("noinline")
	summary.Large = p.IsLarge(call)
	return summary
}

// IsLarge reports whether stm is a call that the host should make for all points at
// once, even in a regular nest.
func (p *Program) IsLarge(stm *ir.Stm) bool {
	call, ok := stm.Exp.(*ir.Call)
	return ok && p.large[call.Fun] && p.IsParallel(call) &&
		!slices.ContainsFunc([]string{"noinline", "sequential"}, func(attr string) bool { return stm.HasAttr(attr) || p.funs[call.Fun].HasAttr(attr) })
}
