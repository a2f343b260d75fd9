// Package marshal converts between Go values and the leaves, scalars and regular
// arrays, that an entry point takes and gives.
//
// A [Codec] pairs a Go type with a Futhark type, once (codec.go). Go has arrays of
// records, and Futhark a leaf for each field:
//
//	[]Body{{Mass: 1, At: []float32{2, 3}}, {Mass: 4, At: []float32{5, 6}}}
//	at = [[2, 3], [5, 6]]    mass = [1, 4]
//
// Going in takes two walks (encode.go): one finds the shapes, so that nothing is
// allocated for a ragged value, and one copies. Coming out goes leaf by leaf (decode.go).
// Both use offsets in place of reflection, and take the host to be little-endian, as
// every device is. A slice of scalars is not copied on the host in either direction.
package marshal
