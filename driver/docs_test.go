package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTheCommandsInTheDocs runs each page's commands in order, in a folder that starts
// with the files of testdata/docs, the examples and bin/futhgo.
//
//   - Each line of an `sh` block is a command that must succeed, and so is each line of an
//     indented block that starts like one. Its standard input suits sum.fut.
//   - In a `console` block, a command follows "$ " and must print the lines after it, where
//     "..." stands for any text and spacing does not count. It must fail if those start with "Error", and else succeed.
//   - A block whose first line is a comment with a file's name is written to that file.
//   - No other block may hold a command.
func TestTheCommandsInTheDocs(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../docs/*.md")
	newWorkplace(t).checkLinks("../CONTRIBUTING.md")
	newWorkplace(t).checkLinks("../CHANGELOG.md")
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			w := newWorkplace(t)
			w.furnish()
			if strings.Contains(w.read(page), "-lfuthgo") {
				w.installCRuntime()
			}
			if strings.Contains(w.read(page), "futhgo pkg add") {
				w.servePackage()
			}
			w.checkLinks(page)
			blocks := codeBlock.FindAllStringSubmatch(w.read(page), -1)
			if len(blocks) == 0 && filepath.Base(page) == "README.md" {
				t.Error("found no commands")
			}
			for _, block := range blocks {
				w.follow(block[1], block[2]+block[3])
			}
		})
	}
}

var (
	codeBlock    = regexp.MustCompile("(?m)^```(\\w*)\\n((?s:.*?))^```$|^\\n((?:    .*\\n)+)")
	fileHeading  = regexp.MustCompile(`^(?:--|//|#) ([\w-]+\.(?:fut|go|c|sh))\n`)
	link         = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	ellipsis     = regexp.MustCompile(` ?\\\.\\\.\\\. ?`)
	commandStart = regexp.MustCompile(`^([A-Z_]+=\S+ )*((bin/)?futhgo|echo|printf|make|go|oclgrind) |^\./`)
)

// standIns replace the commands that cannot run as they are written. The first that matches counts.
var standIns = []struct{ command, standIn string }{
	// The targets must exist. They build, test and time the checkout.
	{`^(?:[A-Z_]+=\S+ )*make (.*)`, `make -n -C "$$CHECKOUT" $1`},
	// A workspace supplies the modules. The test of the release fetches them.
	{`^go mod init .*`, `$0 && go work use`},
	{`^go get -tool (\S+)@\S+`, `go mod edit -tool $1`},
	{`^go (?:get|install) (\S+)@\S+`, `GOWORK="$$CHECKOUT/go.work" go list $1`},
	{`^go run \./(examples/.*)`, `GOWORK="$$CHECKOUT/go.work" go run github.com/futhgo/futhgo/$1`},
	// On a busy machine, times take minutes to converge.
	{`^futhgo bench (.*)`, `futhgo bench --no-convergence-phase $1`},
	// The bundle's script has its own test.
	{`^gpu-bundle/run\.sh`, `true`},
}

func (w workplace) furnish() {
	futhgo, err := exec.LookPath("futhgo")
	w.check(err)
	w.check(os.CopyFS(w.folder, os.DirFS("testdata/docs")))
	w.run(`mkdir bin examples; cp "$CHECKOUT"/examples/*.fut examples; ln -s ` + futhgo + " bin/futhgo")
}

func (w workplace) follow(language, text string) {
	if heading := fileHeading.FindStringSubmatch(text); heading != nil {
		w.write(heading[1], text)
		return
	}
	switch language {
	case "console":
		for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
			got, err := w.try(runnable(command))
			pattern := "^" + ellipsis.ReplaceAllString(regexp.QuoteMeta(respaced(want)), ".*") + "$"
			if (err != nil) != strings.HasPrefix(want, "Error") || !regexp.MustCompile(pattern).MatchString(respaced(got)) {
				w.Fatalf("%s: %v\n%s\nwant\n%s", command, err, got, want)
			}
		}
	case "sh", "":
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
			if line = strings.TrimSpace(line); language == "sh" || commandStart.MatchString(line) {
				w.run("exec < sum.in\n" + runnable(line))
			}
		}
	default:
		for line := range strings.Lines(text) {
			if commandStart.MatchString(line) {
				w.Errorf("no test runs %q, in a block of %s", line, language)
			}
		}
	}
}

func respaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// servePackage has Git find a package of the page's in a local repository.
func (w *workplace) servePackage() {
	w.run(`mkdir -p remote/github.com/diku-dk/sorts && cd remote/github.com/diku-dk/sorts
		futhgo pkg init github.com/diku-dk/sorts && touch lib/github.com/diku-dk/sorts/radix_sort.fut
		git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first && git tag v1.0.0`)
	w.env = append(w.env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+w.folder+"/remote/.insteadOf", "GIT_CONFIG_VALUE_0=https://")
}

// checkLinks looks for the file and the heading behind each link within the project.
func (w workplace) checkLinks(page string) {
	for _, match := range link.FindAllStringSubmatch(w.read(page), -1) {
		target := page
		if match[1] != "" {
			target = filepath.Join(filepath.Dir(page), match[1])
		}
		heading := "(?im)^#+ " + strings.ReplaceAll(match[2], "-", `\W+`) + `\W*$`
		if text := w.read(target); match[2] != "" && !regexp.MustCompile(heading).MatchString(strings.ReplaceAll(text, "'", "")) {
			w.Errorf("%s has no heading for %s", target, match[0])
		}
	}
}

func runnable(command string) string {
	for _, s := range standIns {
		pattern := regexp.MustCompile(s.command)
		if match := pattern.FindStringSubmatchIndex(command); match != nil {
			return string(pattern.ExpandString(nil, s.standIn, command, match))
		}
	}
	return command
}
