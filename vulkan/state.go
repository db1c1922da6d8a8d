package vulkan

import (
	"cmp"

	"github.com/sinter/sinter/vulkan/state"
)

// The sizes of the arrays that keep descriptions comparable.
const (
	MaxColorAttachments = state.MaxColorAttachments
	MaxVertexBuffers    = 16
	MaxVertexAttributes = 32
)

// Target is what a graphics pipeline draws into. It is comparable. A
// [RenderTarget] and a [Swapchain] give their own; a host fills one in.
type Target struct {
	// RenderPass and Subpass are the host's. With no render pass, the pipeline is
	// for dynamic rendering.
	RenderPass uint64
	Subpass    uint32
	// Colors holds the formats of the subpass's colour attachments, from index 0.
	Colors [MaxColorAttachments]Format
	// Depth is the format of the depth and stencil attachment, if there is one.
	Depth Format
	// Samples is the sample count. The default is 1.
	Samples int
	// ReversedDepth says that 1 is near and 0 is far. Pipelines then mirror their
	// depth comparison and bias, so one [RenderState] serves both conventions.
	ReversedDepth bool
}

// colors returns Colors up to the last one that is set.
func (t *Target) colors() []Format {
	n := len(t.Colors)
	for n > 0 && t.Colors[n-1] == 0 {
		n--
	}
	return t.Colors[:n]
}

// VertexLayout says where a mesh keeps its attributes. It is comparable.
// Attributes that the vertex shader does not declare are ignored.
type VertexLayout struct {
	Buffers    [MaxVertexBuffers]VertexBuffer
	Attributes [MaxVertexAttributes]VertexAttribute // by location
}

// VertexBuffer describes one bound vertex buffer.
type VertexBuffer struct {
	Stride      uint32
	PerInstance bool
}

// VertexAttribute is one attribute, or none if Format is zero.
type VertexAttribute struct {
	Format         Format
	Buffer, Offset uint32
	// Semantic says what it holds, such as "COLOR_0". A material's optional input
	// that has a @semantic reads only an attribute with the same.
	Semantic string
}

// RenderState is a pipeline's fixed-function state. Its constants are in package state.
type RenderState = state.RenderState

// compareOp returns the VkCompareOp of c, or of fallback if c is not set.
func compareOp(c, fallback state.Compare) uint32 { return uint32(cmp.Or(c, fallback) - 1) }

// mirrored returns c for a depth range that runs the other way.
func mirrored(c state.Compare) state.Compare {
	switch c {
	case state.Less, state.LessOrEqual:
		return c + state.Greater - state.Less
	case state.Greater, state.GreaterOrEqual:
		return c - state.Greater + state.Less
	}
	return c
}
