package command

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
)

const version = "0.2.0 (Futhark 0.27.1)"

// Main runs the process's command line, and returns its exit code.
func Main() int {
	if os.Getenv("GOGC") == "" {
		// A compiler's garbage is young and its live heap small. The first setting puts off the
		// first collection until 64 MB, so most programs are compiled without any.
		debug.SetGCPercent(1600)
		runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, 400)
	}
	return report(pipeline.Guard("run", func() error {
		carried, err := carriedProgram()
		if err != nil {
			return err
		}
		if carried != nil {
			app := withDefaults(standaloneApp(carried))
			return stdout.outcome(app.Run(append(os.Args[:1:1], flagsFirst(app.Flags, os.Args[1:])...)))
		}
		app, args := withDefaults(compilerApp()), os.Args
		if len(args) > 1 {
			if command := app.Command(args[1]); command != nil {
				args = append(args[:2:2], flagsFirst(command.Flags, unwrapPassed(args[2:]))...)
			}
		}
		return stdout.outcome(app.Run(args))
	}))
}

func compilerApp() *cli.App {
	return &cli.App{
		Name:    "futhgo",
		Usage:   "compile Futhark programs, and run them on Vulkan or OpenCL",
		Version: version,
		Commands: []*cli.Command{
			checkCommand(), runCommand(), compileCommand(), compileForCommand("vulkan"), compileForCommand("opencl"),
			withRunner(testCommand()), withRunner(benchCommand()), autotuneCommand(), datasetCommand(),
			pkgCommand(), explainCommand(), irCommand(), devicesCommand(), completionCommand(),
		},
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				c.App.Writer = os.Stderr
				_ = cli.ShowAppHelp(c)
				return misuse("no command was given")
			}
			return misuse("there is no command %q; see `futhgo help`", c.Args().First())
		},
	}
}

// withDefaults keeps urfave/cli from printing errors and exiting by itself.
func withDefaults(app *cli.App) *cli.App {
	app.Writer = &stdout
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.OnUsageError = func(c *cli.Context, err error, _ bool) error {
		return misuse("%v; see `%s --help`", err, c.Command.HelpName)
	}
	for _, command := range app.Commands {
		command.OnUsageError = app.OnUsageError
		command.HideHelpCommand = true // or a file could not be called "help"
	}
	return app
}

// theFile returns a command's one argument.
func theFile(c *cli.Context) (string, error) {
	if c.NArg() != 1 {
		return "", misuse("`%s` takes one FILE, and got %d", c.Command.HelpName, c.NArg())
	}
	return c.Args().First(), nil
}
