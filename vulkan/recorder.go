package vulkan

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// Recorder records into a VkCommandBuffer. It skips binds that change nothing,
// allocates nothing, and holds nothing back, so a host may put its own commands
// in between; after the host binds anything itself, call [Recorder.Reset].
//
// A Recorder is for one goroutine at a time. Give each its own, with its own
// command buffer; they may share pipelines, sets and buffers.
type Recorder struct {
	dev *Device
	vk  *vk.Commands
	bound

	// Arguments go to C from here, where they are on the heap already.
	scratch struct {
		handle, offset uint64
		offsets        []uint32
		push           []byte
		viewport       vk.Viewport
		scissor        vk.Rect2D
	}
}

// bound is what a recorder knows of its command buffer.
type bound struct {
	cmd      uintptr
	pipeline *Pipeline
	layout   *pipelineLayout
	point    uint32
	states
	// givenIndices has a bit for each entry of given that is filled.
	givenIndices uint
	// refusal is why a bind was left out. Draws are left out after it.
	refusal  error
	sets     [trackedSets]boundSet
	given    [trackedSets]givenSet
	vertices [MaxVertexBuffers]boundBuffer
	indices  boundBuffer

	pass *RenderTarget
	// These serve the frames of an own device.
	uploadBeforePasses, presented bool
	err                           error
}

type boundBuffer struct {
	handle, offset uint64
	kind           IndexType
}

// NewRecorder returns a recorder for a command buffer that is recording. It owns
// nothing, and can be kept and [Recorder.Reset] each frame.
func (d *Device) NewRecorder(cmd uintptr) *Recorder {
	return &Recorder{dev: d, vk: d.vk, bound: bound{cmd: cmd}}
}

// Reset points r at a command buffer, which may be the same one, and forgets what is bound.
func (r *Recorder) Reset(cmd uintptr) {
	before := r.bound
	r.bound = bound{cmd: cmd}
	if cmd == before.cmd {
		r.pass, r.uploadBeforePasses, r.presented, r.err = before.pass, before.uploadBeforePasses, before.presented, before.err
	}
}

// Handle returns the VkCommandBuffer.
func (r *Recorder) Handle() uintptr { return r.cmd }

// Device returns the device that r records for.
func (r *Recorder) Device() *Device { return r.dev }

// BindPipeline binds p. Sets and push constants then go by its layout.
func (r *Recorder) BindPipeline(p *Pipeline) {
	if p != r.pipeline { // small enough to be inlined
		r.switchPipeline(p)
	}
}

func (r *Recorder) switchPipeline(p *Pipeline) {
	if p.point != r.point {
		r.sets = [trackedSets]boundSet{}
	}
	r.pipeline, r.layout, r.point = p, p.shared, p.point
	r.vk.CmdBindPipeline(r.cmd, p.point, p.handle)
	if p.point == vk.PIPELINE_BIND_POINT_GRAPHICS {
		r.carryState(p)
	}
	if r.givenIndices != 0 {
		r.carrySets()
	}
}

// Err returns why a bind was refused since the last [Recorder.Reset], or nil.
// From then on the recorder draws and dispatches nothing, since a GPU would read
// garbage. [Device.Submit] and [Swapchain.Frame] return the error too; on an
// adopted device it is also logged.
func (r *Recorder) Err() error { return r.refusal }

func (r *Recorder) refuse(err error) {
	if r.refusal != nil {
		return
	}
	r.refusal = err
	r.err = cmp.Or(r.err, err)
	if r.dev.own == nil {
		r.dev.log.Error("nothing more is drawn with this recorder", "error", err)
	}
}

// Push sets push constants from offset on, for whichever stages of the bound
// pipeline's layout have them. Bytes that no stage has are left out. The offset
// and the length are multiples of 4.
func (r *Recorder) Push(offset int, data []byte) {
	s := &r.scratch
	s.push = append(s.push[:0], data...)
	start, end := uint32(offset), uint32(offset+len(data))
	for _, part := range r.layout.pushParts {
		if from, to := max(start, part.Offset), min(end, part.Offset+part.Size); from < to {
			r.vk.CmdPushConstants(r.cmd, r.layout.handle, uint32(part.Stages), from, to-from, unsafe.Pointer(&s.push[from-start]))
		}
	}
}

// Push is [Recorder.Push] at offset 0 for a struct laid out as the shader's block is.
func Push[T any](r *Recorder, value *T) { r.Push(0, Bytes(unsafe.Slice(value, 1))) }

