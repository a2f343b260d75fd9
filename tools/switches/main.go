// Switches names each type switch on a sum type that misses a variant, as one on the nodes
// of an IR does when a node is added. A default arm is no excuse. A switch that is right to
// treat all other variants alike, whatever they will be, ends its first line in "// partial".
//
//	go run ./tools/switches PACKAGES
//
// golangci-lint has the same check, but sees only the switches in the type's own package.
package main

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"slices"

	gochecksumtype "github.com/alecthomas/go-check-sumtype"
	"golang.org/x/tools/go/packages"
)

func main() {
	if err := check(os.Args[1:]...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type line struct {
	file   string
	number int
}

func lineOf(at token.Position) line { return line{at.Filename, at.Line} }

func check(patterns ...string) error {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, patterns...)
	if err != nil {
		return err
	} else if packages.PrintErrors(loaded) > 0 {
		return errors.New("the packages do not compile")
	}
	isPartial := map[line]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			for _, comment := range file.Comments {
				isPartial[lineOf(pkg.Fset.Position(comment.Pos()))] = comment.List[0].Text == "// partial"
			}
		}
	}
	return errors.Join(slices.DeleteFunc(gochecksumtype.Run(loaded, gochecksumtype.Config{}), func(err error) bool {
		finding, ok := errors.AsType[gochecksumtype.Error](err)
		return ok && isPartial[lineOf(finding.Pos())]
	})...)
}
