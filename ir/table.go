package ir

const pageSize = 64

// Table has an entry for each local name. It takes memory only around the names in
// use, since those of a kernel are few among a function's, and most of a function's
// are of statements that earlier passes removed. The zero Table is all zeros.
type Table[T any] struct{ pages []*[pageSize]T }

// Get returns the entry of a name. It changes nothing, so many may call it at once.
func (t *Table[T]) Get(name Name) (entry T) {
	if page := uint(name) / pageSize; page < uint(len(t.pages)) && t.pages[page] != nil {
		return t.pages[page][uint(name)%pageSize]
	}
	return entry
}

// At returns the address of a name's entry, which never moves.
func (t *Table[T]) At(name Name) *T {
	page := uint(name) / pageSize
	if page >= uint(len(t.pages)) || t.pages[page] == nil {
		t.add(int(page))
	}
	return &t.pages[page][uint(name)%pageSize]
}

func (t *Table[T]) add(page int) {
	t.pages = append(t.pages, make([]*[pageSize]T, max(0, page+1-len(t.pages)))...)
	t.pages[page] = new([pageSize]T)
}

// Clear makes all entries zero, and keeps their memory.
func (t *Table[T]) Clear() {
	for _, page := range t.pages {
		if page != nil {
			clear(page[:])
		}
	}
}
