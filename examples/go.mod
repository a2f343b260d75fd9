module github.com/futhgo/futhgo/examples

go 1.26.0

require github.com/futhgo/futhgo/driver v0.2.0

require (
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/edsrzf/mmap-go v1.2.0 // indirect
	github.com/futhgo/futhgo/backend v0.2.0 // indirect
	github.com/futhgo/futhgo/backend/golang v0.2.0 // indirect
	github.com/futhgo/futhgo/backend/opencl v0.2.0 // indirect
	github.com/futhgo/futhgo/backend/vulkan v0.2.0 // indirect
	github.com/futhgo/futhgo/host v0.2.0 // indirect
	github.com/futhgo/futhgo/ir v0.2.0 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/vulkan-go/vulkan v0.0.0-20221209234627-c0a353ae26c8 // indirect
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sys v0.42.0 // indirect
)
