package host

import "github.com/futhgo/futhgo/ir/imp"

// A global is a variable that a constant fills.
type global struct {
	decl  imp.Decl
	slot  slot
	owner *constantState
}

type constantState struct {
	source   *imp.Constant
	computed bool
}

func (c *Context) declareConstants() {
	for _, source := range c.program.Constants {
		owner := &constantState{source: source}
		for _, decl := range source.Globals {
			c.globals[decl.Name] = &global{decl: decl, owner: owner}
		}
	}
}

// computeConstantsFor computes the constants that a function or its callees can read.
// One that fails is tried again by the next call that needs it.
func (c *Context) computeConstantsFor(fun string) {
	if len(c.globals) == 0 {
		return
	}
	visited := map[string]bool{}
	var walker imp.Walker
	visit := func(name string) {
		if !visited[name] {
			visited[name] = true
			walker.StmtList(c.functions[name].source.Body)
		}
	}
	walker.OnCall = func(call *imp.Call) bool {
		visit(call.Fun)
		return true
	}
	walker.OnUse = func(name imp.Name) {
		if name < 0 && !c.globals[name].owner.computed {
			c.computeConstant(c.globals[name].owner)
		}
	}
	visit(fun)
}

func (c *Context) computeConstant(constant *constantState) {
	c.computeConstantsFor(constant.source.Fun)
	c.run(c.functions[constant.source.Fun], nil, func(results []slot) {
		c.finish()
		for i, decl := range constant.source.Globals {
			c.globals[decl.Name].slot.assign(results[i])
		}
	})
	constant.computed = true
}
