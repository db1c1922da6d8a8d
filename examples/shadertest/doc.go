// Package shadertest shows a shader's functions under `go test`, with no GPU.
// After an edit to octahedral.glsl, run `go generate` and then `go test`.
package shadertest

//go:generate go run ../../cmd/sinter gen -o octahedral_gen.go octahedral.glsl
