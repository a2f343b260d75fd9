// Package values holds the scalars and arrays that cross an entry point, and
// Futhark's two notations for them.
//
// The text notation is a part of the language's own:
//
//	-- a comment
//	[[1, 2], [3, 4]]  2.5f32  true  empty([0][3]i64)  "bytes"
//
// The binary one is a header and the elements as they lie in memory. The two can
// be mixed in one stream, which a [Reader] takes apart. [Random] and [Difference]
// make and judge the values of tests.
//
// A record, a sum or an abstract value is a list of such values, its leaves, which an
// imp.ValueType describes. [Store] and [Restore] give it a third, checked notation.
package values
