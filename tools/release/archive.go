package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func buildArchive(version, platform string) (name string, data []byte, err error) {
	files, err := contents(version, platform)
	if err != nil {
		return "", nil, err
	}
	stamp, err := output(nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return "", nil, err
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return "", nil, err
	}
	if name = "futhgo-" + version + "-" + strings.ReplaceAll(platform, "/", "-"); platform != native {
		name += "-opencl"
	}
	for i := range files {
		files[i].name = path.Join(name, files[i].name)
	}
	if strings.HasPrefix(platform, "windows/") {
		data, err = zipped(files, time.Unix(seconds, 0).UTC())
		return name + ".zip", data, err
	}
	data, err = tarred(files, time.Unix(seconds, 0))
	return name + ".tar.gz", data, err
}

func contents(version, platform string) ([]file, error) {
	program, err := build(version, platform)
	if err != nil {
		return nil, err
	}
	listed, err := output(nil, "git", "ls-files", "LICENSE", "README.md", "CONTRIBUTING.md", "docs", ":(glob)examples/*.fut", "tools/futhark-futhgo")
	if err != nil {
		return nil, err
	}
	files := []file{program}
	if platform == native {
		library, err := buildCRuntime()
		if err != nil {
			return nil, err
		}
		files = append(files, library)
	}
	for source := range strings.SplitSeq(listed, "\n") {
		f := file{name: source, mode: 0o644}
		if tool, isTool := strings.CutPrefix(source, "tools/"); isTool {
			f.name, f.mode = "bin/"+tool, 0o755
		}
		if f.data, err = os.ReadFile(source); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	notices, err := licences(platform)
	return append(files, notices...), err
}

const (
	command   = "./driver/cmd/futhgo"
	buildTags = "-tags=urfave_cli_no_docs"
)

func environment(platform string) []string {
	system, architecture, _ := strings.Cut(platform, "/")
	cgo := "0"
	if platform == native {
		cgo = "1"
	}
	return []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=" + cgo}
}

// build strips the program, since every executable that it compiles is a copy of it.
func build(version, platform string) (program file, err error) {
	name := "bin/futhgo"
	if strings.HasPrefix(platform, "windows/") {
		name += ".exe"
	}
	return goBuild(platform, name, []string{buildTags, command}, func(built string) error {
		if platform == native {
			if said, err := output(nil, built, "--version"); err != nil || !strings.Contains(said, " "+version+" ") {
				return errors.Join(err, fmt.Errorf("the modules are at %s, but the program says %q", version, said))
			}
		}
		return nil
	})
}

// buildCRuntime needs cgo, and so is for this machine only.
func buildCRuntime() (file, error) {
	name := "lib/libfuthgo" + cmp.Or(map[string]string{"darwin": ".dylib", "windows": ".dll"}[runtime.GOOS], ".so")
	return goBuild(native, name, []string{"-buildmode=c-shared", "./driver/cmd/libfuthgo"}, func(string) error { return nil })
}

// goBuild returns what `go build` makes of the arguments, if check accepts that.
func goBuild(platform, name string, args []string, check func(path string) error) (made file, err error) {
	folder, err := os.MkdirTemp("", "futhgo-release-")
	if err != nil {
		return made, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	built := filepath.Join(folder, path.Base(name))
	if _, err := output(environment(platform), append([]string{"go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", built}, args...)...); err != nil {
		return made, err
	}
	data, err := os.ReadFile(built)
	return file{name, 0o755, data}, cmp.Or(err, check(built))
}

// licences returns those of the libraries in the program, which ask to go with it.
func licences(platform string) (files []file, err error) {
	modules, err := output(environment(platform), "go", "list", "-deps", buildTags, "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", command)
	if err != nil {
		return nil, err
	}
	root, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for line := range strings.SplitSeq("go "+root+"\n"+modules, "\n") {
		module, folder, found := strings.Cut(line, " ")
		if !found || seen[module] {
			continue
		}
		seen[module] = true
		names, _ := fs.Glob(os.DirFS(folder), "LICEN[CS]E*")
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(folder, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{path.Join("licenses", module, name), 0o644, data})
		}
	}
	return files, nil
}

func tarred(files []file, modified time.Time) ([]byte, error) {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: modified}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return data.Bytes(), err
}

func zipped(files []file, modified time.Time) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}
