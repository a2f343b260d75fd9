package command

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a script that makes a shell complete futhgo's commands and flags", ArgsUsage: "bash|zsh|fish",
		Action: func(c *cli.Context) error {
			var script string
			switch shell := strings.Join(c.Args().Slice(), " "); shell {
			case "bash":
				script = bashCompletion(c.App)
			case "zsh":
				script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(c.App)
			case "fish":
				script = fishCompletion(c.App)
			default:
				return misuse("`futhgo completion` takes bash, zsh or fish, not %q", shell)
			}
			_, err := os.Stdout.WriteString(script)
			return err
		},
	}
}

// A choice is the words that a flag takes.
type choice struct{ flag, words string }

func choices() []choice {
	return []choice{{"backend", "auto vulkan opencl go interp"}, {"prefer", "outer intra flat"}, {"emit", "executable kernels"}}
}

func pkgActionNames() string {
	var names []string
	for _, action := range pkgActions() {
		names = append(names, action.name)
	}
	return strings.Join(names, " ")
}

// bashCompletion leaves all that is not a command, a flag or one of a few words to the
// shell, which offers files.
func bashCompletion(app *cli.App) string {
	var names, cases strings.Builder
	for _, choice := range choices() {
		fmt.Fprintf(&cases, "\t*:--%s:*) words='%s' ;;\n", choice.flag, choice.words)
	}
	for _, command := range app.VisibleCommands() {
		flags := []string{"--help"}
		for _, flag := range command.VisibleFlags() {
			flags = append(flags, spellings(flag)...)
		}
		fmt.Fprintf(&names, "%s ", command.Name)
		fmt.Fprintf(&cases, "\t%s:*:-*) words='%s' ;;\n", command.Name, strings.Join(flags, " "))
	}
	return fmt.Sprintf(`_futhgo() {
	local word=${COMP_WORDS[COMP_CWORD]} words=
	case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in
%s	completion:*) words='bash zsh fish' ;;
	pkg:pkg:*) words='%s' ;;
	esac
	[ "$COMP_CWORD" != 1 ] || words='%s--help --version'
	COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _futhgo futhgo
`, &cases, pkgActionNames(), &names)
}

// fishCompletion is not urfave/cli's, which takes a flag's first name for its long one.
func fishCompletion(app *cli.App) string {
	var script strings.Builder
	quoted := strings.NewReplacer(`\`, `\\`, "'", `\'`, "`", "").Replace
	for _, command := range app.VisibleCommands() {
		fmt.Fprintf(&script, "complete -c futhgo -n __fish_use_subcommand -f -a %s -d '%s'\n", command.Name, quoted(command.Usage))
		for _, flag := range command.VisibleFlags() {
			fmt.Fprintf(&script, "complete -c futhgo -n '__fish_seen_subcommand_from %s'", command.Name)
			for _, name := range flag.Names() {
				if len(name) == 1 {
					script.WriteString(" -s " + name)
				} else {
					script.WriteString(" -l " + name)
				}
			}
			if !isSwitch(flag) {
				script.WriteString(" -r")
			}
			for _, choice := range choices() {
				if choice.flag == flag.Names()[0] {
					fmt.Fprintf(&script, " -f -a '%s'", choice.words)
				}
			}
			fmt.Fprintf(&script, " -d '%s'\n", quoted(flag.(cli.DocGenerationFlag).GetUsage()))
		}
	}
	fmt.Fprintf(&script, "complete -c futhgo -n '__fish_seen_subcommand_from pkg' -f -a '%s'\n", pkgActionNames())
	return script.String() + "complete -c futhgo -n '__fish_seen_subcommand_from completion' -f -a 'bash zsh fish'\n"
}
