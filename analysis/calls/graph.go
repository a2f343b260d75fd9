package calls

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Node is a function that some entry point reaches.
type Node struct {
	Fun *ir.Fun
	// Callees are the functions that it calls, and Reads those that compute the
	// globals that it names. Both are in order of first use.
	Callees, Reads []*Node
	// Sites are the statements that call it, in all reachable functions.
	Sites []*ir.Stm
	// Recursive is set if it can call itself, directly or not.
	Recursive bool
	// IsEntry is set if an entry point exposes it.
	IsEntry bool
	// Constant is the constant that it computes, if any.
	Constant *ir.Constant
	// Height is above that of its Callees and Reads, except for those in a cycle
	// with it, which have the same.
	Height int

	// The state of Tarjan's search for cycles.
	number, lowest int
	onStack        bool
	lastUser       *Node
}

// Graph is the reachable part of a program's call graph.
type Graph struct {
	// BottomUp lists the nodes, callees before callers.
	BottomUp []*Node

	nodes map[string]*Node
}

// Node returns the node of a function, or nil if no entry point reaches it.
func (g *Graph) Node(fun string) *Node {
	if n := g.nodes[fun]; n != nil && n.number > 0 {
		return n
	}
	return nil
}

// Levels groups the nodes by Height, lowest first. Those of one level can be
// worked on at the same time.
func (g *Graph) Levels() (levels [][]*Node) {
	for _, n := range g.BottomUp {
		for len(levels) <= n.Height {
			levels = append(levels, nil)
		}
		levels[n.Height] = append(levels[n.Height], n)
	}
	return levels
}

// Site is a call, and the name of its function.
type Site struct {
	*ir.Stm
	Callee string
}

// In returns the calls that the host makes in a body, and those under a parallel construct or a kernel.
func In(body *ir.Body) (byHost, byThreads []Site) {
	ir.EachOnHost(body, func(stm *ir.Stm) {
		if call, ok := stm.Exp.(*ir.Call); ok {
			byHost = append(byHost, Site{stm, call.Fun})
		} else if ir.IsSOAC(stm.Exp) || ir.IsKernel(stm.Exp) {
			ir.EachCall(stm, func(inner *ir.Stm, call *ir.Call) { byThreads = append(byThreads, Site{inner, call.Fun}) })
		}
	})
	return byHost, byThreads
}

// ByThreads returns the calls under a parallel construct or a kernel, in all reachable functions.
func (g *Graph) ByThreads() (sites []Site) {
	for _, node := range g.BottomUp {
		if len(node.Callees) > 0 {
			_, own := In(node.Fun.Body)
			sites = append(sites, own...)
		}
	}
	return sites
}

// NestedSites counts, for each function, the calls of it that run under a parallel
// construct, whether that is in the caller or further up.
func (g *Graph) NestedSites() map[string]int {
	counts := map[string]int{}
	g.Reach(g.ByThreads(), func(site Site) { counts[site.Callee]++ })
	return counts
}

// Repeated returns the functions that may run more than once in a call of an entry point.
func (g *Graph) Repeated() map[string]bool {
	repeated, runsOnce := map[string]bool{}, map[*ir.Stm]bool{}
	for _, node := range slices.Backward(g.BottomUp) {
		if len(node.Sites) > 1 || len(node.Sites) == 1 && !runsOnce[node.Sites[0]] {
			repeated[node.Fun.Name] = true
		} else if len(node.Callees) > 0 {
			for _, stm := range node.Fun.Body.Stms {
				runsOnce[stm] = true
			}
		}
	}
	return repeated
}

// Reach visits some calls, and all calls in the functions that they lead to, each once.
func (g *Graph) Reach(sites []Site, visit func(Site)) {
	seen, entered := map[*ir.Stm]bool{}, map[string]bool{}
	for sites = slices.Clip(sites); len(sites) > 0; sites = sites[1:] {
		site := sites[0]
		if !seen[site.Stm] {
			seen[site.Stm] = true
			visit(site)
		}
		if node := g.nodes[site.Callee]; !entered[site.Callee] && len(node.Callees) > 0 {
			entered[site.Callee] = true
			sites = append(sites, slices.Concat(In(node.Fun.Body))...)
		}
	}
}

// Of returns the call graph of a program.
func Of(prog *ir.Program) *Graph {
	s := search{Graph: &Graph{nodes: make(map[string]*Node, len(prog.Funs))}, computes: map[ir.Name]*Node{}, entries: len(prog.Entries)}
	for _, fun := range prog.Funs {
		s.nodes[fun.Name] = &Node{Fun: fun}
	}
	for _, c := range prog.Constants {
		n := s.nodes[c.Fun]
		n.Constant = c
		ir.Record(s.computes, c.Globals, n)
	}
	for _, entry := range prog.Entries {
		n := s.nodes[entry.Fun]
		if n.IsEntry = true; n.number == 0 {
			s.visit(n)
		}
	}
	return s.Graph
}

type search struct {
	*Graph
	computes map[ir.Name]*Node
	stack    []*Node
	visited  int
	entries  int
}

func (s *search) findEdges(n *Node) {
	if len(s.nodes) == s.entries {
		return // nothing calls an entry point
	}
	addOnce := func(list *[]*Node, to *Node) {
		if to.lastUser != n {
			to.lastUser = n
			*list = append(*list, to)
		}
	}
	w := ir.Walker{
		OnStm: func(stm *ir.Stm) bool {
			if call, ok := stm.Exp.(*ir.Call); ok {
				callee := s.nodes[call.Fun]
				callee.Sites = append(callee.Sites, stm)
				addOnce(&n.Callees, callee)
			}
			return true
		},
		OnUse: func(name ir.Name) {
			if name < 0 {
				addOnce(&n.Reads, s.computes[name])
			}
		},
	}
	w.Fun(n.Fun)
	if n.Constant != nil {
		for _, global := range n.Constant.Globals {
			for _, size := range global.Type.Shape {
				if from := s.computes[size.Name]; from != nil && from != n {
					addOnce(&n.Reads, from)
				}
			}
		}
	}
}

func (s *search) visit(n *Node) {
	s.visited++
	n.number, n.lowest, n.onStack = s.visited, s.visited, true
	bottom := len(s.stack)
	s.stack = append(s.stack, n)
	s.findEdges(n)
	for _, edges := range [][]*Node{n.Callees, n.Reads} {
		for _, to := range edges {
			if to.number == 0 {
				s.visit(to)
			}
			if to.onStack {
				n.lowest, n.Recursive = min(n.lowest, to.lowest), true
			} else {
				n.Height = max(n.Height, to.Height+1)
			}
		}
	}
	if n.lowest < n.number {
		return
	}
	cycle := s.stack[bottom:]
	for _, member := range cycle {
		n.Height = max(n.Height, member.Height)
	}
	for _, member := range cycle {
		member.Height, member.onStack = n.Height, false
	}
	s.BottomUp = append(s.BottomUp, cycle...)
	s.stack = s.stack[:bottom]
}
