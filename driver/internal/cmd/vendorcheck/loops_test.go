package main

import (
	"strings"
	"testing"
)

// The listings are what Clang makes of a lock in a loop over points, cut down to the instructions that count.
func TestACriticalSectionMustBeInsideItsLoop(t *testing.T) {
	for _, c := range []struct{ name, listing, want string }{
		{"inside", `
			.LBB0_3:
			s_branch .LBB0_8
			.LBB0_7:
			s_cbranch_execz .LBB0_2
			.LBB0_8:
			global_atomic_cmpswap v10, v[13:14], v[2:3], off glc
			s_cbranch_execz .LBB0_7
			buffer_gl1_inv
			s_branch .LBB0_7
			.LBB0_2:
			s_cbranch_execnz .LBB0_3
			s_endpgm`, ""},
		{"after the loop, whose first trip is peeled", `
			s_branch .LBB0_4
			.LBB0_2:
			buffer_gl1_inv
			s_cbranch_execz .LBB0_10
			.LBB0_4:
			global_atomic_cmpswap v1, v[9:10], v[2:3], off glc
			s_cbranch_execz .LBB0_2
			.LBB0_9:
			global_atomic_cmpswap v1, v[9:10], v[2:3], off glc
			s_cbranch_execnz .LBB0_9
			s_branch .LBB0_2
			.LBB0_10:
			s_endpgm`, "outside"},
		{"after the only loop", "BB1:\nglobal_atomic_cmpswap\ns_cbranch_execnz BB1\nbuffer_gl1_inv\ns_endpgm", "outside"},
		{"with no instruction for its fence", "BB1:\nglobal_atomic_cmpswap\ns_cbranch_execnz BB1\nglobal_atomic_swap\ns_endpgm", "outside"},
		{"in another language", "atom.global.cas.b32\nmembar.gl;", "not found"},
	} {
		if err := amdAssembly.checkLocks(c.listing); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}
