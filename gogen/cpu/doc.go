// Package cpu supports the Go code that `sinter gen` writes.
//
// Programs use it to give shaders their textures: see [FromImages], [Pixels],
// [Texture] and the [Image] interface. The rest is called by generated code:
// GLSL's built-in functions, and the scheduling of workgroups and quads.
//
// No function here panics on a value that a shader can compute. Where SPIR-V
// leaves a result undefined, it returns some value of the right type.
//
// Functions may be called concurrently unless their doc says otherwise. The
// package imports only the standard library and needs no cgo.
package cpu
