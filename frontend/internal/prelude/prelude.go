package prelude

import "embed"

//go:embed *.fut
var files embed.FS

// Source returns the text of a file, named without folder or extension: "soacs".
func Source(name string) (text string, ok bool) {
	data, err := files.ReadFile(name + ".fut")
	return string(data), err == nil
}
