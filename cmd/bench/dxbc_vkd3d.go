//go:build peers

package main

/*
#cgo pkg-config: libvkd3d-shader
#include <stddef.h>
#include <vkd3d_shader.h>

// The whole of one shader's work is one call from Go.
static int vkd3d_translate(const void *file, size_t size) {
	struct vkd3d_shader_compile_info info = {
		.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
		.source = {file, size},
		.source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
		.target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
		.log_level = VKD3D_SHADER_LOG_NONE,
	};
	struct vkd3d_shader_code module;
	if (vkd3d_shader_compile(&info, &module, NULL) < 0) return 0;
	vkd3d_shader_free_shader_code(&module);
	return 1;
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

// vkd3dTranslate has vkd3d-shader turn DXBC into SPIR-V.
func vkd3dTranslate(file []byte) error {
	if C.vkd3d_translate(unsafe.Pointer(&file[0]), C.size_t(len(file))) == 0 {
		return errors.New("vkd3d-shader refused a shader")
	}
	return nil
}
