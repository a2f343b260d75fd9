module github.com/futhgo/futhgo/examples

go 1.26.0

require github.com/futhgo/futhgo/driver v0.1.0
