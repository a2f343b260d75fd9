package main

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/futhgo/futhgo/host/values"
)

// A program is a benchmark with the case of its test block that is named after the chosen set:
//
//	-- "cpu" notest random input { 256i64 [20000000]u8 }
//
// The case must be on one line as far as its input goes, and its constants need their suffixes.
type program struct {
	name, path string
	tags       []string
	input      string
}

func findPrograms(folder string, names []string, set string) ([]program, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.fut"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("there are no programs in %s; run this in the root of the repository", folder)
	}
	var all []string
	for _, path := range paths {
		all = append(all, strings.TrimSuffix(filepath.Base(path), ".fut"))
	}
	if len(names) == 0 {
		names = all
	}
	var programs []program
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("no benchmark is called %q; there are %s", name, strings.Join(all, ", "))
		}
		p, err := readProgram(name, filepath.Join(folder, name+".fut"), set)
		if err != nil {
			return nil, err
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func readProgram(name, path, set string) (program, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return program{}, err
	}
	match := regexp.MustCompile(`(?m)^-- "` + regexp.QuoteMeta(set) + `" ([\w ]*?)input \{(.*?)\}`).FindStringSubmatch(string(source))
	if match == nil {
		return program{}, fmt.Errorf("%s has no case called %q", path, set)
	}
	return program{name: name, path: path, tags: strings.Fields(match[1]), input: strings.TrimSpace(match[2])}, nil
}

// writeInput writes the arguments, which are the same on every run.
func (p program) writeInput(path string) (err error) {
	if !slices.Contains(p.tags, "random") {
		return os.WriteFile(path, []byte(p.input+"\n"), 0o666)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	w, generator := bufio.NewWriter(file), rand.New(rand.NewPCG(0, 0))
	for description := range strings.FieldsSeq(p.input) {
		v, err := values.Random(description, generator)
		if err != nil {
			return err
		}
		values.WriteBinary(w, v)
	}
	return w.Flush()
}

// fingerprint changes with the code of a program and of all that it imports, but not with
// their comments, so that a new input needs no new build.
func (p program) fingerprint(toolchain string) (string, error) {
	hash := sha256.New()
	_, _ = io.WriteString(hash, toolchain)
	imports := regexp.MustCompile(`\bimport\s+"([^"]+)"`)
	paths := []string{filepath.Clean(p.path)}
	for i := 0; i < len(paths); i++ {
		source, err := os.ReadFile(paths[i])
		if err != nil {
			return "", err
		}
		for line := range strings.Lines(string(source)) {
			if strings.HasPrefix(strings.TrimSpace(line), "--") {
				continue
			}
			_, _ = io.WriteString(hash, line)
			for _, match := range imports.FindAllStringSubmatch(line, -1) {
				if path := filepath.Join(filepath.Dir(paths[i]), match[1]+".fut"); !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
