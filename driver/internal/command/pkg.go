package command

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/pkg"
	"github.com/futhgo/futhgo/host/wholefile"
)

// A pkgAction is one of the commands of `futhgo pkg`.
type pkgAction struct {
	name, arguments, usage string
	run                    func(*pkgRun) error
}

func pkgActions() []pkgAction {
	return []pkgAction{
		{"init", "PKGPATH", "start a package of your own", (*pkgRun).create},
		{"add", "PKGPATH [X.Y.Z]", "require a package, by default in its newest version", (*pkgRun).add},
		{"remove", "PKGPATH", "require it no longer", (*pkgRun).remove},
		{"sync", "", "make lib/ hold what is required", (*pkgRun).sync},
		{"upgrade", "", "require the newest version of each package, within its major version", (*pkgRun).upgrade},
		{"check", "", "check that all that is required can be had", (*pkgRun).check},
		{"versions", "PKGPATH", "list the releases of a package", (*pkgRun).versions},
		{"fmt", "", "lay futhark.pkg out, with its comments", (*pkgRun).format},
	}
}

type pkgRun struct {
	verbose, force bool
	// path and version are the arguments.
	path    pkg.Path
	version pkg.Version
	// text is futhark.pkg as it was read, or nil if there is none.
	text     []byte
	manifest *pkg.Manifest
}

func pkgCommand() *cli.Command {
	var p pkgRun
	var help []string
	for _, action := range pkgActions() {
		help = append(help, fmt.Sprintf("%-21s%s", action.name+" "+action.arguments, action.usage))
	}
	return &cli.Command{
		Name: "pkg", Usage: "manage the packages in futhark.pkg and lib/", ArgsUsage: "COMMAND", Description: strings.Join(help, "\n"),
		Flags: []cli.Flag{
			switchFlag(&p.verbose, "print each Git command", "verbose", "v"),
			switchFlag(&p.force, "let sync drop edited and unknown files", "force"),
		},
		Action: func(c *cli.Context) error {
			for _, action := range pkgActions() {
				if action.name == c.Args().First() {
					return p.run(action, c.Args().Tail())
				}
			}
			return misuse("`futhgo pkg` takes one of these commands:\n  %s", strings.Join(help, "\n  "))
		},
	}
}

func (p *pkgRun) run(action pkgAction, args []string) (err error) {
	if most := len(strings.Fields(action.arguments)); len(args) > most || len(args) < min(most, 1) {
		return misuse("the usage is `futhgo pkg %s`", strings.TrimSpace(action.name+" "+action.arguments))
	}
	if p.force && action.name != "sync" {
		return misuse("--force is only for `futhgo pkg sync`")
	}
	if len(args) > 0 {
		p.path, err = pkg.ParsePath(args[0])
	}
	if len(args) > 1 && err == nil {
		p.version, err = pkg.ParseVersion(args[1])
	}
	if err == nil && action.name != "versions" {
		if p.text, err = readManifest(); err == nil {
			p.manifest, err = pkg.ParseManifest(pkg.ManifestFile, p.text)
		}
	}
	if err != nil {
		return usageError{err}
	}
	if p.text == nil && action.arguments == "" {
		warn("there is no " + pkg.ManifestFile + " in this folder, so there is nothing to do")
		return nil
	}
	return action.run(p)
}

