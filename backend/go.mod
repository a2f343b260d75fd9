module github.com/futhgo/futhgo/backend

go 1.26.0

require (
	github.com/futhgo/futhgo/ir v0.1.0
)
