module github.com/futhgo/futhgo/backend/vulkan

go 1.26.0

require (
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
	github.com/vulkan-go/vulkan v0.0.0-20221209234627-c0a353ae26c8
)

require github.com/x448/float16 v0.8.4 // indirect
