package source

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// DecodeChar reads one character of a string or character literal, in a program or in
// a value. The size is zero for a bad escape.
func DecodeChar(text string) (c rune, size int) {
	if !strings.HasPrefix(text, `\`) {
		return utf8.DecodeRuneInString(text)
	}
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`abfnrtv\'"`, text[1]); i >= 0 {
		return rune("\a\b\f\n\r\t\v\\'\""[i]), 2
	}
	start, base, digits := 1, 10, "0123456789"
	switch text[1] {
	case 'x':
		start, base, digits = 2, 16, digits+"abcdefABCDEF"
	case 'o':
		start, base = 2, 8
	}
	end := len(text) - len(strings.TrimLeft(text[start:], digits))
	code, err := strconv.ParseUint(text[start:end], base, 32)
	if err != nil || code > utf8.MaxRune {
		return 0, 0
	}
	return rune(code), end
}

// QuotedLength returns the bytes of the string that text starts with, both quotes
// included, or zero if it is not closed.
func QuotedLength[Text string | []byte](text Text) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return 0
}
