// Package backend is the contract that every GPU API meets, and the
// specialiser that prepares kernels for it. A backend only translates and
// dispatches: every algorithm is already in the imperative IR.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package backend
