// Command shadertest shows a shader's functions under `go test`, with no GPU.
// After an edit to octahedral.glsl, run `go generate` and then `go test`.
package main

import "fmt"

//go:generate go run ../../cmd/sinter gen -o octahedral_gen.go octahedral.glsl

func main() {
	normal := [3]float32{0.6, 0, -0.8}
	packed := PackNormal(normal)
	fmt.Printf("%v packs to %#08x, which unpacks to %v\n", normal, packed, UnpackNormal(packed))
}
