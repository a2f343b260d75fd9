// Package prim holds the scalar types, values and operators that both IRs
// share, and is the one definition of what each operator computes (Eval) and of
// what it can yield when only bounds on its operands are known (EvalInterval).
package prim
