package elab

import (
	"cmp"

	"github.com/futhgo/futhgo/frontend/internal/subst"
	"github.com/futhgo/futhgo/frontend/internal/typed"
	"github.com/futhgo/futhgo/ir"
	"github.com/futhgo/futhgo/ir/prim"
)

// invalidSize is how a negative size fails.
const invalidSize = "Range 0..1..<{} is invalid."

// natural reports whether a is not negative, whatever is checked.
func (f *function) natural(a ir.Atom) bool {
	if !a.IsVar() {
		return a.Const.Int() >= 0
	}
	return f.fact(a).natural
}

// prove notes that size is not negative, given certs. Unsafe code has none.
func (f *function) prove(size ir.Atom, certs []ir.Name) {
	if _, done := f.proofOf(size); !done && size.IsVar() {
		put(&f.scope.proofs, size.Name, certs)
	}
}

func (f *function) proofOf(size ir.Atom) (certs []ir.Name, found bool) {
	if f.natural(size) {
		return nil, true
	}
	for s := f.scope; s != nil && !found; s = s.parent {
		certs, found = s.proofs[size.Name]
	}
	return certs, found
}

// proof lists the certificates by which these sizes are known not to be negative.
func (f *function) proof(sizes ...ir.Atom) (all []ir.Name) {
	for _, size := range sizes {
		certs, _ := f.proofOf(size)
		all = append(all, certs...)
	}
	return all
}

// proven is size in a form that can leave the scope of its proof.
func (f *function) proven(size ir.Atom) ir.Atom { return f.certify(size, f.proof(size)) }

// fitForTypes hides a negative literal, which no type may have, even where the
// program is sure to fail first.
func (f *function) fitForTypes(size ir.Atom, certs ...ir.Name) ir.Atom {
	if size.IsVar() || f.natural(size) {
		return size
	}
	return f.let(ir.Scalar(prim.I64), &ir.Opaque{Value: size}, certs...)
}

// usable returns a size that certs show not to be negative.
func (f *function) usable(size ir.Atom, certs []ir.Name) ir.Atom {
	size = f.fitForTypes(size, certs...)
	f.prove(size, certs)
	return size
}

// checkedSize checks that n is not negative, unless that is known.
func (f *function) checkedSize(n ir.Atom) ir.Atom {
	n = cmp.Or(f.fact(n).size, n)
	if _, done := f.proofOf(n); done {
		return n
	}
	return f.usable(n, f.check(f.op(prim.Le, ir.Int(0), n), invalidSize, n))
}

// axisProof certifies the size of an index space. It checks a size again if its
// proof stayed behind in a branch or a call, which may turn out to be dead code.
func (f *function) axisProof(n ir.Atom) []ir.Name { return f.proof(f.checkedSize(n)) }

// keepSizeChecks is for an argument that is ignored but for its sizes, as that of length is.
// Its arrays may never be made, so the sizes carry the checks by which they are not negative.
func (f *function) keepSizeChecks(t typed.Type, env *frame) {
	for array, ok := t.(*typed.Array); ok; array, ok = array.Elem.(*typed.Array) {
		name := subst.AsVariable(array.Size)
		if size, ok := env.values[name].(leaf); ok && !f.natural(ir.Atom(size)) {
			if checked := f.proven(f.checkedSize(ir.Atom(size))); checked != ir.Atom(size) {
				*f.fact(checked) = fact{natural: true, size: ir.Atom(size)}
				env.bind(name, leaf(checked))
			}
		}
	}
}
