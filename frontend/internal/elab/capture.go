package elab

import (
	"encoding/binary"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
)

// copier moves values between IR functions. It copies a value and all that its
// closures can reach, with each atom replaced, and describes what is static
// about it in key. A copy refers to no frame of the original and has no
// unevaluated size, so copying it again emits nothing, visits the same number of
// atoms in the same order, and gives the same key.
type copier struct {
	f       *function
	replace func(ir.Atom) ir.Atom
	key     []byte
	// Closures are shared, not unfolded: `twice (twice f)` would double each time.
	numbers map[*closure]int
	copies  []*closure
}

func (f *function) newCopier(replace func(ir.Atom) ir.Atom) *copier {
	return &copier{f: f, replace: replace, numbers: map[*closure]int{}}
}

func (c *copier) note(tag byte, n int) { c.key = binary.AppendVarint(append(c.key, tag), int64(n)) }

func (c *copier) noteFlag(set bool) {
	if set {
		c.note('+', 0)
	} else {
		c.note('-', 0)
	}
}

func (c *copier) atom(a ir.Atom) ir.Atom {
	t := c.f.b.TypeOf(a)
	c.note(byte(t.Elem), t.Rank())
	return c.replace(a)
}

func (c *copier) value(v value) value {
	switch v := v.(type) {
	case leaf:
		return leaf(c.atom(ir.Atom(v)))
	case tuple:
		return c.values(v)
	case *variant:
		c.note('#', v.index)
		return &variant{v.index, c.values(v.payload)}
	case *closure:
		return c.closure(v)
	}
	return v
}

func (c *copier) values(list []value) tuple {
	c.note('(', len(list))
	copies := make(tuple, len(list))
	for i, v := range list {
		copies[i] = c.value(v)
	}
	return copies
}

func (c *copier) closure(old *closure) *closure {
	if n, seen := c.numbers[old]; seen {
		c.note('^', n)
		return c.copies[n]
	}
	c.f.countCall()
	copied := &closure{code: old.code, builtin: old.builtin, unsafe: old.unsafe, large: old.large}
	c.numbers[old], c.copies = len(c.copies), append(c.copies, copied)
	c.noteFlag(old.unsafe)
	switch {
	case old.code != nil:
		c.note('\\', old.code.id)
		if old.env != nil {
			copied.env = &frame{}
			c.capture(old.code.mentioned(), old.env, copied.env, map[*mentions]bool{})
		}
	case old.builtin != nil:
		c.note('!', len(old.builtin.name))
		c.key = append(c.key, old.builtin.name...)
	default:
		c.note('?', number(c.f.sources, old.hole.source))
		copied.hole = c.shape(old.hole, false)
	}
	c.note('t', len(old.types))
	for _, s := range old.types {
		copied.types = append(copied.types, c.shape(s, true))
	}
	for _, s := range old.sizes {
		if s != nil {
			s = c.size(s)
		}
		copied.sizes = append(copied.sizes, s)
	}
	c.note('c', len(old.certs))
	for _, cert := range old.certs {
		copied.certs = append(copied.certs, c.atom(cert))
	}
	copied.args = c.values(old.args)
	return copied
}

func (c *copier) size(s *size) *size {
	a, ok := c.f.force(s)
	if c.noteFlag(ok); !ok {
		return &size{}
	}
	return &size{atom: c.atom(a)}
}

// shape copies s. It leaves out the sizes under an arrow, which may depend on
// an argument.
func (c *copier) shape(s *shape, withSizes bool) *shape {
	c.note('0'+byte(s.kind), len(s.parts))
	c.note('e', int(s.elem))
	copied := &shape{kind: s.kind, elem: s.elem, source: s.source, accumulator: s.accumulator}
	if s.kind == arrayShape {
		if copied.size = (&size{}); withSizes {
			copied.size = c.size(s.size)
		}
	}
	for _, part := range s.parts {
		copied.parts = append(copied.parts, c.shape(part, withSizes && s.kind != functionShape))
	}
	return c.f.measured(copied)
}

