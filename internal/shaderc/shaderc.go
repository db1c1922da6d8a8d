// Package shaderc calls libshaderc, which it loads at run time or, where that
// cannot be done, reaches through the glslc program.
package shaderc

// #include "bridge.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/cgo"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/dynlib"
	"github.com/sinter/sinter/spirv"
)

// Stage is a shaderc_shader_kind.
type Stage int

// The stages.
const (
	Vertex         Stage = 0
	Fragment       Stage = 1
	Compute        Stage = 2
	Geometry       Stage = 3
	TessControl    Stage = 4
	TessEvaluation Stage = 5
	RayGen         Stage = 14
	AnyHit         Stage = 15
	ClosestHit     Stage = 16
	Miss           Stage = 17
	Intersection   Stage = 18
	Callable       Stage = 19
	Task           Stage = 26
	Mesh           Stage = 27
)

// Library is a loaded libshaderc. Its methods may be called concurrently. It
// lasts as long as the process, and so do the tables of built-in functions
// that its first compile spends a tenth of a second on.
type Library struct {
	api      *C.bridge_api
	compiler unsafe.Pointer
	program  string          // glslc, if that stands in for the two above
	wanted   context.Context // see Until
}

// Open loads the library at path or, if that is empty, the one that
// SINTER_SHADERC names or else the system's. The path may also be glslc's.
func Open(path string) (*Library, error) {
	if path == "" {
		path = os.Getenv("SINTER_SHADERC")
	}
	if isProgram(path) {
		return openProgram(path)
	}
	if path != "" {
		return load(path)
	}
	l, err := load(systemNames()...)
	if err != nil {
		if l, programErr := openProgram(programName); programErr == nil {
			return l, nil
		}
	}
	return l, err
}

func load(names ...string) (*Library, error) {
	lib, err := dynlib.Open(names...)
	if err != nil {
		return nil, err
	}
	symbols := [...]string{
		"compiler_initialize", "compile_options_initialize", "compile_options_release",
		"compile_options_add_macro_definition", "compile_options_set_generate_debug_info",
		"compile_options_set_forced_version_profile", "compile_options_set_include_callbacks",
		"compile_options_set_suppress_warnings", "compile_options_set_target_env",
		"compile_options_set_target_spirv", "compile_options_set_auto_bind_uniforms",
		"compile_into_spv", "compile_into_preprocessed_text", "result_release", "result_get_length",
		"result_get_compilation_status", "result_get_bytes", "result_get_error_message",
	}
	var table [C.sizeof_bridge_api / unsafe.Sizeof(uintptr(0))]unsafe.Pointer
	for i, name := range symbols {
		if table[i] = lib.Symbol("shaderc_" + name); table[i] == nil {
			return nil, fmt.Errorf("%s has no shaderc_%s", strings.Join(names, " or "), name)
		}
	}
	l := &Library{api: (*C.bridge_api)(unsafe.Pointer(&table)), wanted: context.Background()}
	if l.compiler = C.bridge_start(l.api); l.compiler == nil {
		return nil, errors.New("it failed to start")
	}
	return l, nil
}

func systemNames() []string {
	names, folder := []string{"libshaderc.so.1", "libshaderc_shared.so.1", "libshaderc_shared.so"}, "lib"
	switch runtime.GOOS {
	case "windows":
		names, folder = []string{"shaderc.dll", "libshaderc_shared.dll", "shaderc_shared.dll"}, "Bin"
	case "darwin":
		names = []string{"/opt/homebrew/lib/libshaderc_shared.dylib", "/usr/local/lib/libshaderc_shared.dylib", "libshaderc_shared.dylib"}
	}
	if sdk := os.Getenv("VULKAN_SDK"); filepath.IsAbs(sdk) {
		names = append(names, filepath.Join(sdk, folder, names[len(names)-1]))
	}
	if tools := toolsFolder(); tools != "" {
		names = append(names, filepath.Join(tools, folder, names[0]))
	}
	return names
}

// toolsFolder is where `make` installs a copy, for systems whose own cannot be loaded.
// It is empty if it would depend on the current folder.
func toolsFolder() string {
	cache, _ := os.UserCacheDir() // without one, the default is not absolute
	tools := cmp.Or(os.Getenv("SINTER_TOOLS"), filepath.Join(cache, "sinter", "tools"))
	if !filepath.IsAbs(tools) {
		return ""
	}
	return tools
}

