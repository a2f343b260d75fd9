// Package fusion holds the passes that join constructs, so that an array which only passes
// from one to the next is never made:
//
//	fuse      joins sweeps and scatters of one width, before kernels are extracted
//	pull      computes a mapped element where it is read
//	scanfuse  joins a scan kernel with the scatter that reads it
package fusion
