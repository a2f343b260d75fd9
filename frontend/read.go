package frontend

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/frontend/internal/check"
	"github.com/futhgo/futhgo/frontend/internal/limits"
	"github.com/futhgo/futhgo/frontend/internal/prelude"
	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/ir/source"
)

// preludeFolder is where the prelude's files appear to be.
const preludeFolder = "/prelude/"

// reader reads and parses files, each once.
type reader struct {
	fs          fs.FS
	onRead      func(name string)
	files       map[string]*check.File // by key; nil for one that cannot be read
	importing   []string               // the keys of the files whose imports are being read
	diagnostics diag.List
}

// readProgram parses the file at name, its imports and the prelude.
func readProgram(name string, opts Options) (check.Input, diag.List) {
	r := &reader{fs: opts.FS, onRead: opts.OnRead, files: map[string]*check.File{}}
	if r.fs != nil {
		name = path.Clean(name)
	}
	input := check.Input{Root: r.file(name, diag.Span{}), Prelude: r.file(preludeFolder+"prelude.fut", diag.Span{})}
	text, _ := prelude.Source("intrinsics")
	specs, diagnostics := syntax.SkimSpecs(diag.NewFile(preludeFolder+"intrinsics.fut", text))
	input.Intrinsics = specs
	return input, append(r.diagnostics, diagnostics...)
}

// key is the same for two spellings of a file's name, so that its abstract types are too.
func (r *reader) key(name string) string {
	if r.fs == nil && !strings.HasPrefix(name, preludeFolder) {
		if absolute, err := filepath.Abs(name); err == nil {
			return absolute
		}
	}
	return name
}

func (r *reader) read(name string) (string, error) {
	if short, inPrelude := strings.CutPrefix(name, preludeFolder); inPrelude {
		if text, ok := prelude.Source(strings.TrimSuffix(short, ".fut")); ok && short != "intrinsics.fut" {
			return text, nil
		}
		return "", errors.New("the prelude has no such file")
	}
	if r.onRead != nil {
		r.onRead(name)
	}
	data, err := r.readBounded(name)
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		err = pathError.Err
	}
	if err != nil {
		return "", err
	}
	return source.Text(data)
}

// readBounded also ends on a file that does not, such as a pipe.
func (r *reader) readBounded(name string) (_ string, err error) {
	var file fs.File
	if r.fs != nil {
		file, err = r.fs.Open(name)
	} else {
		file, err = os.Open(name)
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	tooLarge := fmt.Errorf("a source file may have at most %d MiB", limits.FileBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > limits.FileBytes {
		return "", tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(file, limits.FileBytes+1))
	if len(data) > limits.FileBytes {
		return "", tooLarge
	}
	return string(data), err
}

// file returns the file that is asked for at span, or nil after reporting why not.
func (r *reader) file(name string, span diag.Span) *check.File {
	key := r.key(name)
	if i := slices.Index(r.importing, key); i >= 0 {
		var cycle []string
		for _, importer := range r.importing[i:] {
			cycle = append(cycle, r.files[importer].Syntax.Source.Name)
		}
		r.diagnostics.Add(diag.Errorf(span, "the imports form a cycle: %s -> %s", strings.Join(cycle, " -> "), cycle[0]))
		return nil
	}
	if file, seen := r.files[key]; seen {
		return file
	}
	text, err := r.read(name)
	if err != nil {
		d := r.diagnostics.Add(diag.Errorf(span, "cannot read %s: %v", name, err))
		if span.File != nil && strings.HasSuffix(name, ".fut.fut") {
			d.Hintf("an import leaves out `.fut`")
		} else if span.File != nil && strings.Contains("/"+name, "/lib/") {
			d.Hintf("if it is in a package, `futhgo pkg sync` fetches those that futhark.pkg requires")
		}
		r.files[key] = nil
		return nil
	}
	parse, inPrelude := syntax.Parse, strings.HasPrefix(name, preludeFolder)
	if inPrelude {
		parse = syntax.Skim
	}
	parsed, diagnostics := parse(diag.NewFile(name, text))
	r.diagnostics = append(r.diagnostics, diagnostics...)
	file := &check.File{Syntax: parsed, Imports: map[*syntax.ImportModule]*check.File{}, Prelude: inPrelude}
	r.files[key] = file
	r.importing = append(r.importing, key)
	for _, imported := range parsed.Imports {
		target := path.Clean(imported.Path + ".fut")
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(filepath.ToSlash(name)), target)
		}
		file.Imports[imported] = r.file(target, imported.Span)
	}
	r.importing = r.importing[:len(r.importing)-1]
	return file
}