func readManifest() ([]byte, error) {
	text, err := os.ReadFile(pkg.ManifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// save writes the manifest, and then prints the news.
func (p *pkgRun) save(news string) error {
	if now, err := readManifest(); err != nil {
		return err
	} else if !bytes.Equal(now, p.text) {
		return fmt.Errorf("%s has been changed meanwhile, so it is left alone; try again", pkg.ManifestFile)
	}
	if text := p.manifest.Format(); !bytes.Equal(text, p.text) {
		if err := writeFile(pkg.ManifestFile, text); err != nil {
			return err
		}
	}
	stdout.printf("%s", news)
	return nil
}

// withRemotes lets Ctrl-C end the process only after work has stopped, and the clones are gone.
func (p *pkgRun) withRemotes(work func(*pkg.Remotes) error) error {
	interrupted, release := wholefile.HoldInterrupts()
	defer release()
	log := io.Discard
	if p.verbose {
		log = os.Stderr
	}
	remotes, err := pkg.NewRemotes(interrupted, log)
	if err != nil {
		return err
	}
	return errors.Join(work(remotes), remotes.Close())
}

const syncReminder = "Run `futhgo pkg sync` to bring lib/ up to date.\n"

func (p *pkgRun) create() error {
	if p.text != nil {
		return fmt.Errorf("%s exists already; to make this a package, put `package %s` in its first line", pkg.ManifestFile, p.path)
	}
	p.manifest.Package = p.path
	folder, err := p.manifest.MakeFolder()
	if err != nil {
		return err
	}
	return p.save(fmt.Sprintf("Wrote %s. The package's files go in %s.\n", pkg.ManifestFile, folder))
}

func (p *pkgRun) add() error {
	if p.path == p.manifest.Package {
		return misuse("%s is this project's own package", p.path)
	}
	var found *pkg.Package
	err := p.withRemotes(func(remotes *pkg.Remotes) (err error) {
		if p.version == "" {
			found, err = remotes.Newest(p.path, "")
		} else {
			found, err = remotes.Find(pkg.Requirement{Path: p.path, Version: p.version})
		}
		return err
	})
	if err != nil {
		return err
	}
	news := fmt.Sprintf("Added %s.\n", found)
	if old := p.manifest.Require(found.Requirement); old != "" {
		news = fmt.Sprintf("Replaced %s %s => %s.\n", p.path, old, found.Version)
	}
	return p.save(news + syncReminder)
}

func (p *pkgRun) remove() error {
	old := p.manifest.Remove(p.path)
	if old == "" {
		return fmt.Errorf("%s does not require %s", pkg.ManifestFile, p.path)
	}
	return p.save(fmt.Sprintf("Removed %s %s.\n%s", p.path, old, syncReminder))
}

func (p *pkgRun) format() error { return p.save("") }

func (p *pkgRun) upgrade() error {
	var news string
	err := p.withRemotes(func(remotes *pkg.Remotes) error {
		for _, required := range p.manifest.Requires {
			newer, err := remotes.Upgrade(required)
			if err != nil {
				return err
			}
			if newer != nil {
				p.manifest.Require(newer.Requirement)
				news += fmt.Sprintf("Upgraded %s => %s.\n", required, newer.Version)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if news == "" {
		stdout.printf("Nothing to upgrade.\n")
		return nil
	}
	return p.save(news + syncReminder)
}

func (p *pkgRun) sync() error {
	return p.withRemotes(func(remotes *pkg.Remotes) error {
		return remotes.Sync(p.manifest, func(losses []pkg.Loss) error {
			var list strings.Builder
			for _, loss := range losses {
				fmt.Fprintf(&list, "\n  %s", loss)
			}
			if !p.force {
				return fmt.Errorf("sync would lose these files, so it has changed nothing:%s\nMove them out of lib/, or drop them with `futhgo pkg sync --force`", &list)
			}
			warn("dropping these files:" + list.String())
			return nil
		})
	})
}

func (p *pkgRun) check() error {
	return p.withRemotes(func(remotes *pkg.Remotes) error {
		packages, err := remotes.Check(p.manifest)
		for _, selected := range packages {
			stdout.printf("%s\n", selected)
		}
		return err
	})
}

func (p *pkgRun) versions() error {
	var versions []pkg.Version
	err := p.withRemotes(func(remotes *pkg.Remotes) (err error) {
		versions, err = remotes.Versions(p.path)
		return err
	})
	for _, version := range versions {
		stdout.printf("%s\n", version)
	}
	return err
}
