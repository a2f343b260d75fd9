package typed

import "github.com/futhgo/futhgo/frontend/diag"

// Pattern takes a value apart. Type annotations have been folded into the
// types of its nodes, and need no check at run time.
//
//sumtype:decl
type Pattern interface {
	Info() *PatternNode
	isPattern()
}

// PatternNode is what every pattern has.
type PatternNode struct {
	Span diag.Span
	Type Type
	// Annotated is set when the source gives the type of this very node.
	Annotated bool
}

// Info gives access to the PatternNode of any pattern.
func (n *PatternNode) Info() *PatternNode { return n }

// NamePattern binds a name, whose Type is the pattern's.
type NamePattern struct {
	PatternNode
	Binding *Binding
}

// Wildcard is _.
type Wildcard struct{ PatternNode }

// RecordPattern matches a record or tuple. Its Fields correspond one to one to
// those of its type.
type RecordPattern struct {
	PatternNode
	Fields []Pattern
}

// ConstructPattern matches one constructor.
type ConstructPattern struct {
	PatternNode
	Name    string
	Payload []Pattern
}

// LiteralPattern matches one value: an *IntLit, a *FloatLit or a *BoolLit.
type LiteralPattern struct {
	PatternNode
	Value Exp
}

func (*NamePattern) isPattern()      {}
func (*Wildcard) isPattern()         {}
func (*RecordPattern) isPattern()    {}
func (*ConstructPattern) isPattern() {}
func (*LiteralPattern) isPattern()   {}

// EachName calls visit on the names that p binds, from left to right.
func EachName(p Pattern, visit func(*Binding)) {
	switch p := p.(type) {
	case *NamePattern:
		visit(p.Binding)
	case *RecordPattern:
		for _, field := range p.Fields {
			EachName(field, visit)
		}
	case *ConstructPattern:
		for _, part := range p.Payload {
			EachName(part, visit)
		}
	case *Wildcard, *LiteralPattern:
	}
}
