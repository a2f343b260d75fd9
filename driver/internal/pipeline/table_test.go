package pipeline

import (
	"slices"
	"testing"
)

func TestAnOrderThatBreaksAConstraintIsRefused(t *testing.T) {
	steps := Steps()
	if err := checkOrder(steps); err != nil {
		t.Fatal(err)
	}
	at := slices.Index(steps, "arena")
	steps[at], steps[at+1] = steps[at+1], steps[at]
	const want = "pass arena must come before merge: merging tells the arenas which of their parts may overlap"
	if err := checkOrder(steps); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	if checkOrder(slices.DeleteFunc(Steps(), func(step string) bool { return step == "tile" })) == nil {
		t.Error("a constraint on a missing pass holds")
	}
}
