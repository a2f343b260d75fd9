package command

import (
	"github.com/futhgo/futhgo/driver/internal/golib"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/host/wholefile"
)

func writeLibrary(folder, source, doc string, program artifact.Artifact) error {
	files, err := golib.Package(folder, source, doc, program)
	if err != nil {
		return err
	}
	var whole []wholefile.File
	for _, file := range files {
		whole = append(whole, wholefile.Of(file.Name, file.Text))
	}
	return wholefile.WriteIn(folder, whole...)
}
