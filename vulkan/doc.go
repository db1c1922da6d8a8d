// Package vulkan makes layouts, pipelines, buffers and textures from SPIR-V
// modules, on a device of its own ([Open]) or on an engine's ([Adopt]). It knows
// nothing of materials or windows, and loads Vulkan at run time, so building it
// needs cgo but no SDK. The baseline is Vulkan 1.1 on a 64-bit system.
//
// # Handles
//
// Handles cross the API raw: uintptr for an instance, a physical device, a device
// or a command buffer, and uint64 for the rest. Sinter destroys only what it made.
//
// # Frames
//
// Making a resource never submits or waits. Its data is queued, and reaches the GPU
// in a command buffer of the next frame. Close never waits either: the object is
// destroyed when the frame that was current has completed. Each frame, a host calls
//
//	device.BeginFrame(frame, completed)
//	device.RecordUploads(commandBuffer)
//
// and submits that command buffer as usual. On an own device, [Device.Submit] and
// [Swapchain.Frame] do the same.
//
// # Errors
//
// Features, limits and formats are checked before the driver sees a request, and
// give an [*UnsupportedError] or a [*LimitError]. The driver's failures match
// [ErrOutOfMemory], [ErrPoolExhausted] or [ErrDeviceLost]. A constructor that fails
// leaves nothing behind. A [Recorder] trusts its arguments, as Vulkan does.
package vulkan
