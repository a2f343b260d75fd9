package kernelcache

import (
	"cmp"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/futhgo/futhgo/host/wholefile"
)

// A Folder has a file for each record. They are spread over shelves, each with its share
// of the bound, so that making room never has to look at the whole cache.
type Folder struct {
	path       string
	shelfBytes int64
}

const (
	folderBytes = 256 << 20
	shelves     = 32
	// leastBytes is what a small file takes on most disks.
	leastBytes = 4096
	// A use is noted this seldom, so that most hits write nothing.
	touchAfter = time.Hour
)

// InFolder returns the cache below a folder, which is made when it is first needed.
func InFolder(path string) Folder {
	return Folder{filepath.Join(path, "kernels-1"), folderBytes / shelves}
}

func (f Folder) pathOf(key digest) string {
	return filepath.Join(f.path, strconv.Itoa(int(key[0])%shelves), hex.EncodeToString(key[:]))
}

// Load returns the data that was saved under a key, or nil.
func (f Folder) Load(key string) []byte {
	wanted := digestOf(key)
	path := f.pathOf(wanted)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > f.shelfBytes {
		return nil
	}
	text, _ := os.ReadFile(path)
	record := firstRecord(text)
	if record == nil || keyOf(record) != wanted {
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchAfter {
		_ = os.Chtimes(path, now, now)
	}
	return dataOf(record)
}

// Save keeps the data if it can, at the cost of what has been unused the longest.
func (f Folder) Save(key string, data []byte) {
	record := newRecord(digestOf(key), data)
	path := f.pathOf(keyOf(record))
	room := f.shelfBytes - max(int64(len(record)), leastBytes)
	if room >= 0 && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		shrink(filepath.Dir(path), room)
		_ = wholefile.Swap(path, 0o600, record) // it only costs a build
	}
}

// shrink also removes, in their turn, the partial files of processes that were killed.
func shrink(shelf string, most int64) {
	entries, _ := os.ReadDir(shelf)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return cmp.Compare(b.ModTime().UnixNano(), a.ModTime().UnixNano()) })
	for _, file := range files {
		if most -= max(file.Size(), leastBytes); most < 0 {
			_ = os.Remove(filepath.Join(shelf, file.Name()))
		}
	}
}
