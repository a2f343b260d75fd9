// Package globalparameters gives device functions the globals that they need as
// parameters, since only host code can see a top-level constant.
//
//	fun at(i) { table[i] }             with the globals n and table: [n]i32
//	segMap j < m { at(j) }
//
// becomes
//
//	fun at(n', i, table': [n']i32) { table'[i] }
//	segMap j < m { at(n, j, table) }
//
// Scalars go before the function's own parameters, whose types may name them, and
// arrays after. Every call passes them, on the host too. A function that only the
// host calls keeps its signature.
package globalparameters
