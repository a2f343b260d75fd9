package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

const modulePrefix = "github.com/futhgo/futhgo/"

type moduleVersion struct{ Path, Version string }

// goMod is what `go mod edit -json` prints.
type goMod struct {
	Module  moduleVersion
	Require []moduleVersion
	Replace []struct{ Old moduleVersion }
}

func workspaceTags() (version string, tags []string, err error) {
	files, err := output(nil, "go", "list", "-m", "-f", "{{.GoMod}}")
	if err != nil {
		return "", nil, err
	}
	var modules []goMod
	for file := range strings.SplitSeq(files, "\n") {
		var module goMod
		text, err := output(nil, "go", "mod", "edit", "-json", file)
		if err := errors.Join(err, json.Unmarshal([]byte(text), &module)); err != nil {
			return "", nil, err
		}
		modules = append(modules, module)
	}
	return tagsOf(modules)
}

// tagsOf takes the version from what the modules require of each other. It has no "v".
func tagsOf(modules []goMod) (version string, tags []string, err error) {
	for _, module := range modules {
		if len(module.Replace) > 0 {
			return "", nil, fmt.Errorf("%s has a replace line, which `go install` refuses", module.Module.Path)
		}
		for _, required := range module.Require {
			if !strings.HasPrefix(required.Path, modulePrefix) {
				continue
			}
			if version != "" && required.Version != version {
				return "", nil, fmt.Errorf("%s requires %s %s, but others require %s", module.Module.Path, required.Path, required.Version, version)
			}
			version = required.Version
		}
	}
	tags = []string{version}
	for _, module := range modules {
		tags = append(tags, strings.TrimPrefix(module.Module.Path, modulePrefix)+"/"+version)
	}
	return strings.TrimPrefix(version, "v"), tags, nil
}

// makeTags makes all or none, and moves no tag that exists.
func makeTags(tags []string) error {
	var updates strings.Builder
	for _, tag := range tags {
		fmt.Fprintf(&updates, "create refs/tags/%s HEAD\n", tag)
	}
	git := exec.Command("git", "update-ref", "--stdin")
	git.Stdin = strings.NewReader(updates.String())
	if text, err := git.CombinedOutput(); err != nil {
		return fmt.Errorf("no tag was made: %w\n%s", err, text)
	}
	return nil
}
