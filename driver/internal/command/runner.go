package command

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/urfave/cli/v2"
)

// withRunner gives a command the flag --runner. The reference compiler's tools hand each
// executable to that program. Here one process runs the kernels of all, so it is handed over whole:
//
//	futhgo test --runner oclgrind tests   becomes   oclgrind futhgo test tests
func withRunner(command *cli.Command) *cli.Command {
	var runner string
	command.Flags = append(command.Flags, textFlag(&runner, "have `PROGRAM`, such as a profiler, start this command", "runner"))
	action := command.Action
	command.Action = func(c *cli.Context) error {
		if runner == "" {
			return action(c)
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		args, err := spelledOut(c.Command.HelpName, command.Flags, os.Args[2:])
		if err != nil {
			return err
		}
		args = slices.Insert(args, len(args)-c.NArg()-1, "--runner=") // the last one counts
		run := exec.Command(runner, append([]string{self, command.Name}, args...)...)
		run.Stdin, run.Stdout, run.Stderr = os.Stdin, os.Stdout, os.Stderr
		err = run.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			return reported(exit.ExitCode())
		} else if err != nil {
			return fmt.Errorf("--runner: %w", err)
		}
		return nil
	}
	return command
}
