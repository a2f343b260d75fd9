package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEveryProgramHasEverySet(t *testing.T) {
	for _, set := range []string{"tiny", "small", "cpu", "gpu"} {
		programs, err := findPrograms("../../benchmarks", nil, set)
		if err != nil || len(programs) < 14 {
			t.Fatalf("%d programs have the set %s: %v", len(programs), set, err)
		}
		for _, p := range programs {
			if skipped := slices.Contains(p.tags, "notest"); skipped == (set == "tiny") {
				t.Errorf("%s, %s: the tag notest belongs on the large cases, and only on them", p.name, set)
			}
		}
	}
	if _, err := findPrograms("../../benchmarks", []string{"scam"}, "cpu"); err == nil || !strings.Contains(err.Error(), "scan") {
		t.Errorf("an unknown name must list the known ones, got %v", err)
	}
}

func TestFingerprintFollowsCodeOnly(t *testing.T) {
	folder := t.TempDir()
	fingerprint := func(library, toolchain string) string {
		p := program{path: filepath.Join(folder, "main.fut")}
		err := errors.Join(
			os.WriteFile(p.path, []byte("module m = import \"library\"\n"), 0o666),
			os.WriteFile(filepath.Join(folder, "library.fut"), []byte(library), 0o666))
		text, readErr := p.fingerprint(toolchain)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		return text
	}
	base := fingerprint("def x = 1\n", "1")
	if fingerprint("-- A comment.\ndef x = 1\n", "1") != base {
		t.Error("a comment changes the fingerprint")
	}
	if fingerprint("def x = 2\n", "1") == base || fingerprint("def x = 1\n", "2") == base {
		t.Error("imported code or the toolchain does not change the fingerprint")
	}
}

func TestCompare(t *testing.T) {
	ones := strings.Repeat(", 1", 98) + "]"
	for _, c := range []struct {
		got, want      string
		chaotic, agree bool
	}{
		{"[1.0005, 0.000001]", "[1.0, 0.0]", false, true},
		{"[1000.0, 0.6]", "[1000.0, 0.5]", false, false},
		{"[f64.nan, 1.0]", "[1.0, 1.0]", false, false},
		{"[1.0, 1.0]", "[f64.inf, 1.0]", false, false},
		{"[f64.inf, 2.0]", "[f64.inf, 1.0]", false, false},
		{"[100001]", "[100000]", false, false},
		{"[1, 2]", "[[1, 2]]", false, false},
		{"1", "1 2", false, false},
		{"1 2", "1", false, false},
		{"[9, 1" + ones, "[1, 1" + ones, false, false},
		{"[9, 1" + ones, "[1, 1" + ones, true, true},
		{"[9, 9" + ones, "[1, 1" + ones, true, false},
	} {
		if err := compare([]byte(c.got), []byte(c.want), c.chaotic); (err == nil) != c.agree {
			t.Errorf("%.40s against %.40s, chaotic %v: %v", c.got, c.want, c.chaotic, err)
		}
	}
}

func TestCounting(t *testing.T) {
	var c counts
	c.addInstructions(`Instructions executed for kernel 'k':
	 100 - load global (400 bytes)
	 100 - load local (400 bytes)
	  10 - store global (80 bytes)
	   3 - call _Z10atomic_addPU3AS1Vii()
	   5 - call _Z10atomic_addPU3AS3Vii()
	   2 - call _Z6vload4mPU3AS1Kf()
`)
	err := c.addTrace(`allocate a 100
wait - 0
allocate b 50
kernel main_reduce_1_k0 0
kernel main_reduce_1_final_k1 0
release a 0
allocate c 70
wait - 0
wait - 0
copy - 7
wait - 0
read - 4
wait - 0
`)
	want := counts{launches: 3, waits: 2, collectives: 1, peak: 150, loaded: 400 + 12 + 32 + 7, stored: 80 + 12 + 7}
	if err != nil || c != want {
		t.Errorf("got %+v and %v, expected %+v", c, err, want)
	}

	results := []result{{name: "a", onDevice: tally{ours: c, peers: counts{launches: 2, waits: 1, peak: 143}}}}
	text := countTable("", results, func(r result) tally { return r.onDevice }, true, false)
	if want := "| a | 3 | 2 | **2** | 1 | 0.000143 | 0.000136 |"; !strings.Contains(text, want) {
		t.Errorf("%q is missing from%s", want, text)
	}
}

func TestTheRatioIsToTheFastestPeerThatIsRight(t *testing.T) {
	chosen, err := parseBuilds("ispc,opencl,flat,multicore,outer", true)
	if want := []build{ourOpenCL, ourOuter, ourFlat, peerMulticore, peerISPC}; err != nil || !slices.Equal(chosen, want) {
		t.Fatalf("got the builds %v and %v", chosen, err)
	}
	timed := func(name string, times ...float64) result {
		r := result{name: name}
		for i, time := range times {
			r.builds[chosen[i]].milliseconds = []float64{100 * time, time, 0.001}
		}
		return r
	}
	results := []result{timed("a", 2, 2, 9, 4, 2), timed("b", 2, 4, 1, 8, 1)}
	results[1].builds[peerISPC].fault = errors.New("differs\nat length")
	text := runTable(results, chosen)
	for _, want := range []string{
		"| b | 2.00 | 4.00 | 1.00 | 8.00 | - | 4.00 | 2.00 |\n",
		"| **2.00** | **1.41** |\n",
		"- b: peer ispc is left out of the ratios; differs.\n",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from%s", want, text)
		}
	}
	if faults := results[1].ourFaults(); len(faults) > 0 {
		t.Errorf("the peer's fault counts as ours: %v", faults)
	}
	if ours, _ := parseBuilds("opencl,ispc", false); strings.Contains(runTable(results[:1], ours), "peer") {
		t.Error("without a peer, the table has a column for it")
	}
}

func TestAFolderOfOtherPrograms(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"library.fut": "def x = 1\n",
		"user.fut":    "-- ==\n-- input { 1 }\n-- ==\n-- entry: second\n-- compiled input @ large.in\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	found, err := findPrograms(folder, nil, "cpu")
	if err != nil || len(found) != 1 || found[0].entry != "second" || found[0].inputPath != filepath.Join(folder, "large.in") {
		t.Errorf("got %+v and %v", found, err)
	}
	if _, err := findPrograms(folder, []string{"library"}, "cpu"); !errors.Is(err, errNoCases) {
		t.Errorf("a named program without cases gives %v", err)
	}
}

func TestARecordFillsOneTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "times.json")
	timed := func(name string, ours float64, fault error) []result {
		r := result{name: name}
		r.builds[ourOpenCL], r.builds[peerCUDA] = outcome{milliseconds: []float64{ours}}, outcome{milliseconds: []float64{8}, fault: fault}
		return []result{r}
	}
	var all []result
	for _, results := range [][]result{timed("a", 1, nil), timed("b", 3, errors.New("crashes")), timed("a", 2, nil)} {
		var err error
		if all, err = withRecorded(path, results); err != nil {
			t.Fatal(err)
		}
	}
	text := runTable(all, []build{ourOpenCL, peerCUDA})
	for _, want := range []string{"| a | 2.00 | 8.00 | 4.00 | 4.00 |\n", "| b | 3.00 | - | - | - |\n", "b: peer cuda is left out of the ratios; crashes."} {
		if len(all) != 2 || !strings.Contains(text, want) {
			t.Errorf("there is no %q in\n%s", want, text)
		}
	}
}
