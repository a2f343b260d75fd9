package artifact

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// compressedField is followed by the CRC-32 of the compressed body.
const compressedField = "zstd: "

// Compress is Encode in about a twentieth of the bytes, which are not text.
func (a Artifact) Compress() string {
	header, body, _ := strings.Cut(a.Encode(), "\n\n")
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderConcurrency(1)) // the options are valid
	compressed := string(encoder.EncodeAll([]byte(body), nil))
	return header + "\n" + compressedField + checksum(compressed) + "\n\n" + compressed
}

func checksum(data string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(data))) }

func expand(compressed, sum string) (string, error) {
	if checksum(compressed) != sum {
		return "", errors.New("its checksum is wrong, as when a binary file is stored as text")
	}
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)) // the option is valid
	defer decoder.Close()
	body, err := decoder.DecodeAll([]byte(compressed), nil)
	return string(body), err
}
