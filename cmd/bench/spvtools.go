//go:build peers

package main

/*
#include <stddef.h>
#include <stdint.h>
static size_t call_link(void *f, void *words, size_t *sizes, size_t count) {
	return ((size_t (*)(const uint32_t *, const size_t *, size_t))f)(words, sizes, count);
}
static size_t call_optimize(void *f, void *words, size_t size, void *passes) {
	return ((size_t (*)(const uint32_t *, size_t, const char *))f)(words, size, passes);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/dynlib"
)

// spvtools is the newest SPIRV-Tools, in this process.
type spvtools struct{ link, optimize unsafe.Pointer }

func loadSpvtools() (spvtools, error) {
	lib, err := dynlib.Open("bin/spvtools.so")
	if err != nil {
		return spvtools{}, fmt.Errorf("%w; start the benchmarks with cmd/bench/run", err)
	}
	return spvtools{lib.Symbol("peer_link"), lib.Symbol("peer_optimize")}, nil
}

// linking times spvtools::Link.
func (s spvtools) linking(modules [][]byte) side {
	words := slices.Concat(modules...)
	var sizes []C.size_t
	for _, m := range modules {
		sizes = append(sizes, C.size_t(len(m)/4))
	}
	return call(func() error {
		if C.call_link(s.link, unsafe.Pointer(&words[0]), &sizes[0], C.size_t(len(sizes))) == 0 {
			return errors.New("spvtools::Link failed")
		}
		return nil
	})
}

// optimizing times spvtools::Optimizer with the passes that spirv-opt's flags name.
func (s spvtools) optimizing(module []byte, flags []string) side {
	passes := []byte(strings.Join(flags, "\x00") + "\x00\x00")
	return call(func() error {
		if C.call_optimize(s.optimize, unsafe.Pointer(&module[0]), C.size_t(len(module)/4), unsafe.Pointer(&passes[0])) == 0 {
			return errors.New("spvtools::Optimizer failed")
		}
		return nil
	})
}
