package transform

import (
	"slices"

	"github.com/futhgo/futhgo/ir"
)

// Substituter is like [ir.Substituter], but also lets a certificate be replaced by
// the unit constant. It then certifies nothing, and is dropped.
func Substituter(subst map[ir.Name]ir.Atom) *ir.Mapper {
	m := ir.Substituter(subst)
	m.OnStm = func(stm *ir.Stm) *ir.Stm {
		if stm = m.InStm(stm); slices.Contains(stm.Certs, 0) {
			stm = new(*stm)
			stm.Certs = slices.DeleteFunc(slices.Clone(stm.Certs), func(cert ir.Name) bool { return cert == 0 })
		}
		return stm
	}
	return m
}
