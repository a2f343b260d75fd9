package pkg

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Package is one version of a package, which has been found in its repository.
type Package struct {
	// Requirement asks for this very commit.
	Requirement
	manifest *Manifest
	clone    *clone
}

// Find fails if the version does not exist, is not the commit that is required, or is no package.
func (r *Remotes) Find(required Requirement) (*Package, error) {
	c, err := r.clone(required.Path)
	if err != nil {
		return nil, err
	}
	found, exists := c.tags[required.Version]
	if commit := required.Version.commit(); commit != "" {
		found.commit, exists = c.commit(commit)
	}
	_, major := required.Path.split()
	switch hash := strings.ToLower(required.Hash); {
	case !exists:
		return nil, fmt.Errorf("%s has no version %s; `futhgo pkg versions %[1]s` lists them", required.Path, required.Version)
	case major != "" && major != required.Version.major():
		return nil, fmt.Errorf("%s is only for versions %s.Y.Z, and not for %s", required.Path, major, required.Version)
	case hash != "" && hash != found.commit && hash != found.object:
		return nil, fmt.Errorf("%s should be the commit %s, but is %s; its tag may have been moved", required, required.Hash, found.commit)
	}
	p := &Package{Requirement: Requirement{Path: required.Path, Version: required.Version, Hash: found.commit}, clone: c}
	texts, err := c.read(p.Hash, ManifestFile)
	if err == nil {
		p.manifest, err = ParseManifest(ManifestFile, texts[0])
	}
	if err == nil && p.manifest.Package == "" {
		err = fmt.Errorf("its %s has no `package` line", ManifestFile)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a package: %w", p, err)
	}
	return p, nil
}

// files returns the package's contents, by the names that they get below lib/. In its repository
// they are under the path in its own manifest, which is another if it has since been renamed.
func (p *Package) files() (map[string][]byte, error) {
	folder := libFolder + "/" + string(p.manifest.Package) + "/"
	names, err := p.clone.list(p.Hash, folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p, err)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no files in %s, where its %s says that they are", p, folder, ManifestFile)
	}
	for _, name := range names {
		if !isSafeName(name) {
			return nil, fmt.Errorf("%s has a file with the unsafe name %q", p, name)
		}
	}
	contents, err := p.clone.read(p.Hash, names...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p, err)
	}
	files := map[string][]byte{}
	for i, name := range names {
		files[string(p.Path)+"/"+strings.TrimPrefix(name, folder)] = contents[i]
	}
	return files, nil
}

// Versions returns the releases of a package, oldest first. A path without @N has those from
// 2.0.0 on only if their own manifests have no @N either.
func (r *Remotes) Versions(path Path) ([]Version, error) {
	c, err := r.clone(path)
	if err != nil {
		return nil, err
	}
	_, major := path.split()
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(c.tags), Version.compare), func(v Version) bool {
		if major != "" {
			return v.major() != major
		} else if v.series() == "1" {
			return false
		}
		p, err := r.Find(Requirement{Path: path, Version: v})
		return err != nil || strings.Contains(string(p.manifest.Package), "@")
	}), nil
}

// Newest returns the newest release of a package. Failing that it is the newest prerelease, and
// then the last commit. If like is given, only its major version counts.
func (r *Remotes) Newest(path Path, like Version) (*Package, error) {
	versions, err := r.Versions(path)
	if err != nil {
		return nil, err
	}
	versions = slices.DeleteFunc(versions, func(v Version) bool { return like != "" && v.series() != like.series() })
	if final := slices.DeleteFunc(slices.Clone(versions), Version.isPrerelease); len(final) > 0 {
		versions = final
	}
	if len(versions) > 0 {
		return r.Find(Requirement{Path: path, Version: versions[len(versions)-1]})
	}
	c, err := r.clone(path)
	if err != nil {
		return nil, err
	}
	head, found := c.commit("HEAD")
	if _, major := path.split(); !found || major != "" {
		return nil, fmt.Errorf("%s has no versions", path)
	}
	return r.Find(Requirement{Path: path, Version: commitVersion(head, time.Now())})
}

// Upgrade returns the newest version that can stand in for a requirement, or nil if it has that already.
func (r *Remotes) Upgrade(required Requirement) (*Package, error) {
	newest, err := r.Newest(required.Path, required.Version)
	if err != nil {
		return nil, err
	}
	sameCommit := required.Version.commit() != "" && strings.HasPrefix(newest.Version.commit(), required.Version.commit())
	if sameCommit || newest.Version.compare(required.Version) <= 0 {
		return nil, nil
	}
	return newest, nil
}

// Select is minimal version selection. It follows the requirements of every version that is
// required, and takes the newest that it meets of each package. The result is in order of path.
// The project's own package is never among them, since lib/ has it already.
func (r *Remotes) Select(m *Manifest) ([]*Package, error) {
	selected, seen := map[Path]*Package{}, map[string]bool{}
	var visit func(*Manifest) error
	visit = func(from *Manifest) error {
		for _, required := range from.Requires {
			key := required.String() + required.Hash
			if seen[key] || required.Path == m.Package {
				continue
			}
			seen[key] = true
			p, err := r.Find(required)
			if err != nil {
				return err
			}
			if other := selected[p.Path]; other == nil || other.Version.compare(p.Version) < 0 {
				selected[p.Path] = p
			}
			if err := visit(p.manifest); err != nil {
				return fmt.Errorf("%w\n  required by %s", err, p)
			}
		}
		return nil
	}
	if err := visit(m); err != nil {
		return nil, err
	}
	var packages []*Package
	for _, path := range slices.Sorted(maps.Keys(selected)) {
		packages = append(packages, selected[path])
	}
	return packages, checkApart(m.Package, packages)
}

// checkApart fails if one package could write into the folder of another.
func checkApart(own Path, packages []*Package) error {
	paths := []Path{own}
	for _, p := range packages {
		for _, other := range paths {
			if other.holds(string(p.Path)) || p.Path.holds(string(other)) {
				return fmt.Errorf("the packages %s and %s would share a folder in %s/", other, p.Path, libFolder)
			}
		}
		paths = append(paths, p.Path)
	}
	return nil
}
