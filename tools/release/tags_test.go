package main

import (
	"slices"
	"strings"
	"testing"
)

// The workspace can be released as it stands.
func TestEveryModuleGetsATagOfOneVersion(t *testing.T) {
	version, tags, err := workspaceTags()
	if err != nil {
		t.Fatal(err)
	}
	for _, prefix := range []string{"", "driver/", "backend/vulkan/", "backend/golang/"} {
		if !slices.Contains(tags, prefix+"v"+version) {
			t.Errorf("%sv%s is not among %v", prefix, version, tags)
		}
	}
}

func TestModulesThatCannotBeInstalledAreRefused(t *testing.T) {
	requiring := func(version string) goMod {
		return goMod{Module: moduleVersion{Path: modulePrefix + "host"}, Require: []moduleVersion{{modulePrefix + "ir", version}}}
	}
	replacing := requiring("v1.0.0")
	replacing.Replace = make([]struct{ Old moduleVersion }, 1)
	for want, second := range map[string]goMod{"others require v1.0.0": requiring("v1.1.0"), "replace line": replacing} {
		if _, _, err := tagsOf([]goMod{requiring("v1.0.0"), second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
