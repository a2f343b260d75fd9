package syntax

import "strings"

type kind uint8

const (
	tokEOF     kind = iota
	tokInvalid      // the lexer has reported it
	tokName
	tokConstructor
	tokSymbol // an operator, perhaps qualified: `+`, `f32.<=`
	tokInt
	tokFloat
	tokChar
	tokString

	tokLParen
	tokRParen
	tokLBracket
	tokRBracket
	tokLBrace
	tokRBrace
	tokAttr
	tokComma
	tokColon
	tokCoerce
	tokEquals
	tokArrow
	tokBang
	tokBackslash
	tokBacktick
	tokQuote
	tokTilde
	tokUnderscore
	tokQuestion
	tokHole
	tokDot
	tokDotDot
	tokThrough
	tokUpTo
	tokDownTo

	tokAssert
	tokCase
	tokDef
	tokDo
	tokElse
	tokEntry
	tokFalse
	tokFor
	tokIf
	tokImport
	tokIn
	tokInclude
	tokLet
	tokLocal
	tokLoop
	tokMatch
	tokModule
	tokOpen
	tokThen
	tokTrue
	tokType
	tokVal
	tokWhile
	tokWith
)

// spelling is the text of each token that has only one.
var spelling = [...]string{
	tokLParen: "(", tokRParen: ")", tokLBracket: "[", tokRBracket: "]", tokLBrace: "{", tokRBrace: "}",
	tokAttr: "#[", tokComma: ",", tokColon: ":", tokCoerce: ":>", tokEquals: "=", tokArrow: "->",
	tokBang: "!", tokBackslash: `\`, tokBacktick: "`", tokQuote: "'", tokTilde: "~", tokUnderscore: "_",
	tokQuestion: "?", tokHole: "???", tokDot: ".", tokDotDot: "..", tokThrough: "...", tokUpTo: "..<", tokDownTo: "..>",

	tokAssert: "assert", tokCase: "case", tokDef: "def", tokDo: "do", tokElse: "else", tokEntry: "entry",
	tokFalse: "false", tokFor: "for", tokIf: "if", tokImport: "import", tokIn: "in", tokInclude: "include",
	tokLet: "let", tokLocal: "local", tokLoop: "loop", tokMatch: "match", tokModule: "module", tokOpen: "open",
	tokThen: "then", tokTrue: "true", tokType: "type", tokVal: "val", tokWhile: "while", tokWith: "with",
}

func (k kind) isKeyword() bool { return k >= tokAssert }

// wordKind tells a name from a reserved word.
func wordKind(word string) kind {
	if word == "_" {
		return tokUnderscore
	}
	if len(word) < len("do") || len(word) > len("include") {
		return tokName
	}
	for k := tokAssert; k <= tokWith; k++ {
		if spelling[k][0] == word[0] && spelling[k] == word {
			return k
		}
	}
	return tokName
}

// A token holds no pointers, so the garbage collector skips a file's worth of them.
type token struct {
	kind       kind
	level      level // of a tokSymbol
	hasDoc     bool  // a documentation comment comes before it, and nothing has claimed it
	start, end int32
}

// A level is how tightly an infix form binds.
type level uint8

const (
	levelNone level = iota
	levelRange
	levelBacktick
	levelWith
	levelPipeRight
	levelPipeLeft // the only right-associative operators
	levelOr
	levelAnd
	levelCompare
	levelBitwise
	levelShift
	levelAdd
	levelMultiply
	levelPower
	levelPrefix
)

// symbolLevel gives an operator the level of the longest built-in operator that it starts with.
func symbolLevel(symbol string) level {
	switch symbol[:min(2, len(symbol))] {
	case "|>":
		return levelPipeRight
	case "<|":
		return levelPipeLeft
	case "||":
		return levelOr
	case "&&":
		return levelAnd
	case "<<", ">>":
		return levelShift
	case "**":
		return levelPower
	}
	switch symbol[0] {
	case '&', '^', '|':
		return levelBitwise
	case '+', '-':
		return levelAdd
	case '*', '/', '%':
		return levelMultiply
	}
	return levelCompare
}

func isSymbolStart(c byte) bool { return strings.IndexByte("+-*/%=!><|&^", c) >= 0 }
func isLetter(c byte) bool      { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isBinaryDigit(c byte) bool { return c == '0' || c == '1' }
func isNameStart(c byte) bool   { return isLetter(c) || c == '_' }
func isNamePart(c byte) bool    { return isNameStart(c) || isDigit(c) || c == '\'' }
