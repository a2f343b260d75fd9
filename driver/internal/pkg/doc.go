// Package pkg is Futhark's package manager. docs/switching.md is its manual.
//
// A package is a Git repository, named by its address without the protocol. A project's
// [Manifest] gives the oldest version of each package that it can use. [Remotes] clones
// repositories, [Remotes.Select] picks a version of every package that is needed, directly or
// not, and [Sync] makes lib/ hold exactly their files.
//
// Nothing of a package is run or checked out. Its files are read from Git's objects and
// written as plain files, so no link or hook of its own ever exists on disk.
package pkg
