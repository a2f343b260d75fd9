// Package link removes modules from a checked program.
//
// While the checker works, it notes in a [Table] where each module-level name
// gets its meaning from: a definition, another name, an argument of the
// parametric module around it, or the body of one that has been applied. Nothing
// is evaluated then. [Table.Link] follows these notes from the entry points, and
// copies each definition that it reaches once for every application around it,
// with abstract types replaced by what they stand for. So a program pays only for
// the parts of the prelude and of its libraries that it uses.
//
//	module sum (N: numeric) = { def of xs = reduce (N.+) (N.i32 0) xs }
//	module s = sum f32
//	entry main = s.of
//
// Here s.of is [Applied], which leads to the [Defined] sum.of in a frame for
// `sum f32`. In it N.+ is a [Parameter], which leads back to the caller's [ValueAlias].
package link
