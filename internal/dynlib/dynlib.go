// Package dynlib loads shared libraries at run time, so that building needs
// neither their headers nor the libraries themselves.
package dynlib

/*
#cgo linux LDFLAGS: -ldl
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
static void *dynlib_open(const char *name, char *why, size_t size) {
	wchar_t wide[4096];
	// The program's folder and the system's, for the library and for all that it needs.
	DWORD places = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
	if (strchr(name, '\\')) places |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
	void *lib = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, 4096) ? LoadLibraryExW(wide, NULL, places) : NULL;
	if (!lib) snprintf(why, size, "%s: Windows error %lu", name, GetLastError());
	return lib;
}
static void *dynlib_symbol(void *lib, const char *name) { return (void *)GetProcAddress(lib, name); }
#else
#include <dlfcn.h>
static void *dynlib_open(const char *name, char *why, size_t size) {
	void *lib = dlopen(name, RTLD_NOW | RTLD_LOCAL);
	if (!lib) snprintf(why, size, "%s", dlerror());
	return lib;
}
static void *dynlib_symbol(void *lib, const char *name) { return dlsym(lib, name); }
#endif
*/
import "C"

import (
	"errors"
	"runtime"
	"strings"
	"unsafe"
)

// Library is a loaded library. It stays loaded until the process ends, since
// drivers and compilers keep threads and thread-local destructors.
type Library struct{ handle unsafe.Pointer }

// Open loads the first of names that the system can load. A name with no folder is
// searched for, but never in the current folder.
func Open(names ...string) (Library, error) {
	var causes []string
	for _, name := range names {
		for _, candidate := range candidates(runtime.GOOS, name) {
			var why [512]C.char
			cname := C.CString(candidate)
			handle := C.dynlib_open(cname, &why[0], C.size_t(len(why)))
			C.free(unsafe.Pointer(cname))
			if handle != nil {
				return Library{handle}, nil
			}
			causes = append(causes, C.GoString(&why[0]))
		}
	}
	return Library{}, errors.New(strings.Join(causes, "; "))
}

// Symbol returns the address of an exported name, or nil.
func (l Library) Symbol(name string) unsafe.Pointer {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	return C.dynlib_symbol(l.handle, cname)
}
