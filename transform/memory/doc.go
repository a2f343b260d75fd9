// Package memory holds the passes that give arrays their memory, in the order in which they run:
//
//	explicitallocations  gives every array a block and a layout
//	coalesce             builds an array where it would be copied to (short-circuiting)
//	reserve              guards memory that no thread may ever use
//	registers            keeps a group's array in its threads' private memory
//	arena                lays out the shared memory of a group kernel
//	merge                lets blocks that are never live together share memory
//	expand               moves the threads' allocations out of their kernel
package memory
