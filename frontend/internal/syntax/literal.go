package syntax

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/futhgo/futhgo/frontend/diag"
	"github.com/futhgo/futhgo/ir/source"
)

func (l *lexer) skipDigits(offset int, digit func(byte) bool) int {
	return l.skip(offset, func(c byte) bool { return digit(c) || c == '_' })
}

// skipExponent returns the end of the exponent at offset, or offset if there is none.
func (l *lexer) skipExponent(offset int, letter byte) int {
	digits := offset + 1
	if l.at(digits) == '+' || l.at(digits) == '-' {
		digits++
	}
	if l.at(offset)|0x20 != letter || !isDigit(l.at(digits)) {
		return offset
	}
	return l.skipDigits(digits, isDigit)
}

func (l *lexer) scanNumber() kind {
	start := l.offset
	if l.followsDot() { // `t.0.1` has two fields, not a fraction
		l.offset = l.skip(start, isDigit)
		return tokInt
	}
	base := l.at(start+1) | 0x20
	var whole int // where the integer part ends
	switch {
	case l.text[start] == '0' && base == 'x' && isHexDigit(l.at(start+2)):
		whole = l.skipDigits(start+2, isHexDigit)
		l.offset = whole
		if l.at(whole) == '.' && isHexDigit(l.at(whole+1)) {
			fraction := l.skipDigits(whole+1, isHexDigit)
			if l.offset = l.skipExponent(fraction, 'p'); l.offset == fraction {
				return l.invalid(diag.Errorf(l.from(start), "a hexadecimal float needs an exponent").Hintf("append `p0`"))
			}
		}
	case l.text[start] == '0' && base == 'b' && isBinaryDigit(l.at(start+2)):
		whole = l.skipDigits(start+2, isBinaryDigit)
		if l.offset = whole; l.at(whole) == 'f' && isDigit(l.at(whole+1)) {
			l.offset = l.skip(whole+1, isDigit)
			return l.invalid(diag.Errorf(l.from(start), "a binary number cannot have a floating-point suffix"))
		}
	default:
		whole = l.skipDigits(start, isDigit)
		l.offset = whole
		if l.at(whole) == '.' && isDigit(l.at(whole+1)) {
			l.offset = l.skipDigits(whole+1, isDigit)
		}
		l.offset = l.skipExponent(l.offset, 'e')
	}
	return l.scanSuffix(start, l.offset != whole)
}

func (l *lexer) scanSuffix(start int, isFloat bool) kind {
	if c := l.at(l.offset); (c == 'i' || c == 'u' || c == 'f') && isDigit(l.at(l.offset+1)) {
		suffixStart := l.offset
		l.offset = l.skip(l.offset+1, isDigit)
		switch suffix := l.text[suffixStart:l.offset]; suffix {
		case "f16", "f32", "f64":
			isFloat = true
		case "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64":
			if isFloat {
				return l.invalid(diag.Errorf(l.from(start), "a number with a fraction or an exponent cannot have the integer type `%s`", suffix))
			}
		default:
			return l.invalid(diag.Errorf(l.from(suffixStart), "`%s` is not a numeric type", suffix))
		}
	}
	if isFloat {
		return tokFloat
	}
	return tokInt
}

// splitNumber returns the digits of a well-formed number without underscores, and its type suffix.
func splitNumber(text, suffixLetters string) (digits, suffix string) {
	cut := strings.LastIndexAny(text, suffixLetters)
	// An `f` before the exponent of a hexadecimal float is a digit.
	if cut >= 0 && !strings.ContainsAny(text[cut:], "pP") {
		text, suffix = text[:cut], text[cut:]
	}
	return strings.ReplaceAll(text, "_", ""), suffix
}

func splitBase(digits string) (string, int) {
	if len(digits) > 2 {
		switch digits[1] | 0x20 {
		case 'x':
			return digits[2:], 16
		case 'b':
			return digits[2:], 2
		}
	}
	return digits, 10
}

func intLiteral(span Span) *IntLit {
	digits, suffix := splitNumber(span.Source(), "iu")
	digits, base := splitBase(digits)
	value, err := strconv.ParseUint(digits, base, 64)
	literal := &IntLit{Span: span, Value: value, Float: float64(value), Suffix: suffix}
	if err != nil {
		literal.Huge, literal.Float = true, nearestFloat(digits, base)
	}
	return literal
}

func nearestFloat(digits string, base int) float64 {
	const widestFloat = 1024 // bits before the point, so also digits in any base
	if len(strings.TrimLeft(digits, "0")) > widestFloat {
		return math.Inf(1)
	}
	exact, _ := new(big.Int).SetString(digits, base)
	nearest, _ := exact.Float64()
	return nearest
}

func floatLiteral(span Span) *FloatLit {
	digits, suffix := splitNumber(span.Source(), "f")
	// The only possible error is overflow, which gives the infinity that we want.
	value, _ := strconv.ParseFloat(digits, 64)
	return &FloatLit{Span: span, Value: value, Suffix: suffix}
}

func (l *lexer) scanString() kind {
	start := l.offset
	result := tokString
	for l.offset++; l.at(l.offset) != '"'; {
		if l.offset == len(l.text) || l.text[l.offset] == '\n' {
			return l.invalid(diag.Errorf(l.from(start), "this string does not end on its line"))
		}
		size := emptyEscape(l.text[l.offset:])
		if size == 0 {
			_, size = source.DecodeChar(l.text[l.offset:])
		}
		l.offset += max(size, 1)
		if size == 0 {
			result = l.invalid(diag.Errorf(l.from(l.offset-1), "unknown escape sequence").Hintf("write `\\\\` for a backslash"))
		}
	}
	l.offset++
	return result
}

// emptyEscape returns the length of an escape at the start of text that stands for nothing, or
// zero. That is \&, which ends a number as in "\1\&2", or blanks between two backslashes.
func emptyEscape(text string) int {
	rest, isEscape := strings.CutPrefix(text, `\`)
	if !isEscape {
		return 0
	}
	if strings.HasPrefix(rest, "&") {
		return 2
	}
	if after := strings.TrimLeft(rest, " \t"); after != rest && strings.HasPrefix(after, `\`) {
		return len(text) - len(after) + 1
	}
	return 0
}

// scanQuote tells the character 'a' from the type parameter 'a.
func (l *lexer) scanQuote() kind {
	l.offset++
	if c := l.at(l.offset); c != '\'' && c != '\n' {
		if _, size := source.DecodeChar(l.text[l.offset:]); size > 0 && l.at(l.offset+size) == '\'' {
			l.offset += size + 1
			return tokChar
		}
	}
	return tokQuote
}

func charLiteral(span Span) *IntLit {
	c, _ := source.DecodeChar(span.Source()[1:])
	return &IntLit{Span: span, Value: uint64(c), Float: float64(c)}
}

func stringValue(quoted string) string {
	text := quoted[1 : len(quoted)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	var value strings.Builder
	for text != "" {
		if size := emptyEscape(text); size > 0 {
			text = text[size:]
			continue
		}
		c, size := source.DecodeChar(text)
		value.WriteRune(c)
		text = text[size:]
	}
	return value.String()
}
