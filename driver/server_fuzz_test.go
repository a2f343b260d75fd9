package driver

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/futhgo/futhgo/driver/internal/devices"
	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/frontend"
	"github.com/futhgo/futhgo/host/server"
)

const servedProgram = `
type point = {x: i32, y: f32}
type shape [n] = #dot | #line [n]point
entry bump (xs: *[]i32) (i: i64) : *[]i32 = xs with [i] = 1
entry both (p: point) (ps: []point) (m: [][]i32) = (p.x, ps, m)
entry size [n] (_: shape [n]) (_: [](shape [n])) = n
`

var servedSessions = []string{
	"entry_points\ninputs both\noutput both\noutputs both\nattributes bump\ntypes\nkind point\nrank []point\nelemtype []point\nfields point\nvariants shape",
	"call bump r xs i\nshape r\ncall bump s xs i\nrename r t\ntype t\nfree t\nclear\nreport",
	"zip ps []point xs ys\nindex p ps 2\nproject x p x\nproject y p y\nnew q point x y\nset ps q 0\nunzip ps a b\ncall both \"a result\" q ps m",
	"zip ps []point xs ys\nconstruct l shape line ps\nvariant l\ndestruct l h\nconstruct d shape dot\nstore out l xs\nrestore out k shape zs []i32",
	"index e m 1 0\nnew_array g [][]i32 1 2 e e\nnew_array none [][]i32 0 9\nset g e 0 1\ntuning_params bump\nset_tuning_param a 1\npause_profiling",
}

// FuzzServer sends any commands to a server that has a few variables. It must answer each.
func FuzzServer(f *testing.F) {
	source, diagnostics := frontend.Compile("a.fut", frontend.Options{FS: fstest.MapFS{"a.fut": {Data: []byte(servedProgram)}}})
	if source == nil {
		f.Fatal(diagnostics)
	}
	program, err := pipeline.Compile(source, pipeline.Options{})
	if err != nil {
		f.Fatal(err)
	}
	device, err := devices.Open("vulkan", "")
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = device.Close() })
	for _, session := range servedSessions {
		f.Add(session)
	}
	f.Fuzz(func(t *testing.T, session string) {
		// Without separators, no command can name a file outside of this folder.
		t.Chdir(t.TempDir())
		session = strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(session)
		if err := os.WriteFile("in", []byte("[1, 2, 3] [4, 5, 6] 1 [[1], [2]]"), 0o644); err != nil {
			t.Fatal(err)
		}
		commands := "restore in xs []i32 ys []f32 i i64 m [][]i32\n" + session + "\n"
		var answers strings.Builder
		if err := server.Serve(program, device.Device, server.Config{}, strings.NewReader(commands), &answers); err != nil {
			t.Fatal(err)
		}
		if got, want := strings.Count("\n"+answers.String(), "\n%%% OK"), strings.Count(commands, "\n")+1; got != want {
			t.Errorf("got %d prompts, want %d:\n%s", got, want, &answers)
		}
		if !strings.HasPrefix(answers.String(), "%%% OK\n%%% OK\n") {
			t.Errorf("the variables were not restored:\n%s", &answers)
		}
	})
}
