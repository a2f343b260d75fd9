// Package marshal converts between Go values and the leaves, scalars and regular
// arrays, that an entry point takes and gives.
//
// A [Codec] pairs a Go type with a Futhark type, once (codec.go). Go has arrays of
// records, and Futhark a leaf for each field:
//
//	[]Body{{Mass: 1, At: []float32{2, 3}}, {Mass: 4, At: []float32{5, 6}}}
//	at = [[2, 3], [5, 6]]    mass = [1, 4]
//
// Going in takes two walks: one finds the shapes, so that nothing is allocated for a
// ragged value (encode.go), and one sends the elements (send.go). Coming out is decode.go.
// All use offsets in place of reflection, and take the host to be little-endian, as
// every device is. What is contiguous in Go is transferred from where it is, and
// anything else straight into mapped memory or through a small buffer (run.go, pixels.go), so no array
// is copied whole on the host.
//
// An [Opaque] holds the leaves of a sum or abstract type (opaque.go). sum.go makes and
// takes apart sums, and print.go and json.go write them.
package marshal
