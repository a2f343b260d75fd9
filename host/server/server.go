package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/futhgo/futhgo/backend"
	"github.com/futhgo/futhgo/host"
	"github.com/futhgo/futhgo/host/exports"
	"github.com/futhgo/futhgo/host/profile"
	"github.com/futhgo/futhgo/ir/imp"
)

// Config holds the settings that a server starts with. Its zero value is fine.
type Config struct {
	Host host.Config
	// Profile times each kernel, for the `report` command.
	Profile bool
}

type server struct {
	program   *exports.Program
	context   *host.Context
	tuning    host.Tuning
	commands  map[string]command
	variables map[string]*variable
	profile   profile.Profile
	out       *bufio.Writer
}

// Serve answers the commands in its input until that ends. It fails only if it cannot
// read or write. The device stays the caller's to close.
func Serve(program *imp.Program, device backend.Device, config Config, in io.Reader, out io.Writer) error {
	s := &server{
		program: exports.Of(program), context: host.NewContext(program, device, config.Host), tuning: config.Host.Tuning,
		commands: commands(), variables: map[string]*variable{},
		profile: profile.Profile{Enabled: config.Profile}, out: bufio.NewWriter(out),
	}
	defer s.context.Close()
	s.tuning.Params = map[string]int64{}
	maps.Copy(s.tuning.Params, config.Host.Tuning.Params)
	for lines := bufio.NewReader(in); ; {
		s.println("%%% OK")
		if err := s.out.Flush(); err != nil {
			return fmt.Errorf("cannot answer: %w", err)
		}
		line, err := lines.ReadString('\n')
		if line == "" && errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("cannot read a command: %w", err)
		}
		if err := s.execute(line); err != nil {
			s.println("%%% FAILURE")
			s.println(strings.TrimRight(err.Error(), "\n"))
		}
	}
}

// println leaves a failure to show when the answer is flushed.
func (s *server) println(line string) { _, _ = s.out.WriteString(line + "\n") }

func (s *server) execute(line string) error {
	words, err := split(line)
	if err != nil {
		return err
	}
	if len(words) == 0 {
		return errors.New("the line holds no command")
	}
	name, args := words[0], words[1:]
	c, known := s.commands[name]
	switch {
	case !known:
		return fmt.Errorf("unknown command %.80q", name)
	case !c.admits(len(args)):
		return fmt.Errorf("wrong number of arguments; the command is `%s`", strings.TrimSpace(name+" "+c.usage))
	}
	return c.run(s, args)
}

// split takes a line apart at blanks, but for those between double quotes.
func split(line string) (words []string, err error) {
	const blanks = " \t\r\n"
	for {
		if line = strings.TrimLeft(line, blanks); line == "" {
			return words, nil
		}
		word, rest, closed := line, "", true
		if line[0] == '"' {
			word, rest, closed = strings.Cut(line[1:], `"`)
		} else if end := strings.IndexAny(line, blanks); end >= 0 {
			word, rest = line[:end], line[end:]
		}
		if !closed {
			return nil, errors.New("a quotation mark is not closed")
		}
		words, line = append(words, word), rest
	}
}
