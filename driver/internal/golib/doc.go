// Package golib writes the Go package of `futhgo compile --library`.
//
//	type point = {x: f32, y: f32}
//	entry nearest (to: point) (among: []point) : point
//
// becomes
//
//	type Point struct { X, Y float32 }
//	func (p *Program) Nearest(ctx context.Context, to Point, among []Point) (result Point, err error)
//	func (p OnDevice) Nearest(ctx context.Context, to Point, among *futhark.OnDevice[[]Point]) (result Point, err error)
//	func (p ToHost) Nearest(ctx context.Context, to Point, among *futhark.OnDevice[[]Point]) (result Point, err error)
//
// Users keep what it writes, and build that with later releases. So it writes only
// declarations and calls into package futhark, where the logic is and can be mended.
//
// names.go turns Futhark names into Go's, types.go declares the types, sums.go their
// constructors and accessors, methods.go the methods, and files.go puts them into files.
package golib
