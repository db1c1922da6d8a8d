// Package spirv reads, evaluates and builds SPIR-V modules.
//
// [Parse] checks a module once. After that a [Module] is a set of views over
// its flat words, and code that uses it may rely on these facts:
//
//   - Every instruction is known and has the operands that the grammar asks for.
//   - Sections are in order, and every function has its end.
//   - Every id is defined exactly once.
//   - Types, constants and global variables refer only to earlier ones, at most
//     [MaxNesting] deep, except through pointer types, which may form cycles.
//
// Parsing is not validation: an operand may still be of the wrong type, and a
// function's control flow may be malformed. spirv-val checks those.
//
// A Module never changes, so goroutines may share it. The package needs neither
// a GPU nor cgo, and runs on little-endian machines.
package spirv
