package source

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// controlNames are the escapes of the codes from 0 to 32. SOH is found before its prefix SO.
var controlNames = strings.Fields(`NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI
	DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP`)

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
	if len(text) > 2 && text[1] == '^' && '@' <= text[2] && text[2] <= '_' {
		return rune(text[2] - '@'), 3
	}
	if strings.HasPrefix(text[1:], "DEL") {
		return 0x7f, 4
	}
	for code, name := range controlNames {
		if strings.HasPrefix(text[1:], name) {
			return rune(code), 1 + len(name)
		}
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
