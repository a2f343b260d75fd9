package hunt

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCostOfWrittenPrograms(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/cost/*.fut")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if fault := CheckCost(string(text), t.Output()); fault != nil {
				t.Errorf("%s: %v", fault.Where, fault.Cause)
			}
		})
	}
}
