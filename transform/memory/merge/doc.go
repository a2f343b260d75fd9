// Package merge lets the blocks of a kernel that are never live at once share
// their memory.
//
// In a group it tells the kernel's arena which parts are live together, and leaves
// the rest to the packer, which mixes element types and sizes freely:
//
//	arena parts [a, b, c] live [{a, b, c}]    becomes    live [{a, b}, {b, c}]
//
// A map or scan there also writes over an input that dies with it, if each point
// reads only the element that it replaces (overwrite.go).
//
// In a thread it colours the graph of the device blocks, and allocates one block for
// each colour, as large as its largest member, at the head of the thread's code
// (threads.go). Only blocks of one element type merge there, since package expand
// interleaves the threads' elements. A thread's blocks never become its group's.
package merge
