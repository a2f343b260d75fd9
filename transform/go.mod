module github.com/futhgo/futhgo/transform

go 1.26.0

require (
	github.com/futhgo/futhgo/analysis v0.2.0
	github.com/futhgo/futhgo/ir v0.2.0
	golang.org/x/sync v0.22.0
)

require github.com/x448/float16 v0.8.4 // indirect