// capture copies what m mentions from one frame to another. Names that are
// bound inside the code are not in the frame, and so are passed over.
func (c *copier) capture(m *mentions, from, to *frame, done map[*mentions]bool) {
	if done[m] {
		return
	}
	done[m] = true
	for i, name := range m.values {
		if v := from.value(name); v != nil && to.value(name) == nil {
			c.note('v', i)
			to.bind(name, c.value(v))
		}
	}
	for i, name := range m.types {
		if s := from.typeNamed(name); s != nil && to.typeNamed(name) == nil {
			c.note('\'', i)
			put(&to.types, name, c.shape(s, true))
		}
	}
	// A size that is known is captured instead of its variables, one of which may
	// be an array that has been consumed since.
	for i, e := range m.sizes {
		key := c.f.sizeKey(e)
		if a, known := from.knownSize(key); !known {
			c.note('s', i)
			c.capture(c.f.mentionsIn(e), from, to, done)
		} else if _, copied := to.knownSize(key); !copied {
			c.note('k', i)
			put(&to.known, key, c.atom(a))
		}
	}
	c.note('.', 0)
}

// mentions lists, without repeats, the local names in some code, and the
// compound sizes in its types.
type mentions struct {
	values []*typed.Binding
	types  []*typed.TypeName
	sizes  []typed.Exp
}

func (c *code) mentioned() *mentions {
	if c.mentions == nil {
		c.mentions = collectMentions(c.body, c)
	}
	return c.mentions
}

func (p *program) mentionsIn(size typed.Exp) *mentions {
	if p.mentions[size] == nil {
		p.mentions[size] = collectMentions(size, nil)
	}
	return p.mentions[size]
}

type mentionCollector struct {
	mentions
	seenValues map[*typed.Binding]bool
	seenNames  map[*typed.TypeName]bool
	seenTypes  map[typed.Type]bool
	seenParts  map[typed.Exp]bool
	seenSizes  map[typed.Exp]bool
}

func collectMentions(body typed.Exp, of *code) *mentions {
	m := &mentionCollector{}
	if of != nil {
		m.signature(of.params, of.result)
	}
	m.exp(body)
	return &m.mentions
}

// isNew adds key to a set, and reports whether it was missing.
func isNew[K comparable](set *map[K]bool, key K) bool {
	if (*set)[key] {
		return false
	}
	put(set, key, true)
	return true
}

func (m *mentionCollector) signature(params []typed.Pattern, result typed.Type) {
	for _, param := range params {
		m.typ(param.Info().Type)
	}
	m.typ(result)
}

func (m *mentionCollector) exp(e typed.Exp) {
	if !isNew(&m.seenParts, e) {
		return
	}
	m.typ(e.Info().Type)
	switch e := e.(type) { // partial
	case *typed.Var:
		if kind := e.Binding.Kind; kind != typed.Global && kind != typed.Intrinsic && isNew(&m.seenValues, e.Binding) {
			m.values = append(m.values, e.Binding)
		}
		for _, t := range e.TypeArgs {
			m.typ(t)
		}
		for _, size := range e.SizeArgs {
			m.size(size)
		}
	case *typed.Let:
		m.typ(e.Pattern.Info().Type)
	case *typed.Loop:
		m.typ(e.Param.Info().Type)
	case *typed.LetFunc:
		m.signature(e.Def.Params, e.Def.Result.Type)
	case *typed.Lambda:
		m.signature(e.Params, e.Result.Type)
	}
	typed.EachChild(e, m.exp)
}

func (m *mentionCollector) size(e typed.Exp) {
	switch e := e.(type) { // partial
	case nil, *typed.AnySize, *typed.IntLit:
		return
	case *typed.Var:
		if len(e.SizeArgs) == 0 {
			m.exp(e)
			return
		}
	}
	if isNew(&m.seenSizes, e) {
		m.sizes = append(m.sizes, e)
	}
}

func (m *mentionCollector) typ(t typed.Type) {
	if _, plain := t.(typed.Prim); plain || !isNew(&m.seenTypes, t) {
		return
	}
	switch t := t.(type) {
	case typed.Prim:
	case *typed.Array:
		m.size(t.Size)
		m.typ(t.Elem)
	case *typed.Record, *typed.Sum, *typed.Func:
		subst.EachPart(t, m.typ)
	case *typed.Named:
		if isNew(&m.seenNames, t.Name) {
			m.types = append(m.types, t.Name)
		}
		subst.EachPart(t, m.typ)
	}
}
