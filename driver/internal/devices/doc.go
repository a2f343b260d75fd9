// Package devices names the backends, chooses a device among them (devices.go), and gives
// it a kernel cache and the user's other options (options.go).
//
// It is the one package that names the concrete backends. Generated libraries link it, so
// it imports nothing of the compiler. The build tags futhgo_novulkan and futhgo_noopencl each
// leave out a backend, and with it the need for a dynamic linker.
package devices
