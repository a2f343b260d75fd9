package artifact

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"math"
	"os"
)

// CopyLoadable copies as much of an executable as it needs to run. That is all of it, except that
// a 64-bit ELF file loses the symbols and debugging information after its last segment, which are
// over a quarter of futhgo. Stack traces do not use them.
func CopyLoadable(to io.Writer, executable io.Reader) error {
	const block = 64 << 10 // from a multiple of this, a file system copies in large pieces, or shares them
	start := bytes.NewBuffer(make([]byte, 0, block+bytes.MinRead))
	if _, err := start.ReadFrom(io.LimitReader(executable, block)); err != nil {
		return err
	}
	end := dropSections(start.Bytes())
	if file, ok := to.(*os.File); ok && end < math.MaxInt64 {
		preallocate(file, end)
	}
	if _, err := start.WriteTo(to); err != nil {
		return err
	}
	_, err := io.Copy(to, io.LimitReader(executable, end-block))
	return err
}

// dropSections removes the table of sections from the headers at the start of an ELF file, and
// returns where its segments end. Any other file is left as it is, and is needed to its end.
func dropSections(start []byte) (end int64) {
	var header elf.Header64
	_, err := binary.Decode(start, binary.NativeEndian, &header)
	if err != nil || string(start[:len(elf.ELFMAG)]) != elf.ELFMAG || elf.Class(start[elf.EI_CLASS]) != elf.ELFCLASS64 {
		return math.MaxInt64
	}
	segments := make([]elf.Prog64, header.Phnum)
	if _, err := binary.Decode(start[min(header.Phoff, uint64(len(start))):], binary.NativeEndian, segments); err != nil {
		return math.MaxInt64
	}
	for _, segment := range segments {
		end = max(end, int64(segment.Off+segment.Filesz))
	}
	header.Shoff, header.Shnum, header.Shstrndx = 0, 0, 0
	_, _ = binary.Encode(start, binary.NativeEndian, header) // it fits where it came from
	return end
}
