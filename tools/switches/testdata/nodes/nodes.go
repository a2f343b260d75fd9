package nodes

//sumtype:decl
type Node interface{ isNode() }

type Old struct{}

type New struct{}

func (*Old) isNode() {}
func (*New) isNode() {}
