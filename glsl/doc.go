// Package glsl compiles ordinary GLSL into modules that shaderlink can link.
//
// A function with a body is exported, and a prototype that is called but has no
// body is imported. A file with a main function keeps its entry point; any
// other is a library. What SPIR-V cannot say, such as "// @range 0 1"
// annotations and which resources named no binding, travels inside the module.
// Even a module without imports must be linked before Vulkan takes it.
//
// Equal sources and options give identical words under one libshaderc, and the
// words hold no absolute path.
//
// The package needs cgo. It loads libshaderc at run time, so building needs no
// headers, and a program that ships compiled modules need not import it.
package glsl
