package source

import (
	"errors"
	"strings"
)

// Text returns the text of a file however it was saved: without a byte-order mark, and with
// "\n" for each CRLF or lone CR. It refuses UTF-16, which would read as nonsense.
func Text(saved string) (string, error) {
	if strings.HasPrefix(saved, "\xff\xfe") || strings.HasPrefix(saved, "\xfe\xff") {
		return "", errors.New("the text is UTF-16; save it as UTF-8")
	}
	text := strings.TrimPrefix(saved, "\xef\xbb\xbf")
	if !strings.Contains(text, "\r") {
		return text, nil
	}
	// Converting a file to CRLF twice leaves two CRs.
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text), nil
}
