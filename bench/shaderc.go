//go:build peers

package main

/*
#include <shaderc/shaderc.h>
#define CALL(i, name) ((__typeof__(&name))f[i])
static void *new_compiler(void **f) { return CALL(0, shaderc_compiler_initialize)(); }
static void *new_options(void **f) {
	shaderc_compile_options_t options = CALL(1, shaderc_compile_options_initialize)();
	CALL(2, shaderc_compile_options_set_target_env)(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
	CALL(3, shaderc_compile_options_set_auto_bind_uniforms)(options, true);
	return options;
}
static void *compile(void **f, void *compiler, void *options, _GoString_ source, int kind) {
	return CALL(4, shaderc_compile_into_spv)(compiler, _GoStringPtr(source), _GoStringLen(source), kind, "whole", "main", options);
}
static size_t length(void **f, void *result) { return CALL(5, shaderc_result_get_length)(result); }
static const char *bytes(void **f, void *result) { return CALL(6, shaderc_result_get_bytes)(result); }
static const char *message(void **f, void *result) { return CALL(7, shaderc_result_get_error_message)(result); }
static void release(void **f, void *result) { CALL(8, shaderc_result_release)(result); }
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/sinter/sinter/internal/dynlib"
)

// shaderKind is a stage, as shaderc numbers them.
type shaderKind C.int

const (
	vertexShader   shaderKind = C.shaderc_vertex_shader
	fragmentShader shaderKind = C.shaderc_fragment_shader
	computeShader  shaderKind = C.shaderc_compute_shader
)

// shaderc is the library that package glsl loads, with nothing of ours around
// it. Its compiler is made once, as an engine's would be. Goroutines may share it.
type shaderc struct {
	functions         []unsafe.Pointer
	compiler, options unsafe.Pointer
}

func loadShaderc() (*shaderc, error) {
	lib, err := dynlib.Open("libshaderc.so.1", "libshaderc_shared.so.1")
	if err != nil {
		return nil, err
	}
	s := new(shaderc)
	for _, name := range []string{ // in the order that the C code above numbers them
		"compiler_initialize", "compile_options_initialize", "compile_options_set_target_env",
		"compile_options_set_auto_bind_uniforms", "compile_into_spv", "result_get_length",
		"result_get_bytes", "result_get_error_message", "result_release",
	} {
		s.functions = append(s.functions, lib.Symbol("shaderc_"+name))
	}
	s.compiler, s.options = C.new_compiler(&s.functions[0]), C.new_options(&s.functions[0])
	return s, nil
}

// compile compiles a whole shader with no #include: unoptimised, for Vulkan
// 1.1, with automatic bindings.
func (s *shaderc) compile(source string, kind shaderKind) ([]byte, error) {
	f := &s.functions[0]
	result := C.compile(f, s.compiler, s.options, source, C.int(kind))
	defer C.release(f, result)
	n := C.length(f, result)
	if n == 0 {
		return nil, errors.New("shaderc: " + C.GoString(C.message(f, result)))
	}
	return C.GoBytes(unsafe.Pointer(C.bytes(f, result)), C.int(n)), nil
}

// compiling times compile.
func (s *shaderc) compiling(source string, kind shaderKind) side {
	return call(func() error {
		_, err := s.compile(source, kind)
		return err
	})
}
