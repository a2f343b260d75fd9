package kernelcache

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
)

type digest = [sha256.Size]byte

func digestOf(key string) digest { return sha256.Sum256([]byte(key)) }

const (
	headerBytes   = sha256.Size + 4
	checksumBytes = 4
)

func newRecord(key digest, data []byte) []byte {
	record := append(binary.LittleEndian.AppendUint32(key[:], uint32(len(data))), data...)
	return binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record))
}

// firstRecord returns the sound record at the start of text, or nil.
func firstRecord(text []byte) []byte {
	if len(text) < headerBytes {
		return nil
	}
	end := headerBytes + int64(binary.LittleEndian.Uint32(text[sha256.Size:]))
	if end+checksumBytes > int64(len(text)) || crc32.ChecksumIEEE(text[:end]) != binary.LittleEndian.Uint32(text[end:]) {
		return nil
	}
	return text[:end+checksumBytes]
}

func keyOf(record []byte) digest { return digest(record) }

func dataOf(record []byte) []byte { return record[headerBytes : len(record)-checksumBytes] }

const partialPrefix = ".futhgo-partial-"

// replace lets readers see either the old file or all of the new one.
func replace(path string, text []byte) bool {
	file, err := os.CreateTemp(filepath.Dir(path), partialPrefix)
	if err != nil {
		return false
	}
	_, writeErr := file.Write(text)
	if closeErr := file.Close(); writeErr == nil && closeErr == nil && os.Rename(file.Name(), path) == nil {
		return true
	}
	_ = os.Remove(file.Name())
	return false
}
