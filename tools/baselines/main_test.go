package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Every shape of every shader, and futhgo, must give the right result for a row to appear.
func TestEveryBaselineIsRight(t *testing.T) {
	t.Setenv("FUTHGO_VULKAN_VALIDATE", "1")
	o := options{futhgo: filepath.Join(t.TempDir(), "futhgo"), folder: "../../benchmarks", set: "tiny", runs: 1, rounds: 1}
	if out, err := exec.Command("go", "build", "-o", o.futhgo, "../../driver/cmd/futhgo").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var table strings.Builder
	if err := o.report(&table, nil); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{"copy", "copy by a map", "reduce", "scan", "matrix product"} {
		if !strings.Contains(table.String(), "\n| "+row+" | 70") {
			t.Errorf("no row for %s in\n%s", row, &table)
		}
	}
	if err := o.report(&table, []string{"scam"}); err == nil || !strings.Contains(err.Error(), "scam") {
		t.Errorf("an unknown name gives %v", err)
	}
}
