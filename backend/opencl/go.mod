module github.com/futhgo/futhgo/backend/opencl

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
)

require github.com/x448/float16 v0.8.4 // indirect
