package golib

import "testing"

func TestNames(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{exported("max_depth'", "X"), "MaxDepthPrime"},
		{exported("toRGB", "X"), "ToRGB"},
		{exported("_3d", "X"), "X3d"},
		{exported("__", "X"), "X"},
		{exported("|>", "X"), "OrGreater"},
		{exported("opt ([]m.t)", "T"), "OptArrayMT"},
		{parameterName("max_depth'", 0), "max_depthPrime"},
		{parameterName("range", 0), "range_"},
		{parameterName("+", 1), "arg2"},
		{PackageName("N-body.2"), "nbody2"},
		{PackageName("3d"), "fut3d"},
		{PackageName("map"), "maplib"},
		{PackageName("main"), "mainlib"},
		{commentText("a\x00\ufeff\r\ngo:embed b"), "// a\n// go:embed b"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
