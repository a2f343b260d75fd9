package irgen

import (
	"os"
	"path/filepath"

	"github.com/futhgo/futhgo/irgen/internal/emit"
	"github.com/futhgo/futhgo/irgen/internal/model"
)

// Generate reads the schema in schemaDir, and replaces the *_gen.go files of
// outDir. It changes nothing if the schema has a mistake.
func Generate(schemaDir, outDir string) error {
	schema, err := model.Load(schemaDir)
	if err != nil {
		return err
	}
	files, err := emit.Files(schema)
	if err != nil {
		return err
	}
	old, err := filepath.Glob(filepath.Join(outDir, "*_gen.go"))
	if err != nil {
		return err
	}
	for _, path := range old {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for name, code := range files {
		if err := os.WriteFile(filepath.Join(outDir, name), code, 0o644); err != nil {
			return err
		}
	}
	return nil
}
