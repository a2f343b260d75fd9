module github.com/futhgo/futhgo/analysis

go 1.26.0

require github.com/futhgo/futhgo/ir v0.2.0

require github.com/x448/float16 v0.8.4 // indirect
