package array

// Stage says which nodes a program may hold.
type Stage uint8

const (
	// SOACs has nested parallelism, as the source wrote it.
	SOACs Stage = iota
	// GPU has flat kernels, whose bodies are sequential.
	GPU
	// Mem also gives every array a block and a layout.
	Mem
)

// Program is a whole compilation unit.
type Program struct {
	Stage     Stage
	Constants []*Constant
	Funs      []*Fun
	Entries   []*Entry
	// Doc is the comment on the source file as a whole. Passes need not keep it.
	Doc string
}

// Constant binds globals to the results of a function without parameters. It
// is computed once per context, and may read only the constants before it.
// Nothing consumes a global.
type Constant struct {
	Fun     string
	Globals []Param
}

// Entry exposes a function, which nothing else calls and whose signature no
// pass but allocation changes. Its parameters and results are the leaves of
// the Signature in order, each array directly after one i64 for each of its
// dimensions. The function itself checks that the sizes agree. At the mem
// stage a block stands between the sizes and the array, which is row-major at
// offset zero.
type Entry struct {
	Fun       string
	Signature Signature
}

// Fun is a first-order function. No name is bound twice in it, not even in
// disjoint scopes.
//
//ir:text custom
type Fun struct {
	Name string
	// Attrs are as in Stm.
	Attrs []string
	// PerThread is set for a thread function, which only single threads call. It is
	// sequential. At the mem stage it allocates only private memory, its results are in
	// blocks that it is given, and it takes blocks of any space for its device blocks.
	PerThread bool
	// Params may name earlier parameters and globals in their types.
	Params []Param
	// Results describe the values of Body. Their types may also name earlier
	// results, which is how a function returns a size that it decides. They are
	// not in scope in Body.
	Results []Param
	Body    *Body
	// Names is at least the largest local name that the function binds.
	Names int `ir:"blind"`
	Pos   Pos `ir:"blind"`
}

// Body is a sequence of statements and the values that it yields.
//
//ir:text custom
//ir:text required
type Body struct {
	Stms    []*Stm
	Results []Atom
}

// Stm binds the values of an expression.
//
//ir:text custom
type Stm struct {
	// Certs are unit values, mostly of assertions, that must be computed before
	// Exp. An assertion that nothing depends on is dead code.
	Certs []Use
	Exp   Exp
	// Results state the types of the values, which Exp does not repeat. A type
	// may name earlier results: a size, block or stride that a call, branch or
	// loop decides is one more result, before the array that it describes.
	Results []Param
	// Attrs are source attributes without spaces, as in "flattening(no_outer)".
	// What one pass has to tell another is a node or a field, and never an attribute.
	Attrs []string
	Pos   Pos `ir:"blind"`
}

// Param binds a name. Every binder of the IR is one.
//
//ir:text custom
type Param struct {
	Name Def
	// Unique is set only in a function's signature. A unique parameter is
	// consumed. A unique result shares memory with no other result, no global
	// and no argument that the caller can still use; any other array result may
	// alias the other such results, globals and the unconsumed arguments.
	Unique bool
	Type   Type
	// Home is where an array's elements are.
	Home *Place `ir:"stage=Mem"`
	// Hint is the name in the source, if there was one.
	Hint string `ir:"blind"`
}

// Type is a scalar, a regular array of scalars, or a memory block of them.
//
//ir:text custom
type Type struct {
	Elem PrimType
	// Space is set for a block, which has no shape.
	Space Space `ir:"stage=Mem"`
	// Shape holds an array's i64 sizes. None is negative where the array is made, even
	// beside a zero. Two types are the same only if these atoms are; a Reshape changes
	// one into another.
	Shape []Atom
}

// Atom is a variable or, where Name is zero, a constant.
//
//ir:atom
//ir:text custom
type Atom struct {
	Name  Use
	Const PrimValue
}

// Exp is what a statement computes.
type Exp interface{}
