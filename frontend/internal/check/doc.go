// Package check is the type checker's outer layer: files, declarations, modules
// and entry points. It hands each value definition to packages infer and sizes.
//
// Modules are checked once, where they are written. A module type is a module
// whose abstract types and values are placeholders. Matching finds what each
// placeholder stands for; ascription then replaces the placeholders with new
// opaque names, and application of a parametric module substitutes the argument
// into its result and renews the names that its body introduces. No code is
// copied: what the new names mean is only noted, for package link.
//
// The prelude is checked on demand, member by member, so a program pays only for
// what it uses of it. A test checks all of it.
package check
