// Package materialsystem puts materials on a Vulkan device, Sinter's own or an
// engine's, and keeps them up to date as their files change.
//
// A [System] loads each [Material] from a file system or from Go values. An
// [Instance] is a material with its own values. A [Pass] is one of the engine's
// ways of drawing, and binds instances:
//
//	system.BeginFrame(recorder)        // once a frame, outside a render pass
//	...
//	draw, err := forward.Bind(recorder, instance)
//
// [Options.Way] can put all instances in one table instead, so that a draw holds
// many, and merge many materials into one pipeline.
//
// # Frames
//
// Nothing that is drawn changes except in [System.BeginFrame]: new instances, new
// values, reloads and closing all take effect there, and never disturb a frame in
// flight. The package never submits to a queue or waits for the GPU.
//
// # Goroutines
//
// Everything may be called from any goroutine at any time, with one rule:
// BeginFrame must not overlap recording, which is [Pass.Bind], [Pass.Batch],
// [Pass.SortKey] and [Pass.Blends]. Any number of goroutines may record at once.
//
// Package material reads and links the files, and defines their values. This
// package needs no compiler unless it is given sources.
package materialsystem
