package clib

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A function is one of the API's, in C.
type function struct {
	doc, returns, name string
	params             []string
	// body is the statements, without the last semicolon.
	body string
}

func (f function) prototype() string {
	return declaration(f.returns, f.name) + "(" + cmp.Or(strings.Join(f.params, ", "), "void") + ")"
}

func declaration(ctype, name string) string {
	if strings.HasSuffix(ctype, "*") {
		return ctype + name
	}
	return ctype + " " + name
}

// onContext returns a function that takes a context before params, and returns what
// libfuthgo's function does with that context and args.
func onContext(returns, name string, params []string, callee string, args ...any) function {
	call := "futhgo_" + callee + "(__func__, (futhgo_id)ctx"
	for _, arg := range args {
		call += fmt.Sprint(", ", arg)
	}
	switch call += ")"; {
	case strings.HasSuffix(returns, "*"):
		call = "return (" + returns + ")" + call
	case returns != "void":
		call = "return " + call
	}
	return function{returns: returns, name: name, params: slices.Concat([]string{"struct futhark_context *ctx"}, params), body: call}
}

// refusing returns a function that fails for a reason.
func refusing(returns, name string, params []string, reason string) function {
	f := onContext("int", name, params, "refuse", quoted(reason))
	if f.doc, f.returns = "Always fails: "+reason+".", returns; returns != "int" {
		f.body = strings.TrimPrefix(f.body, "return ") + ";\n  return NULL"
	}
	f.body = unused(params) + f.body
	return f
}

// unused returns statements that keep compilers from warning of these parameters.
func unused(params []string) (statements string) {
	for _, param := range params {
		statements += "(void)" + param[strings.LastIndexAny(param, " *")+1:] + ";\n  "
	}
	return statements
}

// arrayOf returns a compound literal. C has no empty one.
func arrayOf(ctype string, items []string) string {
	if len(items) == 0 {
		return "NULL"
	}
	return "(" + ctype + "[]){" + strings.Join(items, ", ") + "}"
}

// quoted returns a string literal. It is ASCII, and has no trigraph.
func quoted(text string) string {
	literal := append(make([]byte, 0, len(text)+len(text)/8+2), '"')
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\' || b == '?':
			literal = append(literal, '\\', b)
		case b == '\n':
			literal = append(literal, `\n`...)
		case b < ' ' || b > '~':
			literal = fmt.Appendf(literal, `\%03o`, b)
		default:
			literal = append(literal, b)
		}
	}
	return string(append(literal, '"'))
}

// comment returns lines that say any text.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' {
			return ' '
		}
		return r
	}, strings.TrimSpace(text))
	// These would end the comment, or draw a warning. The question marks may overlap.
	for _, pair := range []string{"*/", "/*", "??", "??"} {
		text = strings.ReplaceAll(text, pair, pair[:1]+" "+pair[1:])
	}
	return "/* " + strings.ReplaceAll(text, "\n", "\n   ") + " */\n"
}
