// Package reflect says what a SPIR-V module's entry points need from an engine:
// descriptors, push constants, inputs and outputs, specialisation constants and
// device features.
//
// [Of] reflects a module with its specialisation constants at their defaults,
// and [With] at other values. [Merge] joins the stages of a pipeline into one
// layout and checks that they fit together. Enums have Vulkan's numeric values.
//
// Offsets, strides and matrix order are those that the module states, and sizes
// are not padded. Unlinked modules reflect too, with or without an entry point.
//
// A result is complete on return and never changes, so goroutines may share it;
// callers must not modify it. Its strings share the module's memory. The package
// needs neither a GPU nor cgo.
package reflect