// Macro is a predefined macro.
type Macro struct{ Name, Value string }

// Includer answers an #include with the file's name and text. angled tells
// <x> from "x", and depth is 1 for a directive in the job's own text.
type Includer func(requested string, angled bool, depth int) (name, text string, err error)

// Job is one source to compile for Vulkan, unoptimised and with automatic bindings.
type Job struct {
	Name, Text string
	Stage      Stage
	Target     spirv.Version
	// GLSLVersion, unless zero, overrides the #version directive.
	GLSLVersion int
	Macros      []Macro
	// Include answers each #include if the library is in this process. If it is
	// not, Files must hold every text that an #include can name, by that name. Those
	// names and Name must then be fit for files on any system.
	Include Includer
	Files   map[string]string
	// Debug adds OpSource and OpLine.
	Debug bool
}

// Log is the error for a refused source: the compiler's messages, one a line.
type Log string

func (l Log) Error() string { return string(l) }

// Preprocess returns the text with macros expanded, includes inserted between
// #line directives, and comments gone. It always works as for a vertex shader.
func (l *Library) Preprocess(job Job) (string, error) {
	var text string
	err := l.run(job, true, func(output []byte) {
		text = strings.ReplaceAll(string(output), "\r\n", "\n") // as glslc ends lines on Windows
	})
	return text, err
}

// Compile returns the job's module under a name.
func (l *Library) Compile(job Job, name string) (*spirv.Module, error) {
	var m *spirv.Module
	var parseErr error
	err := l.run(job, false, func(output []byte) { m, parseErr = spirv.Parse(name, output) })
	return m, cmp.Or(err, parseErr)
}

// run passes the output to use, which must not keep it.
func (l *Library) run(job Job, preprocess bool, use func(output []byte)) error {
	if !l.InProcess() {
		return l.runProgram(job, preprocess, use)
	}
	if err := l.wanted.Err(); err != nil {
		return err
	}
	defer l.countIfAbandoned()()
	settings := C.bridge_job{
		stage:          C.int(job.Stage),
		glsl_version:   C.int(job.GLSLVersion),
		spirv_version:  C.uint32_t(job.Target),
		vulkan_version: C.uint32_t(1<<22 | vulkanMinor(job.Target)<<12),
		debug:          C.bool(job.Debug),
		preprocess:     C.bool(preprocess),
	}
	if job.Include != nil {
		handle := cgo.NewHandle(job.Include)
		defer handle.Delete()
		settings.includer = C.uintptr_t(handle)
	}
	var macros strings.Builder
	for _, m := range job.Macros {
		macros.WriteString(m.Name + "\x00" + m.Value + "\x00")
	}
	result := C.bridge_run(l.api, l.compiler, settings,
		terminated(job.Name), terminated(job.Text), C.size_t(len(job.Text)), terminated(macros.String()))
	if result.handle == nil {
		return errors.New("libshaderc ran out of memory")
	}
	defer C.bridge_free(l.api, result.handle)
	if result.status != 0 {
		return Log(C.GoString(result.log))
	}
	use(unsafe.Slice((*byte)(unsafe.Pointer(result.bytes)), result.length))
	return nil
}

func terminated(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }

// vulkanMinor returns the oldest Vulkan 1.x, from 1.1, that can take a version.
func vulkanMinor(v spirv.Version) uint32 {
	switch v {
	case spirv.Version1_6:
		return 3
	case spirv.Version1_5:
		return 2
	}
	return 1
}

//export sinterShadercInclude
func sinterShadercInclude(includer C.uintptr_t, requested *C.char, angled C.int, depth C.size_t, out *C.bridge_include) {
	name, text, err := cgo.Handle(includer).Value().(Includer)(C.GoString(requested), angled != 0, int(depth))
	if err != nil {
		name, text = "", err.Error() // how shaderc wants a failure
	}
	out.name, out.name_length = C.CString(name), C.size_t(len(name))
	out.content, out.content_length = C.CString(text), C.size_t(len(text))
}
