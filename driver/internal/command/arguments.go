package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A setting is one use of a flag. The value of a switch is "true".
type setting struct {
	flag  cli.Flag
	value string
}

func (s setting) name() string { return s.flag.Names()[0] }

// scan reads a command line as getopt_long does, which urfave/cli does not. Flags may follow
// other arguments, short ones may be joined, and long ones abbreviated:
//
//	prog.fut -bn -r10 --cache=f   sets -b, -n, -r and --cache-file
func scan(known []cli.Flag, args []string) (settings []setting, others []string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return settings, append(others, args[i+1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			others = append(others, arg)
			continue
		}
		found, needsValue, err := scanFlag(known, arg)
		if err != nil {
			return nil, nil, err
		}
		if needsValue {
			if i++; i == len(args) {
				return nil, nil, fmt.Errorf("%s needs an argument", arg)
			}
			found[len(found)-1].value = args[i]
		}
		settings = append(settings, found...)
	}
	return settings, others, nil
}

// scanFlag returns what one argument sets, and whether the next is the value of the last of those.
func scanFlag(known []cli.Flag, arg string) (settings []setting, needsValue bool, err error) {
	written, value, hasValue := strings.Cut(arg, "=")
	flag := flagNamed(known, strings.TrimPrefix(written[1:], "-"))
	if flag == nil && strings.HasPrefix(arg, "--") {
		if flag, err = flagAbbreviated(known, written); err != nil {
			return nil, false, err
		}
	}
	if flag != nil && hasValue {
		return []setting{{flag, value}}, false, nil
	} else if flag != nil {
		return []setting{{flag, "true"}}, !isSwitch(flag), nil
	}
	for i := 1; i < len(arg); i++ {
		if flag = flagNamed(known, arg[i:i+1]); flag == nil {
			return nil, false, errors.New("there is no flag " + written)
		} else if !isSwitch(flag) {
			return append(settings, setting{flag, arg[i+1:]}), i+1 == len(arg), nil
		}
		settings = append(settings, setting{flag, "true"})
	}
	return settings, false, nil
}

func flagNamed(known []cli.Flag, name string) cli.Flag {
	for _, flag := range known {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func flagAbbreviated(known []cli.Flag, written string) (found cli.Flag, err error) {
	var candidates []string
	for _, flag := range known {
		words := spellings(flag)
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, written) }); i >= 0 {
			found, candidates = flag, append(candidates, words[i])
		}
	}
	switch len(candidates) {
	case 0:
		return nil, errors.New("there is no flag " + written)
	case 1:
		return found, nil
	}
	return nil, fmt.Errorf("%s could be %s", written, strings.Join(candidates, " or "))
}

// spelledOut returns the arguments of a command in the form that urfave/cli reads.
func spelledOut(command string, known []cli.Flag, args []string) (words []string, err error) {
	settings, others, err := scan(append(slices.Clip(known), cli.HelpFlag), args)
	if err != nil {
		return nil, misuse("%v; see `%s --help`", err, command)
	}
	for _, s := range settings {
		words = append(words, "--"+s.name()+"="+s.value)
	}
	return slices.Concat(words, []string{"--"}, others), nil
}
