package pkg

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/mod/semver"
)

// A Path names a package, and its folder below lib/: github.com/user/repo, with @2 for major version 2.
type Path string

// ParsePath drops a final slash, which published manifests have.
func ParsePath(text string) (Path, error) {
	if _, rest, found := strings.Cut(text, "://"); found {
		return "", fmt.Errorf("a package path has no protocol: write %q", rest)
	}
	path := strings.TrimSuffix(text, "/")
	form := regexp.MustCompile(`^\w[\w.-]*(:\d+)?(/[\w.~+-]+)*(@\d+)?$`)
	if !form.MatchString(path) || !isSafeName(path) {
		return "", fmt.Errorf("%.80q is not a package path, such as github.com/user/repo", text)
	}
	return Path(path), nil
}

// isSafeName reports whether a slash-separated name stays below the folder that it is joined
// to. It may not pass through .git either, where a file can make Git run a command.
func isSafeName(name string) bool {
	_, err := filepath.Localize(name)
	return err == nil && !strings.ContainsFunc(name, unicode.IsControl) &&
		!slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// split returns the repository, and the major version if the path names one.
func (p Path) split() (repository, major string) {
	repository, major, _ = strings.Cut(string(p), "@")
	return repository, major
}

// holds reports whether a name below lib/ is the package's folder, or within it. It ignores
// case, as some file systems do.
func (p Path) holds(name string) bool {
	return strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(string(p))+"/")
}

// A Version is a semantic version, X.Y.Z. It is a release, which has the tag vX.Y.Z, or else
// a commit version, 0.0.0-yyyymmddhhmmss+commit.
type Version string

// ParseVersion demands all three numbers.
func ParseVersion(text string) (Version, error) {
	tag := Version(text).tag()
	if semver.Canonical(tag)+semver.Build(tag) != tag {
		return "", fmt.Errorf("%.80q is not a version of the form X.Y.Z, such as 1.0.0", text)
	}
	return Version(text), nil
}

func commitVersion(commit string, now time.Time) Version {
	return Version("0.0.0-" + now.UTC().Format("20060102150405") + "+" + commit)
}

func (v Version) tag() string { return "v" + string(v) }

func (v Version) major() string { return semver.Major(v.tag())[1:] }

// series is the same for versions that may stand in for each other: those of one major
// version, where 0 counts as 1.
func (v Version) series() string { return max(v.major(), "1") }

func (v Version) isPrerelease() bool { return semver.Prerelease(v.tag()) != "" }

// commit returns what a commit version names, and "" for a release.
func (v Version) commit() string {
	if commit := strings.TrimPrefix(semver.Build(v.tag()), "+"); strings.HasPrefix(string(v), "0.0.0-") && isHash(commit) {
		return commit
	}
	return ""
}

func (v Version) compare(other Version) int {
	return cmp.Or(semver.Compare(v.tag(), other.tag()), cmp.Compare(v, other))
}

func isHash(text string) bool {
	return text != "" && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}
