module github.com/futhgo/futhgo/host

go 1.26.0

require (
	github.com/futhgo/futhgo/backend v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
)

require (
	github.com/klauspost/compress v1.20.5
	github.com/x448/float16 v0.8.4 // indirect
)
