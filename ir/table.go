package ir

import "sync/atomic"

const (
	pageSize = 32
	// bookSize counts pages.
	bookSize     = 64
	namesPerBook = pageSize * bookSize
)

// Table has an entry for each local name. It takes memory only around the names in
// use, since those of a kernel are few among a function's, and most of a function's
// are of statements that earlier passes removed.
type Table[T any] struct {
	// Initial is what each entry starts as.
	Initial T
	books   []atomic.Pointer[book[T]]
}

type book[T any] [bookSize]atomic.Pointer[[pageSize]T]

// Get returns the entry of a name. It changes nothing, so many may call it at once.
func (t *Table[T]) Get(name Name) T {
	if page := t.page(name); page != nil {
		return page[uint(name)%pageSize]
	}
	return t.Initial
}

// At returns the address of a name's entry, which never moves.
func (t *Table[T]) At(name Name) *T {
	page := t.page(name)
	if page == nil {
		page = t.add(name)
	}
	return &page[uint(name)%pageSize]
}

// Share lets many call At at once, on names up to last.
func (t *Table[T]) Share(last Name) {
	t.books = append(t.books, make([]atomic.Pointer[book[T]], max(0, int(last)/namesPerBook+1-len(t.books)))...)
}

func (t *Table[T]) page(name Name) *[pageSize]T {
	if at := uint(name) / namesPerBook; at < uint(len(t.books)) {
		if pages := t.books[at].Load(); pages != nil {
			return pages[uint(name)/pageSize%bookSize].Load()
		}
	}
	return nil
}

func (t *Table[T]) add(name Name) *[pageSize]T {
	if int(name)/namesPerBook >= len(t.books) {
		t.Share(name)
	}
	pages := &t.books[name/namesPerBook]
	if pages.Load() == nil {
		pages.CompareAndSwap(nil, new(book[T]))
	}
	slot, page := &pages.Load()[name/pageSize%bookSize], new([pageSize]T)
	t.reset(page)
	slot.CompareAndSwap(nil, page)
	return slot.Load()
}

func (t *Table[T]) reset(page *[pageSize]T) {
	for i := range page {
		page[i] = t.Initial
	}
}

// Clear resets all entries, and keeps their memory.
func (t *Table[T]) Clear() {
	for first := Name(0); int(first) < len(t.books)*namesPerBook; first += pageSize {
		if page := t.page(first); page != nil {
			t.reset(page)
		}
	}
}
