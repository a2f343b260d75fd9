package kernelcache

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/futhgo/futhgo/host/wholefile"
)

// A File is a title and then records, of which the last for a key counts. Processes add
// to it by appending, which the operating system does in one piece. It is not for
// concurrent use within a process.
type File struct {
	path    string
	records map[digest][]byte
	// room is how many bytes may still be added.
	room int64
}

const (
	fileTitle = "futhgo kernel cache 1\n"
	fileBytes = 64 << 20
)

// InFile returns the cache in a file. One that is missing or of another format is
// replaced, unless it is a source or an input. One that is damaged or mostly full is cut
// down to its newest sound records.
func InFile(path string) *File { return openFile(path, fileBytes) }

func openFile(path string, most int64) *File {
	f := &File{path: path, records: map[digest][]byte{}}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return f
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f
	}
	rest, titled := bytes.CutPrefix(text, []byte(fileTitle))
	var records [][]byte
	for record := firstRecord(rest); titled && record != nil; record = firstRecord(rest) {
		records, rest = append(records, record), rest[len(record):]
		f.records[keyOf(record)] = record
	}
	if size := int64(len(text)); titled && len(rest) == 0 && size <= most*3/4 {
		f.room = most - size
		return f
	}
	size, oldest := int64(len(fileTitle)), len(records)
	for oldest > 0 && size+int64(len(records[oldest-1])) <= most/2 {
		oldest--
		size += int64(len(records[oldest]))
	}
	if wholefile.Swap(path, 0o600, append([]byte(fileTitle), slices.Concat(records[oldest:]...)...)) == nil {
		f.room = most - size
	}
	return f
}

// Load returns the data that was saved under a key, or nil.
func (f *File) Load(key string) []byte {
	if record := f.records[digestOf(key)]; record != nil {
		return dataOf(record)
	}
	return nil
}

// Save keeps the data if it can.
func (f *File) Save(key string, data []byte) {
	record := newRecord(digestOf(key), data)
	if int64(len(record)) > f.room {
		return
	}
	f.records[keyOf(record)], f.room = record, f.room-int64(len(record))
	_ = wholefile.Append(f.path, record) // the next reader drops a part of a record
}
