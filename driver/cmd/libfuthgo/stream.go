package main

// #include <stdio.h>
import "C"

import (
	"io"
	"sync/atomic"
	"unsafe"
)

// A stream writes to a FILE, which may be changed at any time.
type stream struct{ file atomic.Pointer[C.FILE] }

func streamOf(file *C.FILE) *stream {
	s := new(stream)
	s.file.Store(file)
	return s
}

func (s *stream) Write(data []byte) (int, error) {
	file := s.file.Load()
	written := int(C.fwrite(unsafe.Pointer(unsafe.SliceData(data)), 1, C.size_t(len(data)), file))
	if C.fflush(file) != 0 || written < len(data) {
		return written, io.ErrShortWrite
	}
	return written, nil
}
