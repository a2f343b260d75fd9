package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/analysis/cost"
	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/list"
	"github.com/futhgo/futhgo/ir/source"
	"github.com/futhgo/futhgo/transform"
	"github.com/futhgo/futhgo/transform/lower"
)

// A survey is what is known of a program's sites.
type survey struct {
	device backend.Info
	names  sourceNames
	copies map[origin]bool
	notes  []transform.Note
	// params has what users call each tuning parameter.
	params     map[string]string
	glossaries map[*ir.Fun]*glossary
	// sites are indexed by the numbers of their marks.
	sites    []*site
	siteOf   map[ir.Node]*site
	suspects []suspect
	nests    []*choice
	// entries has the names of the functions that are entry points.
	entries map[string]bool

	prices
	// threshold gives the value in force, by the name that users see.
	threshold func(name string) int64
	// isForced is set under --prefer.
	isForced bool
}

type role uint8

const (
	// A site that encloses others is a loop, a call, a branch, or the body of one of those.
	encloses role = iota
	// One that queues is a kernel, a copy or a fill.
	queues
	// One that computes is a loop of the host that queues nothing.
	computes
)

// A site is a statement of the host, or a body of one, whose cost is followed.
type site struct {
	*survey
	*glossary
	role role
	stm  *ir.Stm
	pos  source.Pos
	// version is "outer", "intra", "flat" or "steps", if the site is in one.
	version string
	// kernels has the names that -P, --report and --emit kernels use.
	kernels []string
	figures []*figure
	// cycles and traffic add up to the estimate of its work. Shape is the space of a kernel, or what else it writes.
	cycles, traffic *figure
	shape           []*figure
	// body is that of a loop.
	body *site

	visits
}

// A figure is a formula in the sizes, and what it came to at the visits of its site.
type figure struct {
	formula   cost.Time
	sum, most float64
}

func (s *site) measure(formula cost.Time) *figure {
	s.figures = append(s.figures, &figure{formula: formula})
	return s.figures[len(s.figures)-1]
}

func (s *site) count(p ir.Poly) *figure { return s.measure(cost.Times(p, 1)) }

// findSites also finds their suspects.
func (s *survey) findSites(program *ir.Program) lower.Probes {
	s.glossaries, s.siteOf = map[*ir.Fun]*glossary{}, map[ir.Node]*site{}
	s.entries = list.Set(list.Map(program.Entries, func(e *ir.Entry) string { return e.Fun }))
	for _, fun := range program.Funs {
		s.glossaries[fun] = newGlossary(fun, program, s.names)
		site{survey: s, glossary: s.glossaries[fun], pos: fun.Pos}.search(fun.Body)
	}
	s.findSuspects()
	probes := lower.Probes{}
	for node, at := range s.siteOf {
		probes[node] = lower.Probe{Number: at.number, Figures: list.Map(at.figures, func(f *figure) cost.Time { return f.formula })}
	}
	return probes
}

// inner adds a site for a node that is within s.
func (s site) inner(n ir.Node, role role) *site {
	added := &site{survey: s.survey, glossary: s.glossary, role: role, stm: s.stm, pos: s.pos, version: s.version}
	added.number, s.siteOf[n] = len(s.sites), added
	s.sites = append(s.sites, added)
	return added
}

func (s site) search(host *ir.Body) {
	around := s.pos
	for _, stm := range host.Stms {
		if s.stm, s.pos = stm, stm.Pos; !isUsers(stm.Pos) {
			s.pos = around
		}
		_, _, trip := ir.LoopOf(stm.Exp)
		switch branch, isBranch := stm.Exp.(*ir.If); {
		case isBranch && s.clock.Threshold(branch) != nil:
			s.inner(stm, encloses).searchChoice(branch)
		case isBranch:
			s.search(branch.Then)
			s.search(branch.Else)
		case trip != nil && ir.Any(trip, s.mayQueue):
			loop := s.inner(stm, encloses)
			loop.body = s.inner(trip, encloses)
			s.search(trip)
		case trip != nil:
			loop := s.inner(stm, computes)
			loop.cycles, loop.traffic = loop.measure(cost.Times(cost.Of(stm).Work, hostCycles)), &figure{}
		case ir.Is[*ir.Call](stm):
			s.inner(stm, encloses)
		case s.mayQueue(stm):
			s.inner(stm, queues).estimate()
		}
	}
}

