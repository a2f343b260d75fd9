package command

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/futhgo/futhgo/driver/internal/pipeline"
	"github.com/futhgo/futhgo/host/artifact"
)

const version = "0.2.0 (Futhark 0.27.1)"

// Main runs the process's command line, and returns its exit code.
func Main() int {
	onOneProcessor(tuneHeap)
	return report(pipeline.Guard("run", func() error {
		carried, err := carriedProgram()
		if err != nil {
			return err
		}
		app, args, err := appFor(carried, os.Args)
		if err != nil {
			return err
		}
		return stdout.outcome(withDefaults(app).Run(args))
	}))
}

// appFor returns the compiler, or the program that it carries, and the arguments to run that with.
func appFor(carried *artifact.Artifact, args []string) (*cli.App, []string, error) {
	if carried != nil {
		app := standaloneApp(carried)
		words, err := spelledOut(app.Name, app.Flags, args[1:])
		return app, append(args[:1:1], words...), err
	}
	app := compilerApp()
	if len(args) < 2 || app.Command(args[1]) == nil {
		return app, args, nil
	}
	words, err := spelledOut("futhgo "+args[1], app.Command(args[1]).Flags, args[2:])
	return app, append(args[:2:2], words...), err
}

// withVersion gives a command the flag -V.
func withVersion(command *cli.Command) *cli.Command {
	var asked bool
	command.Flags = append(command.Flags, switchFlag(&asked, "print the version", "V", "version"))
	action := command.Action
	command.Action = func(c *cli.Context) error {
		if !asked {
			return action(c)
		}
		cli.ShowVersion(c)
		return nil
	}
	return command
}

func compilerApp() *cli.App {
	return &cli.App{
		Name:    "futhgo",
		Usage:   "compile Futhark programs, and run them on Vulkan or OpenCL",
		Version: version,
		Commands: []*cli.Command{
			checkCommand(), withVersion(runCommand()),
			withVersion(compileCommand()), withVersion(compileForCommand("vulkan")), withVersion(compileForCommand("opencl")),
			withRunner(testCommand()), withRunner(benchCommand()), autotuneCommand(), datasetCommand(),
			pkgCommand(), explainCommand(), irCommand(), devicesCommand(), completionCommand(),
		},
		Flags: []cli.Flag{&cli.BoolFlag{Name: "V", Hidden: true}},
		Action: func(c *cli.Context) error {
			if c.Bool("V") {
				cli.ShowVersion(c)
				return nil
			}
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
