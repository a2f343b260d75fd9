package array

// Derivative applies the function from Params to Body's results to Args, and yields
// those results followed by derivatives, all fresh. Body consumes nothing that it did
// not make, and what else it names counts as constant. Only the front end and the
// first pass know this node.
//
// In forward mode there is a seed for each argument and a derivative for each result,
// and the leading results may be sizes that Body decides. In reverse mode there is a
// seed for each result and a derivative for each argument.
//
//ir:variant Exp
//ir:stage SOACs
type Derivative struct {
	Reverse bool
	Args    []Atom
	Seeds   []Atom
	Params  []Param
	Body    *Body
}

// CustomAdjoint yields the results of Body, as a Derivative does. Reverse mode gets the
// adjoints of Args from Adjoint instead, which sees those results as Values and their
// adjoints as Cotangents.
//
//ir:variant Exp
//ir:stage SOACs
type CustomAdjoint struct {
	Args       []Atom
	Params     []Param
	Body       *Body
	Values     []Param
	Cotangents []Param
	Adjoint    *Body
}
