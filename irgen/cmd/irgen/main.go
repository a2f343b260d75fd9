// Command irgen regenerates both IRs. Run it in the root of the repository.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/futhgo/futhgo/irgen"
)

func main() {
	err := errors.Join(
		irgen.Generate("irgen/schema/array", "ir"),
		irgen.Generate("irgen/schema/imperative", "ir/imp"),
	)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
