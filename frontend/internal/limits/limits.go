package limits

import "github.com/futhgo/futhgo/frontend/diag"

const (
	// FileBytes bounds a source file.
	FileBytes = 64 << 20
	// Nesting bounds brackets, branches and other phrases inside each other.
	Nesting = 10_000
	// Depth bounds the recursion of the later phases, for which each `let` of a run, each
	// operator of a chain and each function that is called is a level too. A level takes up
	// to 5 KB of stack, and Go allows 512 MiB.
	Depth = 50_000
	// TypeParts and TypeDepth bound a type whose abbreviations are expanded.
	TypeParts = 50_000
	TypeDepth = 1_000
	// Fields bounds one record or tuple, since each use of it takes time in proportion.
	Fields = 1_000
	// Rank is the most dimensions that the binary format of values can describe.
	Rank = 255
	// Members bounds a module that is copied, with the modules inside it.
	Members = 20_000
	// Instances bounds the copies of one function, or of one parametric module.
	Instances = 10_000
	// Calls bounds the calls that are expanded, and the closures that are passed to instances, in a whole program.
	Calls = 1_000_000
	// Repeated bounds the operations that come of expanding, again and again, large functions that return functions.
	Repeated = 100_000
	// MatchSteps bounds the search for a value that one `match` misses.
	MatchSteps = 10_000_000
	// Errors is how many the type checker reports before it stops.
	Errors = 100
)

// TooDeep is the error for passing Depth.
func TooDeep(at diag.Span) *diag.Diagnostic {
	return diag.Errorf(at, "this is more than %d levels deep, counting each `let`, operator and call on the way", Depth).
		Hintf("use a loop or an array for a long series")
}

// TypeTooLarge is the error for passing TypeParts.
func TypeTooLarge(at diag.Span) *diag.Diagnostic {
	return diag.Errorf(at, "a type here has more than %d parts", TypeParts).Hintf("use an array for many values of one type")
}

// TypeTooDeep is the error for passing TypeDepth.
func TypeTooDeep(at diag.Span) *diag.Diagnostic {
	return diag.Errorf(at, "a type here is nested more than %d levels deep", TypeDepth)
}

// TooManyInstances is the error for passing Instances.
func TooManyInstances(at diag.Span, subject string) *diag.Diagnostic {
	return diag.Errorf(at, "%s needs more than %d instances", subject, Instances).
		Notef(diag.Span{}, "there is one for each set of types, functions or modules that it is applied to")
}