func (g *glossary) mayQueue(stm *ir.Stm) bool {
	return ir.IsKernel(stm.Exp) || ir.Is[*ir.Call](stm) || g.clock.Written(stm) != nil
}

const (
	// hostCycles is for an instruction of the host, which interprets them.
	hostCycles = 6
	// byteCycles is for a byte that goes to or from memory.
	byteCycles = 0.1
)

// estimate takes a kernel to fetch the bytes that it reads, or all of its arrays if those are fewer.
func (s *site) estimate() {
	var moved cost.Time
	shape := s.clock.Written(s.stm)
	if ir.IsKernel(s.stm.Exp) {
		var arrays ir.Poly
		for _, name := range ir.Free(s.stm.Exp) {
			if t := s.binders[name].Type; t.IsArray() {
				arrays = arrays.Add(cost.Bytes(t))
			}
		}
		shape, moved = axesOf(s.stm), cost.Min(cost.Times(arrays, byteCycles), cost.Times(cost.Of(s.stm).Loaded, byteCycles))
		moved = cost.Sum(moved, cost.Times(s.made(), byteCycles))
	} else {
		moved = cost.Times(cost.Bytes(ir.Type{Elem: s.stm.Results[0].Type.Elem, Shape: shape}), byteCycles)
	}
	s.cycles, s.traffic = s.measure(s.clock.Work(s.stm)), s.measure(moved)
	s.shape = list.Map(shape, func(size ir.Atom) *figure { return s.count(ir.PolyOf(size)) })
}

// made is the bytes of the arrays that a kernel yields, unless it only updates them.
func (s *site) made() (bytes ir.Poly) {
	for _, result := range s.stm.Results {
		if result.Type.IsArray() && isFresh(s.stm.Exp) {
			bytes = bytes.Add(cost.Bytes(result.Type))
		}
	}
	return bytes
}

// nameKernels finds the launches between the marks of each site.
func (s *survey) nameKernels(compiled *imp.Program) {
	var open []*site
	walker := imp.Walker{
		OnMark: func(mark *imp.Mark) bool {
			if mark.Number < 0 {
				open = open[:len(open)-1]
			} else {
				open = append(open, s.sites[mark.Number])
			}
			return false
		},
		OnLaunch: func(launch *imp.Launch) bool {
			if len(open) > 0 {
				at := open[len(open)-1]
				at.kernels = list.AppendNew(at.kernels, launch.Kernel)
			}
			return false
		},
	}
	walker.FunList(compiled.Funs)
}

// name is what the names of a site's kernels have in common, as "main_reduce_3".
func (s *site) name() string {
	if len(s.kernels) == 0 {
		return ""
	}
	name := s.kernels[0]
	for _, other := range s.kernels {
		for !strings.HasPrefix(other+"_", name+"_") && strings.Contains(name, "_") {
			name = name[:strings.LastIndexByte(name, '_')]
		}
	}
	return name
}

// notesAt returns those of a topic about the statement at a position that tell of no gain.
func (s *survey) notesAt(pos source.Pos, topic transform.Topic) (found []transform.Note) {
	for _, note := range s.notes {
		isNew := !slices.ContainsFunc(found, func(n transform.Note) bool { return n.Text == note.Text })
		if note.Topic == topic && !note.IsGain && note.Pos.Equal(pos) && isNew {
			found = append(found, note)
		}
	}
	return found
}

// tilingNotes returns at most one, which says how the site's kernel is tiled or why it is not.
func (s *site) tilingNotes() []transform.Note {
	kernel, isMap := s.stm.Exp.(*ir.SegMap)
	for _, note := range s.notes {
		if isMap && kernel.Group == nil && note.Axes == len(kernel.Space) && note.IsGain == (kernel.Tile != nil) && note.Pos.Equal(s.stm.Pos) {
			return []transform.Note{note}
		}
	}
	return nil
}

func dearestFirst[T any](items []T, costOf func(T) Cost) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(costOf(b).Share, costOf(a).Share) })
	return items
}
