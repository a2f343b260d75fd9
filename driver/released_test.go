package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/futhgo/futhgo/driver/internal/surface"
	"github.com/futhgo/futhgo/host/artifact"
	"github.com/futhgo/futhgo/ir/imp"
)

// Each folder in releasedFolder holds what a release made of its sources, and never changes.
// The one called next has only the sources, for the coming release.
const releasedFolder = "testdata/released"

var keepGoldens = flag.Bool("goldens", false, "keep what TestTheNextRelease makes, in a new folder of "+releasedFolder)

func TestEarlierReleases(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob(releasedFolder + "/[0-9]*")
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			w := releaseWorkplace(t, folder)
			w.checkSurface()
			w.checkMeasurements()
			w.run("go build -o consumer")
			w.checkConsumer()

			// The same Go program and stored values must suit a package that is generated again.
			w.run("futhgo compile --library library.fut && go build -o consumer")
			w.checkConsumer()
		})
	}
}

func TestTheNextRelease(t *testing.T) {
	t.Parallel()
	w := releaseWorkplace(t, releasedFolder+"/next")
	destination := filepath.Join(releasedFolder, strings.Fields(w.run("futhgo --version"))[2])
	if _, err := os.Stat(destination); *keepGoldens && err == nil {
		t.Fatalf("driver/%s exists, and what a release stored never changes; raise the version first", destination)
	}
	compiled, _, err := Compile(os.DirFS(w.folder), "nodes.fut", Options{})
	w.check(err)
	w.write("nodes.artifact", compiled.Encode())
	w.run("gzip -9n nodes.artifact")
	w.write("surface.txt", strings.Join(surface.Lines(), "\n")+"\n")
	w.run(`futhgo run nodes.fut --print-params | sed 's/ (threshold)$/=1/; s/ (.*)$/=8/' > nodes.fut.tuning
		futhgo compile --library library.fut && go build -o consumer && ./consumer vulkan store`)
	w.run(measuring)

	w.checkSurface()
	w.checkMeasurements()
	w.checkConsumer()
	if missing := missingNodes(t, compiled.Encode()); len(missing) > 0 {
		t.Errorf("extend %s/next/nodes.fut until it compiles to %v too", releasedFolder, missing)
	}
	if *keepGoldens && !t.Failed() {
		w.run("rm consumer go.mod")
		w.check(os.CopyFS(destination, os.DirFS(w.folder)))
		fmt.Printf("Wrote driver/%s; commit it.\n", destination)
	}
}

func releaseWorkplace(t *testing.T, folder string) workplace {
	w := newWorkplace(t)
	w.check(os.CopyFS(w.folder, os.DirFS(folder)))
	w.write("go.mod", "module example.com/released\n\ngo 1.26.0\n")
	return w
}

func (w workplace) file(name string) string { return w.read(filepath.Join(w.folder, name)) }

// checkConsumer also takes the strategies for GPUs, which have most of the synchronisation.
func (w workplace) checkConsumer() {
	for _, command := range []string{"./consumer vulkan", "FUTHGO_STRATEGIES=gpu ./consumer vulkan", "./consumer opencl"} {
		if got, want := w.run(command), w.file("want.txt"); got != want {
			w.Errorf("%s printed\n%s\nwant\n%s", command, got, want)
		}
	}
}

func (w workplace) checkSurface() {
	then, now := strings.Split(strings.TrimSpace(w.file("surface.txt")), "\n"), surface.Lines()
	for _, line := range then {
		if !slices.Contains(now, line) && !w.hasUpgradeStep(line) {
			w.Errorf("the release had %q, which is gone, and the changelog does not say what to do", line)
		}
	}
	added := func(prefix string) bool {
		return slices.ContainsFunc(now, func(line string) bool { return strings.HasPrefix(line, prefix) && !slices.Contains(then, line) })
	}
	if added("artifact ") && !added("artifact version ") {
		w.Error("an artifact can now hold what the release cannot read, so raise artifact.Version")
	}
}

// hasUpgradeStep reports whether a line of the surface is a flag or a pass that the changelog
// names. What is stored can never go.
func (w workplace) hasUpgradeStep(line string) bool {
	name := regexp.MustCompile(`^disable .*| --\S+`).FindString(line)
	return name != "" && strings.Contains(w.read("../CHANGELOG.md"), "`--"+strings.TrimLeft(name, " -")+"`")
}

const measuring = `echo '[1, 2]' | futhgo run nodes.fut --backend vulkan -e apply -n --tuning nodes.fut.tuning --report report.json
	futhgo bench nodes.fut --backend vulkan -r 1 --no-convergence-phase --json bench.json > /dev/null`

// checkMeasurements compiles the release's source anew, and runs it with the release's tuning file.
func (w workplace) checkMeasurements() {
	stored := map[string]string{"report.json": w.file("report.json"), "bench.json": w.file("bench.json")}
	if warnings := w.run(measuring); warnings != "" {
		w.Errorf("the tuning file has lost some of its meaning:\n%s", warnings)
	}
	if report := w.file("report.json"); !strings.Contains(report, `"group_size": 8,`) {
		w.Errorf("the tuning file has no effect:\n%s", report)
	}
	for name, text := range stored {
		var then, now any
		w.check(json.Unmarshal([]byte(text), &then))
		w.check(json.Unmarshal([]byte(w.file(name)), &now))
		if !hasFieldsOf(then, now) {
			w.Errorf("%s was\n%s\nand now lacks a field of that:\n%s", name, text, w.file(name))
		}
	}
}

// hasFieldsOf compares the names and types in two JSON values. Of a list, the first element counts.
func hasFieldsOf(then, now any) bool {
	if reflect.TypeOf(then) != reflect.TypeOf(now) {
		return false
	}
	switch then := then.(type) {
	case map[string]any:
		for name, field := range then {
			if !hasFieldsOf(field, now.(map[string]any)[name]) {
				return false
			}
		}
	case []any:
		return len(then) == 0 || len(now.([]any)) > 0 && hasFieldsOf(then[0], now.([]any)[0])
	}
	return true
}

// missingNodes returns the statements and expressions that an artifact lacks.
func missingNodes(t *testing.T, text string) (missing []string) {
	decoded, err := artifact.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[reflect.Type]bool{reflect.TypeFor[*imp.Return](): true, reflect.TypeFor[*imp.Mark](): true} // which no stored program has
	walker := imp.Walker{
		OnStmt: func(s imp.Stmt) bool { seen[reflect.TypeOf(s)] = true; return true },
		OnExpr: func(e imp.Expr) bool { seen[reflect.TypeOf(e)] = true; return true },
	}
	walker.Program(decoded.Program)
	for _, node := range surface.Nodes() {
		if p := reflect.PointerTo(node); !seen[p] && (p.Implements(reflect.TypeFor[imp.Stmt]()) || p.Implements(reflect.TypeFor[imp.Expr]())) {
			missing = append(missing, node.Name())
		}
	}
	return missing
}
