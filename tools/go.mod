module github.com/futhgo/futhgo/tools

go 1.26.0

require (
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/backend/vulkan v0.2.0
	github.com/futhgo/futhgo/frontend v0.2.0
	github.com/futhgo/futhgo/host v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
	github.com/futhgo/futhgo/transform v0.2.0
	golang.org/x/exp v0.0.0-20250620022241-b7579e27df2b
)

require (
	golang.org/x/mod v0.35.0 // indirect
	golang.org/x/tools/go/packages/packagestest v0.1.1-deprecated // indirect
)

require (
	github.com/agnivade/levenshtein v1.2.1 // indirect
	github.com/alecthomas/go-check-sumtype v0.3.1
	github.com/futhgo/futhgo/analysis v0.2.0 // indirect
	github.com/vulkan-go/vulkan v0.0.0-20221209234627-c0a353ae26c8 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sync v0.22.0 // indirect
	golang.org/x/tools v0.44.0
)
