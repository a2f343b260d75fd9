// Package syntax turns Futhark source text into a tree; [Parse] is the way in.
//
// The tree says what was written and no more. Names are unresolved, so `a.b.c`
// is one [Var] whether `a` is a module or a record. Sugar that changes error
// messages, such as `let xs[i] = v`, is kept. Every node embeds its span.
//
// The lexer (lexer.go, literal.go) cuts the whole file into tokens. The parser is
// recursive descent with precedence climbing, a file for each kind of phrase
// (parse_*.go). After an error it skips to the next declaration, so one run
// reports several errors.
package syntax
