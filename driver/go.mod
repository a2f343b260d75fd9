module github.com/futhgo/futhgo/driver

go 1.26.0

require (
	github.com/dave/jennifer v1.7.1
	github.com/dustin/go-humanize v1.0.1
	github.com/futhgo/futhgo/analysis v0.2.0
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/backend/golang v0.2.0
	github.com/futhgo/futhgo/backend/opencl v0.2.0
	github.com/futhgo/futhgo/backend/vulkan v0.2.0
	github.com/futhgo/futhgo/frontend v0.2.0
	github.com/futhgo/futhgo/host v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
	github.com/futhgo/futhgo/transform v0.2.0
	github.com/rogpeppe/go-internal v1.14.1
	github.com/urfave/cli/v2 v2.27.7
	golang.org/x/mod v0.35.0
	golang.org/x/sync v0.22.0
)

require (
	github.com/agnivade/levenshtein v1.2.1 // indirect
	github.com/cpuguy83/go-md2man/v2 v2.0.7 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/edsrzf/mmap-go v1.2.0 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/russross/blackfriday/v2 v2.1.0 // indirect
	github.com/vulkan-go/vulkan v0.0.0-20221209234627-c0a353ae26c8 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	github.com/xrash/smetrics v0.0.0-20240521201337-686a1a2994c1 // indirect
	golang.org/x/sys v0.42.0 // indirect
	golang.org/x/tools v0.43.0 // indirect
)
