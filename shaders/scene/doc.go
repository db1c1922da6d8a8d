// Package scene is the Go side of what sinter/lit and sinter/unlit ask of an
// engine. Each struct has exactly the bytes that the shaders read.
//
//	set 0, binding 0   uniform buffer   [Frame]
//	set 0, binding 1   sampler2DShadow  the depth pass, drawn with [Frame.FromLight]
//	set 0, binding 2   samplerCube      [Environment.Levels]
//	push constants     64 bytes         [Object]
//	vertex inputs      locations 0-3    [Vertex]
//
// Only the forward pass of sinter/lit reads bindings 1 and 2. The world's y axis
// points up. Matrices are column-major, and clip space is Vulkan's.
//
// The types are plain data, so goroutines may share what none of them changes.
// The package needs neither a GPU nor cgo.
package scene
