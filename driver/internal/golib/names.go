package golib

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

var symbolWords = strings.NewReplacer(
	"[]", " array ", "'", " prime ", "+", " plus ", "-", " minus ", "*", " times ", "/", " slash ", "%", " percent ",
	"=", " equals ", "!", " not ", ">", " greater ", "<", " less ", "|", " or ", "&", " and ", "^", " caret ")

// exported returns a name in Go's style: max_depth' is MaxDepthPrime, and <+ is LessPlus.
// One that would not start with a capital is given the prefix.
func exported(name, prefix string) string {
	var text strings.Builder
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(symbolWords.Replace(name), apart) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		text.WriteString(string(letters))
	}
	if token.IsExported(text.String()) {
		return text.String()
	}
	return prefix + text.String()
}

// parameterName keeps as much of the source's spelling as Go allows.
func parameterName(name string, position int) string {
	switch name = strings.ReplaceAll(name, "'", "Prime"); {
	case token.IsKeyword(name):
		return name + "_"
	case name == "_" || !token.IsIdentifier(name):
		return "arg" + strconv.Itoa(position+1)
	}
	return name
}

// A scope hands out each name once.
type scope map[string]bool

func scopeWith(reserved ...string) scope {
	s := scope{}
	for _, name := range reserved {
		s[name] = true
	}
	return s
}

// addDeclared takes the names that a file declares in its package.
func (s scope) addDeclared(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				s[node.Name.Name] = true
			}
		case *ast.TypeSpec:
			s[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range node.Names {
				s[name.Name] = true
			}
		}
		return false
	})
}

// claim returns name or, if that is taken, name_2, name_3 and so on.
func (s scope) claim(name string) string {
	free := name
	for n := 2; s[free]; n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	s[free] = true
	return free
}

// PackageName makes the name of a package out of that of its folder.
func PackageName(folder string) string {
	name := strings.ToLower(exported(strings.ReplaceAll(folder, "-", "_"), "Fut"))
	if token.IsKeyword(name) || name == "main" || name == "init" || name == "futhark" {
		return name + "lib"
	}
	return name
}
