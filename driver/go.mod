module github.com/futhgo/futhgo/driver

go 1.26.0

require (
	github.com/futhgo/futhgo/ir v0.1.0
	github.com/futhgo/futhgo/frontend v0.1.0
	github.com/futhgo/futhgo/analysis v0.1.0
	github.com/futhgo/futhgo/transform v0.1.0
	github.com/futhgo/futhgo/backend v0.1.0
	github.com/futhgo/futhgo/backend/vulkan v0.1.0
	github.com/futhgo/futhgo/backend/opencl v0.1.0
	github.com/futhgo/futhgo/host v0.1.0
	golang.org/x/sync v0.22.0
	github.com/urfave/cli/v2 v2.27.7
	github.com/rogpeppe/go-internal v1.14.1
)
