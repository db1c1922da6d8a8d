package vulkan

import (
	"cmp"
	"unsafe"
)

const drawIndirectCount = "drawIndirectCount"

// DrawIndirectCommand is a VkDrawIndirectCommand. A FirstInstance other than 0
// needs the feature drawIndirectFirstInstance.
type DrawIndirectCommand struct {
	VertexCount, InstanceCount, FirstVertex, FirstInstance uint32
}

// DrawIndexedIndirectCommand is a VkDrawIndexedIndirectCommand. A FirstInstance
// other than 0 needs the feature drawIndirectFirstInstance.
type DrawIndexedIndirectCommand struct {
	IndexCount, InstanceCount, FirstIndex uint32
	VertexOffset                          int32
	FirstInstance                         uint32
}

const (
	drawCommandSize        = int(unsafe.Sizeof(DrawIndirectCommand{}))
	drawIndexedCommandSize = int(unsafe.Sizeof(DrawIndexedIndirectCommand{}))
)

// DrawIndirect draws the [DrawIndirectCommand] values in a VkBuffer with [IndirectUsage].
// A stride of 0 says that they are packed. It records as many commands as the device
// needs: one for each draw without the feature multiDrawIndirect. gl_DrawID starts
// again in each.
func (r *Recorder) DrawIndirect(buffer, offset uint64, draws, stride int) {
	stride = cmp.Or(stride, drawCommandSize)
	for draws > 0 && r.refusal == nil {
		n := min(draws, r.dev.maxIndirectDraws)
		r.vk.CmdDrawIndirect(r.cmd, buffer, offset, uint32(n), uint32(stride))
		offset += uint64(n * stride)
		draws -= n
	}
}

// DrawIndexedIndirect is [Recorder.DrawIndirect] for [DrawIndexedIndirectCommand] values.
func (r *Recorder) DrawIndexedIndirect(buffer, offset uint64, draws, stride int) {
	stride = cmp.Or(stride, drawIndexedCommandSize)
	for draws > 0 && r.refusal == nil {
		n := min(draws, r.dev.maxIndirectDraws)
		r.vk.CmdDrawIndexedIndirect(r.cmd, buffer, offset, uint32(n), uint32(stride))
		offset += uint64(n * stride)
		draws -= n
	}
}

// DrawIndexedIndirectCount is [Recorder.DrawIndexedIndirect] with the number of draws,
// up to maxDraws, read from a uint32 in countBuffer. Without the feature
// drawIndirectCount it is refused, and [Recorder.Err] says so.
func (r *Recorder) DrawIndexedIndirectCount(buffer, offset, countBuffer, countOffset uint64, maxDraws, stride int) {
	if err := r.dev.need("DrawIndexedIndirectCount", drawIndirectCount); err != nil {
		r.refuse(err)
	}
	if maxDraws > 0 && r.refusal == nil {
		stride = cmp.Or(stride, drawIndexedCommandSize)
		r.vk.CmdDrawIndexedIndirectCount(r.cmd, buffer, offset, countBuffer, countOffset, uint32(maxDraws), uint32(stride))
	}
}
