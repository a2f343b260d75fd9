module github.com/futhgo/futhgo/backend/golang

go 1.26.0

require (
	github.com/edsrzf/mmap-go v1.2.0
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
)

require (
	github.com/x448/float16 v0.8.4 // indirect
	golang.org/x/sys v0.42.0 // indirect
)
