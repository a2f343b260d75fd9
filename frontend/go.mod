module github.com/futhgo/futhgo/frontend

go 1.26.0

require (
	github.com/futhgo/futhgo/ir v0.1.0
	github.com/agnivade/levenshtein v1.2.1
)
