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
		Action: func(c *cli.Context) (err error) {
			var script string
			switch shell := strings.Join(c.Args().Slice(), " "); shell {
			case "bash":
				script = bashCompletion(c.App)
			case "zsh":
				script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(c.App)
			case "fish":
				script, err = c.App.ToFishCompletion()
			default:
				err = misuse("`futhgo completion` takes bash, zsh or fish, not %q", shell)
			}
			if err == nil {
				_, err = os.Stdout.WriteString(script)
			}
			return err
		},
	}
}

// bashCompletion leaves all that is not a command, a flag or one of a few words to the
// shell, which offers files.
func bashCompletion(app *cli.App) string {
	var names, cases strings.Builder
	for _, command := range app.VisibleCommands() {
		flags := []string{"--help"}
		for _, flag := range command.VisibleFlags() {
			for _, name := range flag.Names() {
				flags = append(flags, "--"[:min(len(name), 2)]+name)
			}
		}
		fmt.Fprintf(&names, "%s ", command.Name)
		fmt.Fprintf(&cases, "\t%s:*:-*) words='%s' ;;\n", command.Name, strings.Join(flags, " "))
	}
	return fmt.Sprintf(`_futhgo() {
	local word=${COMP_WORDS[COMP_CWORD]} words=
	case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word in
	*:--backend:*) words='auto vulkan opencl interp' ;;
	*:--prefer:*) words='outer intra flat' ;;
	*:--emit:*) words='executable kernels' ;;
	completion:*) words='bash zsh fish' ;;
%s	esac
	[ "$COMP_CWORD" != 1 ] || words='%s--help --version'
	COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _futhgo futhgo
`, &cases, &names)
}
