// Futhgo compiles Futhark programs and runs them on Vulkan and OpenCL devices.
// Run "futhgo help", or see docs/cli.md.
package main

import (
	"os"

	"github.com/futhgo/futhgo/driver/internal/command"
)

func main() { os.Exit(command.Main()) }
