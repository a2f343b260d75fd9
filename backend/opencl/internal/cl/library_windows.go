package cl

import "syscall"

func openLibrary() (uintptr, error) {
	library, err := syscall.LoadLibrary("OpenCL.dll")
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return syscall.GetProcAddress(syscall.Handle(library), name)
}

func keepSignalHandlers() (restore func()) { return func() {} }
