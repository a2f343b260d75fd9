package exports

import (
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/values"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A Program is a compiled program as its callers see it.
type Program struct {
	Compiled *imp.Program
	Entries  []*Entry
	// Types has the scalars, the types of the entry points, and all their parts. Each has
	// only the constraints on sizes that all its uses have.
	Types []*Type

	entries map[string]*Entry
	types   map[string]*Type
}

// An Entry is an entry point.
type Entry struct {
	*imp.Signature
	// Inputs and Outputs have the types of Params and Results.
	Inputs, Outputs []*Type
	// Output is the tuple of Outputs, or else the only one.
	Output *Type

	fun string
}

// Of describes a program.
func Of(compiled *imp.Program) *Program {
	p := &Program{Compiled: compiled, entries: map[string]*Entry{}, types: map[string]*Type{}}
	for name := range strings.FieldsSeq("i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64 bool") {
		elem, _ := prim.TypeNamed(name)
		p.add(scalar(elem))
	}
	for _, source := range compiled.Entries {
		e := p.newEntry(source)
		p.Entries, p.entries[e.Name] = append(p.Entries, e), e
	}
	return p
}

func scalar(elem prim.Type) *imp.ValueType {
	return &imp.ValueType{Text: values.Type{Elem: elem}.String(), Elem: elem}
}

func (p *Program) newEntry(source *imp.Entry) *Entry {
	e := &Entry{Signature: source.Signature, fun: source.Fun}
	for _, param := range e.Params {
		e.Inputs = append(e.Inputs, p.add(param.Type))
	}
	whole := &imp.ValueType{Kind: imp.Record, Text: e.Tuple}
	for i, result := range e.Results {
		whole.Fields = append(whole.Fields, imp.Field{Name: strconv.Itoa(i), Type: result.Type})
	}
	switch len(e.Results) {
	case 0:
		whole.Kind, whole.Fields = imp.Empty, []imp.Field{{Name: "0", Type: scalar(prim.Unit)}}
	case 1:
		whole = e.Results[0].Type
	}
	e.Output = p.add(whole)
	for _, result := range e.Results {
		e.Outputs = append(e.Outputs, p.add(result.Type))
	}
	return e
}

// Entry returns the entry point of this name, or nil.
func (p *Program) Entry(name string) *Entry { return p.entries[name] }

// Type returns the type of this name, or nil.
func (p *Program) Type(name string) *Type { return p.types[name] }

// FreshOutput reports whether Output is unique: none of its arrays has an alias.
func (e *Entry) FreshOutput() bool {
	leaves := host.Leaves(e.Results)
	return slices.ContainsFunc(leaves, func(l host.Leaf) bool { return l.Unique }) &&
		!slices.ContainsFunc(leaves, func(l host.Leaf) bool { return l.Rank > 0 && !l.Unique })
}

// Result returns a view of what a call has returned, as a value of type Output.
func (e *Entry) Result(leaves []host.Value) Value {
	if len(e.Results) == 0 {
		leaves = []host.Value{{Elem: prim.Unit}}
	}
	return Value{e.Output, leaves}
}

// Tunables lists what an entry point and its callees ask for. Constants are computed
// once, so theirs are not worth tuning.
func (p *Program) Tunables(e *Entry) []imp.Tunable {
	unvisited, asked := map[string]*imp.Fun{}, map[string]bool{}
	for _, fun := range p.Compiled.Funs {
		unvisited[fun.Name] = fun
	}
	var walker imp.Walker
	visit := func(name string) bool {
		if fun := unvisited[name]; fun != nil {
			delete(unvisited, name)
			walker.StmtList(fun.Body)
		}
		return true
	}
	ask := func(name string) bool {
		asked[name] = true
		return true
	}
	walker.OnCall = func(call *imp.Call) bool { return visit(call.Fun) }
	walker.OnSetting = func(setting *imp.Setting) bool { return ask(setting.Name) }
	walker.OnEnough = func(test *imp.Enough) bool { return ask(test.Threshold) }
	visit(e.fun)
	return slices.DeleteFunc(slices.Clone(p.Compiled.Tunables), func(t imp.Tunable) bool { return !asked[t.Name] })
}
