// Package irgen writes the Go code of an IR from its schema.
//
// A schema is a Go package that imports nothing and declares only types:
//
//   - a struct is a node. Its fields are bool, int, int64, string, the schema's
//     other types, pointers to structs, or slices of these;
//   - an empty interface is a sealed sum;
//   - a uint8 with constants is an enum. The one named Stage lists the stages;
//   - Def binds a name and Use refers to one. Field order is scope order: a Use is
//     bound by a Def that comes before it, and no name is bound twice.
//
// Directives in comments say the rest:
//
//	//ir:package PATH      on the package: where the code goes
//	//ir:text              on the package: the IR has a text form
//	//ir:variant SUM       the struct is a case of the sum
//	//ir:stage A B         the struct is legal only at these stages
//	//ir:atom              the struct, a Use and a constant, is what names are replaced by
//	//ir:extern PATH.NAME  the type stands for a comparable leaf from another package
//	//ir:text custom       the struct's text form is written by hand
//	//ir:text lines        a list of the type takes a line for each element
//	//ir:text required     the parser insists on each field that points to the struct
//
// A field tagged `ir:"blind"` is ignored by equality and hashing, and one tagged
// `ir:"stage=A"` may be set only at that stage.
//
// From that come the node types, Walker, Mapper, Equal, Hash, Free, Substitute,
// Rename, Illegal, and the regular part of the printer and the parser.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package irgen
