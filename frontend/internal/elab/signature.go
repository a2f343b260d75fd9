package elab

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir/imp"
	"github.com/futhgo/futhgo/ir/prim"
)

// A describer makes the types of one entry point's signature.
type describer struct {
	*program
	// labels number the sizes that are not constants, by their expression or,
	// lacking one, by their identity.
	labels map[sizeIdentity]int
}

type sizeIdentity struct {
	key    string
	hidden *size
}

// results describes a result that the outside world knows by port, and the compiler by
// the type t and the shape s.
func (d *describer) results(signature *imp.Signature, port typed.Port, t typed.Type, s *shape) {
	whole := d.port(port, t, s)
	components, ok := port.Type.(*typed.Record)
	if !ok || !components.IsTuple() {
		signature.Results = []imp.Field{whole}
		return
	}
	signature.Tuple = whole.Type.Text
	for i, component := range t.(*typed.Record).Fields {
		signature.Results = append(signature.Results, imp.Field{Type: whole.Type.Fields[i].Type, Unique: typed.HasUnique(component.Type)})
	}
}

func (d *describer) port(port typed.Port, t typed.Type, s *shape) imp.Field {
	return imp.Field{Name: port.Name, Type: d.describe(port.Type, port.Spelling, s, nil), Unique: typed.HasUnique(t)}
}

// describe describes a value inside arrays of the outer sizes.
func (d *describer) describe(public typed.Type, spelling *typed.Spelling, s *shape, outer []*size) *imp.ValueType {
	described := &imp.ValueType{Rank: len(outer)}
	var text string
	switch public := public.(type) {
	case typed.Prim:
		return d.leaf(leafShape{s.elem, outer})
	case *typed.Array:
		described = d.describe(public.Elem, spelling.Part(typed.RowKey), s.parts[0], append(slices.Clip(outer), s.size))
		if described.Kind != imp.Plain && len(outer) == 0 {
			described.Text = d.claim(spelling.Or(described.Text), described)
		}
		return described
	case *typed.Record:
		text = d.record(described, public, spelling, s, outer)
	case *typed.Sum:
		text = d.sum(described, public, spelling, s, outer)
	case *typed.Named:
		described.Kind, text = imp.Opaque, strings.ReplaceAll(typed.ShapeString(public), " []", "")
		described.Fields = []imp.Field{{Name: text, Type: d.describe(s.source, nil, s, outer)}}
	case *typed.Func:
		panic("elab: a function crosses an entry point")
	}
	if text = spelling.Or(text); spelling != nil {
		described.Doc = spelling.Doc
	}
	if len(outer) > 0 {
		described.ElemText, text = text, arrayText(len(outer), text)
	}
	described.Text = d.claim(text, described)
	return described
}

func (d *describer) record(described *imp.ValueType, public *typed.Record, spelling *typed.Spelling, s *shape, outer []*size) string {
	if len(public.Fields) == 0 {
		described.Kind, described.Fields = imp.Empty, []imp.Field{{Name: "0", Type: d.leaf(leafShape{prim.Unit, outer})}}
		return "()"
	}
	described.Kind = imp.Record
	var texts []string
	for i, field := range public.Fields {
		part := d.describe(field.Type, spelling.Part(field.Name), s.parts[i], outer)
		described.Fields = append(described.Fields, imp.Field{Name: field.Name, Type: part})
		text := part.Text
		if len(outer) > 0 {
			text = arrayText(part.Rank-len(outer), cmp.Or(part.ElemText, part.Elem.String()))
		}
		if !public.IsTuple() {
			text = field.Name + ": " + text
		}
		texts = append(texts, text)
	}
	if public.IsTuple() {
		return "(" + strings.Join(texts, ", ") + ")"
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func (d *describer) sum(described *imp.ValueType, public *typed.Sum, spelling *typed.Spelling, s *shape, outer []*size) string {
	described.Kind = imp.Sum
	layout := s.layout()
	for i, slot := range layout.slots {
		described.Fields = append(described.Fields, imp.Field{Name: strconv.Itoa(i), Type: d.leaf(slot.inArrays(outer))})
	}
	var texts []string
	for c, constructor := range public.Cases {
		variant, text := imp.Variant{Name: constructor.Name, Slots: layout.places[c]}, "#"+constructor.Name
		for i, t := range constructor.Payload {
			part := d.describe(t, spelling.Part(typed.ComponentKey(constructor.Name, i)), s.parts[c].parts[i], nil)
			variant.Payload = append(variant.Payload, imp.Field{Name: strconv.Itoa(i), Type: part})
			text += " " + enclosed(part.Text)
		}
		described.Variants, texts = append(described.Variants, variant), append(texts, text)
	}
	return strings.Join(texts, " | ")
}

func (d *describer) leaf(l leafShape) *imp.ValueType {
	dims := withoutPresence(l, l.dims)
	described := &imp.ValueType{Kind: imp.Plain, Text: arrayText(len(dims), l.elem.String()), Elem: l.elem, Rank: len(dims)}
	for _, dim := range dims {
		described.Sizes = append(described.Sizes, d.label(dim.unclamped()))
	}
	return described
}

func (d *describer) label(s *size) int {
	e := s.exp
	if name := s.variable(); name != nil && name.Kind == typed.Global && isConstant(name.Def) {
		e = name.Def.Body
	}
	if literal, ok := e.(*typed.IntLit); ok && literal.Value >= 0 {
		return int(literal.Value)
	}
	if s.exp == nil {
		return -1 - number(d.labels, sizeIdentity{hidden: s})
	}
	return -1 - number(d.labels, sizeIdentity{key: d.sizeKey(s.exp)})
}

// claim returns the name by which a type is known. Two modules may each have a type t,
// and then the second becomes t_2.
func (p *program) claim(text string, t *imp.ValueType) string {
	structure := imp.Structure(t)
	for name, n := text, 2; ; name, n = text+"_"+strconv.Itoa(n), n+1 {
		if known, taken := p.typeNames[name]; !taken || known == structure {
			put(&p.typeNames, name, structure)
			return name
		}
	}
}

func arrayText(rank int, elem string) string {
	if rank == 0 {
		return elem
	}
	return strings.Repeat("[]", rank) + enclosed(elem)
}

// enclosed parenthesises a sum or an application.
func enclosed(text string) string {
	if text[0] == '#' || !strings.ContainsAny(text[:1], "([{") && strings.Contains(text, " ") {
		return "(" + text + ")"
	}
	return text
}
