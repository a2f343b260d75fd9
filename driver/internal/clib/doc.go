// Package clib writes a compiled program as a C library with Futhark's C API: a header, a
// source and a manifest. The source holds the program as text, and each of its functions is
// one call into libfuthgo (package cabi):
//
//	int futhark_entry_sum(struct futhark_context *ctx, int32_t *out0, const struct futhark_i32_1d *in0) {
//	  return futhgo_call(__func__, (futhgo_id)ctx, 0, out0, (futhgo_in[]){&in0});
//	}
//
// A function is declared once, as data, which gives its prototype, its definition and its
// name in the manifest. context.go has those of every library, and types.go and library.go
// those of the program's own.
package clib
