package source

import (
	"strings"
)

// Failure is a run-time error of a Futhark program: an assertion, a bounds
// check or a size check that did not hold.
type Failure struct {
	// Message has no "Error: " and no position.
	Message string
	Pos     Pos
}

// Error gives the message, and then the chain of call sites, innermost first:
//
//	Error: Index [4] out of bounds for array of shape [1].
//	  at lookup.fut:2:21
//	  called from lookup.fut:4:12
func (f *Failure) Error() string {
	var text strings.Builder
	text.WriteString("Error: " + f.Message)
	lead := "\n  at "
	for location := range f.Pos.Chain() {
		text.WriteString(lead + location.String())
		lead = "\n  called from "
	}
	return text.String()
}

// OutOfMemory starts the message of a failure for lack of device memory.
const OutOfMemory = "out of device memory"
