package pass

import "github.com/futhgo/futhgo/tools/switches/testdata/nodes"

func Visit(n nodes.Node) {
	switch n.(type) {
	case *nodes.Old:
	default:
	}
	switch n.(type) { // partial
	case *nodes.Old:
	}
	switch n.(type) {
	case *nodes.Old, *nodes.New:
	}
}
