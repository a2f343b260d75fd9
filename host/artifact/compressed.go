package artifact

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
)

const (
	// compressedField is followed by the CRC-32 of the compressed body.
	compressedField = "brotli: "
	// quality is the last that takes hundredths of a second for a megabyte. The next takes ten times as long.
	quality = 9
	// windowBits lets a kernel refer to a similar one that is megabytes back.
	windowBits = 24
)

// Compress is Encode in about a twentieth of the bytes, which are not text.
func (a Artifact) Compress() string {
	header, body, _ := strings.Cut(a.Encode(), "\n\n")
	var compressed strings.Builder
	w := brotli.NewWriterOptions(&compressed, brotli.WriterOptions{Quality: quality, LGWin: windowBits})
	_, _ = io.WriteString(w, body) // a Builder never fails
	_ = w.Close()
	return header + "\n" + compressedField + checksum(compressed.String()) + "\n\n" + compressed.String()
}

func checksum(data string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(data))) }

func expand(compressed, sum string) (string, error) {
	if checksum(compressed) != sum {
		return "", errors.New("its checksum is wrong, as when a binary file is stored as text")
	}
	var body strings.Builder
	_, err := io.Copy(&body, brotli.NewReader(strings.NewReader(compressed)))
	return body.String(), err
}
