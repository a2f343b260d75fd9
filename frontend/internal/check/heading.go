package check

import (
	"regexp"
	"strings"

	"github.com/futhgo/futhgo/frontend/internal/syntax"
	"github.com/futhgo/futhgo/frontend/internal/typed"
)

var comment = regexp.MustCompile(`--.*`)

// heading is a definition up to its equals sign, on one line. Types are as the source
// writes them, or else as they were inferred.
func heading(dec *syntax.ValDec, def *typed.Def) string {
	parts := []string{def.Binding.Name}
	for _, size := range dec.TypeParams {
		parts = append(parts, "["+size.Name.Name+"]")
	}
	for i, param := range dec.Params {
		if text := param.Pos().Source(); strings.Contains(text, ":") {
			parts = append(parts, text)
		} else {
			parts = append(parts, "("+text+": "+typed.TypeString(def.Params[i].Info().Type)+")")
		}
	}
	if dec.Result != nil {
		parts = append(parts, ":", dec.Result.Pos().Source())
	} else {
		parts = append(parts, ":", typed.TypeString(def.Result.Type))
	}
	return strings.Join(strings.Fields(comment.ReplaceAllString(strings.Join(parts, " "), "")), " ")
}
