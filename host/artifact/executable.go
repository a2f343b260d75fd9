package artifact

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

// An executable ends with an artifact, its length as a u64, its checksum as a u32,
// and this mark. Loaders ignore what follows the last segment.
const (
	mark         = "\nfuthgo program\n"
	trailerBytes = 8 + 4 + len(mark)
)

// Append writes what makes a copy of futhgo a stand-alone executable.
func Append(executable io.Writer, a Artifact) error {
	sum, length := crc32.NewIEEE(), new(counter)
	if err := a.write(io.MultiWriter(executable, sum, length)); err != nil {
		return err
	}
	trailer := binary.LittleEndian.AppendUint64(nil, uint64(*length))
	_, err := executable.Write(append(binary.LittleEndian.AppendUint32(trailer, sum.Sum32()), mark...))
	return err
}

// counter counts the bytes that are written to it.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// Extract returns the artifact that an executable of the given size carries, or nil.
func Extract(executable io.ReaderAt, size int64) (*Artifact, error) {
	var trailer [trailerBytes]byte
	end := size - int64(trailerBytes)
	if end < 0 {
		return nil, nil
	}
	if _, err := executable.ReadAt(trailer[:], end); err != nil || string(trailer[12:]) != mark {
		return nil, err
	}
	damaged := errors.New("the program in this executable is damaged; compile it again")
	length := binary.LittleEndian.Uint64(trailer[:])
	if length > uint64(end) {
		return nil, damaged
	}
	encoded := make([]byte, length)
	if _, err := executable.ReadAt(encoded, end-int64(length)); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(encoded) != binary.LittleEndian.Uint32(trailer[8:]) {
		return nil, damaged
	}
	a, err := Decode(string(encoded))
	if err != nil {
		return nil, err
	}
	return &a, nil
}
