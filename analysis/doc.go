// Package analysis has a package below it for each kind of fact about the array IR.
// An analysis reads a function or a program, and never changes it.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package analysis
