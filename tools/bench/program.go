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
	"github.com/futhgo/futhgo/ir/list"
)

// A program is a benchmark with the case of its test block that is named after the chosen set:
//
//	-- "cpu" notest random input { 256i64 [20000000]u8 }
//
// If none of its cases has a name, it is the last one. A case must be on one line as far as its
// input goes, and the constants of a random one need their suffixes.
type program struct {
	name, path, entry string
	tags              []string
	// The arguments are in input, or else in the file inputPath.
	input, inputPath string
}

var errNoCases = errors.New("has no test block with an input")

// findPrograms returns those that are named, or else all that have cases.
func findPrograms(folder string, names []string, set string) ([]program, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.fut")) // a bad pattern finds none
	if len(paths) == 0 {
		return nil, fmt.Errorf("there are no programs in %s; run this in the root of the repository, or pass -folder", folder)
	}
	all := list.Map(paths, func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".fut") })
	takeAll := len(names) == 0
	if takeAll {
		names = all
	}
	var programs []program
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("no benchmark is called %q; there are %s", name, strings.Join(all, ", "))
		}
		switch p, err := readProgram(name, filepath.Join(folder, name+".fut"), set); {
		case err == nil:
			programs = append(programs, p)
		case !takeAll || !errors.Is(err, errNoCases):
			return nil, err
		}
	}
	return programs, nil
}

// blockLine matches the entry point of the cases that follow, or a case: its name, its tags, and its input or file.
var blockLine = regexp.MustCompile(`(?m)^-- *(?:entry: *(\S+)|(?:"([^"]*)" )?([\w ]*?)input *(?:\{(.*?)\}|@ *(\S+)))`)

func readProgram(name, path, set string) (program, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return program{}, err
	}
	var last program
	entry, named := "main", false
	for _, match := range blockLine.FindAllStringSubmatch(string(source), -1) {
		if match[1] != "" {
			entry = match[1]
			continue
		}
		last = program{name: name, path: path, entry: entry, tags: strings.Fields(match[3]), input: strings.TrimSpace(match[4])}
		if match[5] != "" {
			last.inputPath = filepath.Join(filepath.Dir(path), match[5])
		}
		if named = named || match[2] != ""; match[2] == set {
			return last, nil
		}
	}
	switch {
	case named:
		return program{}, fmt.Errorf("%s has no case called %q", path, set)
	case last.path == "":
		return program{}, fmt.Errorf("%s %w", path, errNoCases)
	}
	return last, nil
}

// baseline returns the path of the program's counterpart on NVIDIA's libraries, or "" if it has none.
func (p program) baseline() string {
	path := filepath.Join(filepath.Dir(p.path), "cuda", p.name+".cu")
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
}

// writeInput writes the arguments, which are the same on every run.
func (p program) writeInput(path string) (err error) {
	if p.inputPath != "" {
		data, err := os.ReadFile(p.inputPath)
		if err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o666)
	}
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
