module github.com/futhgo/futhgo/tools

go 1.26.0

require (
	github.com/futhgo/futhgo/driver v0.1.0
	github.com/futhgo/futhgo/frontend v0.1.0
	github.com/futhgo/futhgo/host v0.1.0
	github.com/futhgo/futhgo/ir v0.1.0
)
