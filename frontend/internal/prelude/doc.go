// Package prelude holds the Futhark source that every program has in scope.
//
// prelude.fut opens the other files, which programs may also import as
// "/prelude/NAME". They are checked without the implicit prelude.
//
// intrinsics.fut is different: it is a bare list of specs, the module type of
// the built-in module `intrinsics`, whose members the elaborator implements by
// name. Everything else is ordinary Futhark over those.
//
// Every compilation parses these files and checks what it uses of them, so they are
// written to be cheap: the eleven numeric modules are applications of two parametric
// modules. Only a test checks them for consumption, so every fresh result is marked
// with `*` by hand.
package prelude
