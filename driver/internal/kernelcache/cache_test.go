package kernelcache

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/futhgo/futhgo/backend"
)

const testBytes = shelves * 4 * leastBytes

// forBoth gives a test a way to open one cache anew, as another process would.
func forBoth(t *testing.T, test func(t *testing.T, folder string, open func() backend.Cache)) {
	t.Run("folder", func(t *testing.T) {
		folder := t.TempDir()
		test(t, folder, func() backend.Cache { return Folder{filepath.Join(folder, "cache"), testBytes / shelves} })
	})
	t.Run("file", func(t *testing.T) {
		folder := t.TempDir()
		test(t, folder, func() backend.Cache { return openFile(filepath.Join(folder, "cache"), testBytes) })
	})
}

func filesIn(t *testing.T, folder string) (paths []string, total int64) {
	err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			paths, total = append(paths, path), total+info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths, total
}

func TestDamageIsAMissAndHeals(t *testing.T) {
	forBoth(t, func(t *testing.T, folder string, open func() backend.Cache) {
		open().Save("key", []byte("data"))
		paths, _ := filesIn(t, folder)
		sound, _ := os.ReadFile(paths[0])
		for i := range sound {
			changed := bytes.Clone(sound)
			changed[i] ^= 0x40
			for _, damaged := range [][]byte{changed, sound[:i]} {
				if err := os.WriteFile(paths[0], damaged, 0o600); err != nil {
					t.Fatal(err)
				}
				cache := open()
				if got := cache.Load("key"); got != nil {
					t.Fatalf("damage at byte %d yields %q", i, got)
				}
				if cache.Save("key", []byte("data")); string(open().Load("key")) != "data" || open().Load("other") != nil {
					t.Fatalf("damage at byte %d lasts", i)
				}
			}
		}
	})
}

func TestSizeIsBounded(t *testing.T) {
	forBoth(t, func(t *testing.T, folder string, open func() backend.Cache) {
		data := make([]byte, 6000)
		for i := range 300 {
			if open().Save(strconv.Itoa(i), data); open().Load(strconv.Itoa(i)) == nil {
				t.Fatalf("no room was made for record %d", i)
			}
		}
		open().Save("huge", make([]byte, testBytes))
		if _, total := filesIn(t, folder); total > testBytes || total < testBytes/4 {
			t.Errorf("the cache takes %d bytes, and is meant for %d", total, testBytes)
		}
	})
}

func TestWhatIsUsedStays(t *testing.T) {
	cache, data := Folder{t.TempDir(), 2 * leastBytes}, []byte("data")
	var keys []string
	for i := 0; len(keys) < 3; i++ {
		if key := strconv.Itoa(i); digestOf(key)[0]%shelves == 0 {
			keys = append(keys, key)
		}
	}
	for age, key := range []string{keys[1], keys[0]} {
		cache.Save(key, data)
		then := time.Now().AddDate(0, 0, -1-age)
		if err := os.Chtimes(cache.pathOf(digestOf(key)), then, then); err != nil {
			t.Fatal(err)
		}
	}
	cache.Load(keys[0])
	if cache.Save(keys[2], data); cache.Load(keys[0]) == nil || cache.Load(keys[1]) != nil {
		t.Error("the record that was used is not the one that stayed")
	}
}

func TestWritersAtOnceNeverMixTheirData(t *testing.T) {
	forBoth(t, func(t *testing.T, _ string, open func() backend.Cache) {
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				data := bytes.Repeat([]byte{byte(writer)}, 1000*(writer+1))
				for range 50 {
					open().Save("key", data)
					if got := open().Load("key"); got != nil && bytes.Count(got, got[:1]) != 1000*int(got[0]+1) {
						t.Errorf("got %d bytes that start with %d", len(got), got[0])
					}
				}
			})
		}
		writers.Wait()
	})
}

// A path below a file cannot be written, even by the superuser.
func TestAnUnwritablePlaceKeepsNothing(t *testing.T) {
	folder := t.TempDir()
	blocker := filepath.Join(folder, "file")
	if err := os.WriteFile(blocker, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, cache := range []backend.Cache{InFolder(blocker), InFile(filepath.Join(blocker, "cache")), InFile(folder)} {
		if cache.Save("key", []byte("data")); cache.Load("key") != nil {
			t.Errorf("%T has kept something", cache)
		}
	}
	if paths, total := filesIn(t, folder); len(paths) != 1 || total != 0 {
		t.Errorf("left %v", paths)
	}
}
