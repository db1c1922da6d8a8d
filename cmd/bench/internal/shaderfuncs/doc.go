// Package shaderfuncs is the built-in noise and water as `sinter gen` writes them,
// for the benchmarks.
package shaderfuncs

//go:generate go run ../../../../cmd/sinter gen -o shaders_gen.go sinter/noise.glsl sinter/water.glsl
