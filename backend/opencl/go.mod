module github.com/futhgo/futhgo/backend/opencl

go 1.26.0

require (
	github.com/futhgo/futhgo/ir v0.1.0
	github.com/futhgo/futhgo/backend v0.1.0
	github.com/ebitengine/purego v0.10.2
)
