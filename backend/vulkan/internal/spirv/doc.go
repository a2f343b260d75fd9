// Package spirv builds SPIR-V 1.5 compute modules for Vulkan 1.2. It owns the
// rules of the format, so that its user only says what to compute: it puts each
// instruction in its section, interns types and constants, declares the
// capabilities that they need, lists the entry point's interface, and lays out
// structured control flow.
//
// All integer types are unsigned. In SPIR-V the instruction decides how bits are
// read, so one type of each width is enough.
package spirv
