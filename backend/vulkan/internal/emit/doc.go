// Package emit translates a specialised kernel to SPIR-V, statement by statement.
//
// A scalar variable becomes a function variable, which the driver turns into SSA
// form. A device block is a 64-bit address, so there are no descriptors: Layout
// says where a launch puts the arguments. Memory holds only integers, and floats
// are bitcast on the way, so that one block can be read as either.
//
// Modules use the GLSL450 memory model, which every Vulkan 1.2 device has. There,
// a barrier or fence orders only the buffer accesses that are marked coherent, so
// all are marked in a kernel that has a fence or a global barrier.
package emit
