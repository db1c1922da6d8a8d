//go:build peers

package main

/*
#cgo pkg-config: spirv-cross-c-shared
#include <spirv_cross_c.h>

// The whole of one module's work is one call from Go, and the context is reused.
static int cross_reflect(spvc_context context, const void *words, size_t count) {
	spvc_parsed_ir ir;
	spvc_compiler compiler;
	spvc_set active;
	spvc_resources resources;
	int ok = spvc_context_parse_spirv(context, words, count, &ir) == SPVC_SUCCESS &&
		spvc_context_create_compiler(context, SPVC_BACKEND_NONE, ir, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) == SPVC_SUCCESS &&
		spvc_compiler_get_active_interface_variables(compiler, &active) == SPVC_SUCCESS &&
		spvc_compiler_create_shader_resources_for_active_variables(compiler, &resources, active) == SPVC_SUCCESS;
	spvc_context_release_allocations(context);
	return ok;
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

// spirvCross is SPIRV-Cross's C API, in this process.
type spirvCross struct{ context C.spvc_context }

func newSpirvCross() (*spirvCross, error) {
	var context C.spvc_context
	if C.spvc_context_create(&context) != C.SPVC_SUCCESS {
		return nil, errors.New("SPIRV-Cross made no context")
	}
	return &spirvCross{context}, nil
}

func (s *spirvCross) close() { C.spvc_context_destroy(s.context) }

// reflect parses a module and lists its active resources.
func (s *spirvCross) reflect(module []byte) error {
	if C.cross_reflect(s.context, unsafe.Pointer(&module[0]), C.size_t(len(module)/4)) == 0 {
		return errors.New("SPIRV-Cross refused a module")
	}
	return nil
}