// BindVertexBuffer binds a VkBuffer as one of the [VertexLayout]'s buffers.
func (r *Recorder) BindVertexBuffer(index int, buffer, offset uint64) {
	if now := (boundBuffer{handle: buffer, offset: offset}); r.vertices[index] != now {
		r.vertices[index], r.scratch.handle, r.scratch.offset = now, buffer, offset
		r.vk.CmdBindVertexBuffers(r.cmd, uint32(index), 1, &r.scratch.handle, &r.scratch.offset)
	}
}

// IndexType is a VkIndexType.
type IndexType uint32

// The sizes of an index.
const (
	Index16 IndexType = vk.INDEX_TYPE_UINT16
	Index32 IndexType = vk.INDEX_TYPE_UINT32
)

// BindIndexBuffer binds a VkBuffer of indices.
func (r *Recorder) BindIndexBuffer(buffer, offset uint64, kind IndexType) {
	if now := (boundBuffer{buffer, offset, kind}); r.indices != now {
		r.indices = now
		r.vk.CmdBindIndexBuffer(r.cmd, buffer, offset, uint32(kind))
	}
}

// SetViewport draws into a rectangle of the target, with y downwards as in
// Vulkan, and sets the scissor to match. Every pipeline takes both from the
// command buffer.
func (r *Recorder) SetViewport(x, y, width, height int) {
	r.scratch.viewport = vk.Viewport{X: float32(x), Y: float32(y), Width: float32(width), Height: float32(height), MaxDepth: 1}
	r.vk.CmdSetViewport(r.cmd, 0, 1, &r.scratch.viewport)
	r.SetScissor(x, y, width, height)
}

// SetScissor keeps drawing inside a rectangle.
func (r *Recorder) SetScissor(x, y, width, height int) {
	r.scratch.scissor = vk.Rect2D{
		Offset: vk.Offset2D{X: int32(max(x, 0)), Y: int32(max(y, 0))},
		Extent: vk.Extent2D{Width: uint32(max(width+min(x, 0), 0)), Height: uint32(max(height+min(y, 0), 0))},
	}
	r.vk.CmdSetScissor(r.cmd, 0, 1, &r.scratch.scissor)
}

// Draw is vkCmdDraw.
func (r *Recorder) Draw(vertices, instances, firstVertex, firstInstance int) {
	if r.refusal == nil {
		r.vk.CmdDraw(r.cmd, uint32(vertices), uint32(instances), uint32(firstVertex), uint32(firstInstance))
	}
}

// DrawIndexed is vkCmdDrawIndexed.
func (r *Recorder) DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance int) {
	if r.refusal == nil {
		r.vk.CmdDrawIndexed(r.cmd, uint32(indices), uint32(instances), uint32(firstIndex), int32(vertexOffset), uint32(firstInstance))
	}
}

// DrawMeshTasks is vkCmdDrawMeshTasksEXT.
func (r *Recorder) DrawMeshTasks(x, y, z int) {
	if r.refusal == nil {
		r.vk.CmdDrawMeshTasksEXT(r.cmd, uint32(x), uint32(y), uint32(z))
	}
}

// Dispatch is vkCmdDispatch.
func (r *Recorder) Dispatch(x, y, z int) {
	if r.refusal == nil {
		r.vk.CmdDispatch(r.cmd, uint32(x), uint32(y), uint32(z))
	}
}

// TraceRays runs the bound ray-tracing pipeline with its own shader binding table.
func (r *Recorder) TraceRays(width, height, depth int) {
	t := r.pipeline.regions
	if r.refusal == nil {
		r.vk.CmdTraceRaysKHR(r.cmd, &t[0], &t[1], &t[2], &t[3], uint32(width), uint32(height), uint32(depth))
	}
}

// Barrier makes all later commands wait for, and see the writes of, all earlier
// ones. Call it outside a pass, as between a dispatch and a draw that reads its
// result. Passes, uploads and copies bring their own.
func (r *Recorder) Barrier() { r.dev.barrier(r.cmd, anyAccess(), anyAccess()) }

// splitPushRanges cuts ranges where they overlap, because one vkCmdPushConstants
// must name exactly the stages that have each of its bytes.
func splitPushRanges(ranges []PushRange) (parts []PushRange) {
	var cuts []uint32
	for _, r := range ranges {
		cuts = append(cuts, r.Offset, r.Offset+r.Size)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := 1; i < len(cuts); i++ {
		part := PushRange{Offset: cuts[i-1], Size: cuts[i] - cuts[i-1]}
		for _, r := range ranges {
			if r.Offset <= part.Offset && part.Offset < r.Offset+r.Size {
				part.Stages |= r.Stages
			}
		}
		if part.Stages != 0 {
			parts = append(parts, part)
		}
	}
	return parts
}
