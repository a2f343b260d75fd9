// Package host runs a compiled program on a device.
//
// A [Context] pairs an imp.Program with an open backend.Device:
//
//	context, err := host.NewContext(program, device, host.Config{})
//	xs, err := context.Upload(input)
//	results, err := context.Call("main", []host.Value{xs})
//	output, err := context.Download(results[0])
//
// Nothing is done before it is needed. When a host function is first called, its scalar
// code becomes instructions of the register machine in backend/bytecode, and the
// rest closures (routine.go, function.go, statement.go, expression.go). A constant is
// computed before the first entry point that can read it (constants.go), and a
// kernel is specialised and built at its first launch (launch.go).
//
// The host runs ahead of the device: launches, copies and stores are queued, and
// it waits only to read a value (mirror.go) and at the end of a call. Each wait
// also tells it whether a kernel has failed (failure.go). Device memory is counted
// by reference and reused (pool.go), so a launch of a kernel that is built allocates
// nothing, on the device or in Go. A call that can be cancelled runs ahead only so far
// (cancel.go), and never stops with an argument half updated (consumed.go).
//
// Package values has the notations of arguments and results, package artifact the
// stored form of a program, and package wholefile the way that every file is written.
//
// This module is a part of the compiler, and may change in any release. The stable
// API is that of the packages driver and driver/futhark.
package host
