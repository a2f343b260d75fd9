//go:build !linux

package artifact

import "os"

func preallocate(*os.File, int64) {}
