package main

import (
	"regexp"
	"testing"
)

func TestNamesTheSwitchThatMissesANode(t *testing.T) {
	err := check("./testdata/nodes", "./testdata/pass")
	if want := regexp.MustCompile(`\A.*pass\.go:6:.*missing cases for New\z`); err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v, want only the first switch", err)
	}
}
