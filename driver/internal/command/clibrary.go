package command

import (
	"cmp"

	"github.com/futhgo/futhgo/driver/internal/clib"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/wholefile"
)

// checkCLibrary refuses the files that writeCLibrary must not replace.
func checkCLibrary(stem string) (err error) {
	for _, extension := range clib.Extensions {
		err = cmp.Or(err, wholefile.Check(stem+extension), clib.CheckReplaceable(stem+extension))
	}
	return err
}

func writeCLibrary(stem string, program artifact.Artifact) error {
	texts, err := clib.Files(program, "futhgo "+version)
	if err != nil {
		return err
	}
	var files []wholefile.File
	for i, extension := range clib.Extensions {
		files = append(files, wholefile.Of(stem+extension, texts[i]))
	}
	return wholefile.Write(files...)
}
