// Package cabi holds the binary interface between the C that package clib generates and
// libfuthgo. Each generated source starts with abi.h, and libfuthgo is compiled against it.
//
// Users keep generated sources and objects, so a function here never changes. To add one,
// raise Version.
package cabi

import _ "embed"

// Version is what a generated source asks for, and the latest that libfuthgo serves.
const Version = 1

// Header is the text of abi.h.
//
//go:embed abi.h
var Header string
