package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan/state"
)

// GraphicsDesc describes a graphics pipeline. Viewport and scissor are dynamic.
type GraphicsDesc struct {
	Name string
	// Shaders holds a vertex or a mesh stage and any others, in any order. A depth
	// pass needs no fragment stage.
	Shaders []Shader
	// Layout, if nil, is made from the shaders.
	Layout *PipelineLayout
	State  RenderState
	Vertex VertexLayout
	Target Target
	// Dynamic leaves culling, winding, the depth test and depth bias to
	// [Recorder.SetState]. It is ignored unless [Device.HasDynamicState].
	Dynamic bool
}

// NewGraphicsPipeline returns a pipeline that the caller closes.
func (d *Device) NewGraphicsPipeline(desc GraphicsDesc) (*Pipeline, error) {
	p, err := d.newGraphicsPipeline(&graphics{GraphicsDesc: desc, dev: d})
	return p, named("graphics pipeline", desc.Name, err)
}

// graphics is a description with its stages reflected.
type graphics struct {
	GraphicsDesc
	dev    *Device
	stages []stage
	kinds  reflect.Stage
	// settable is the part of State that can be dynamic, in Vulkan's terms.
	settable DynamicState
}

const (
	tessellationStages = reflect.StageTessellationControl | reflect.StageTessellationEvaluation
	meshStages         = reflect.StageTask | reflect.StageMesh
	graphicsStages     = reflect.StageVertex | tessellationStages | reflect.StageGeometry | meshStages | reflect.StageFragment
)

func (d *Device) newGraphicsPipeline(g *graphics) (p *Pipeline, err error) {
	if g.stages, err = d.prepare(g.Shaders, graphicsStages); err != nil {
		return nil, err
	}
	if err := g.checkJoins(); err != nil {
		return nil, err
	}
	if err := cmp.Or(g.checkState(), d.checkTarget(&g.Target)); err != nil {
		return nil, err
	}
	g.Dynamic = g.Dynamic && d.hasDynamicState
	g.settable = settableOf(&g.State, &g.Target)
	return d.newPipeline(g.Name, vk.PIPELINE_BIND_POINT_GRAPHICS, g.Layout, g.stages, func(b *builder) error {
		info, err := g.fixedState(&b.arena)
		if err != nil {
			return err
		}
		info.Layout = b.layout.Handle()
		if g.Dynamic {
			b.firstState = g.settable
		}
		infos, err := b.stageInfos(g.stages)
		if err != nil {
			return err
		}
		info.StageCount, info.PStages = count(infos), vk.Array(&b.arena, infos)
		b.handle, err = createPipeline(b, d.vk.CreateGraphicsPipelines, info)
		return err
	})
}

func (g *graphics) stage(kind reflect.Stage) *stage {
	if i := slices.IndexFunc(g.stages, func(s stage) bool { return s.entry.Stage == kind }); i >= 0 {
		return &g.stages[i]
	}
	return nil
}

func (g *graphics) checkJoins() error {
	for _, s := range g.stages {
		g.kinds |= s.entry.Stage
	}
	if g.kinds&(reflect.StageVertex|reflect.StageMesh) == 0 {
		return errors.New("it needs a vertex or a mesh shader")
	}
	if tessellation := g.kinds & tessellationStages; tessellation != 0 && tessellation != tessellationStages {
		return errors.New("tessellation needs both a control and an evaluation shader")
	}
	merged, err := reflect.Merge(entryPoints(g.stages)...)
	if err != nil {
		return err
	}
	return g.dev.checkNeeds("", g.kinds, merged.Needs)
}

func (g *graphics) checkState() error {
	d, s := g.dev, &g.State
	switch {
	case !s.Valid():
		return errors.New("its render state holds an unknown setting")
	case s.Stencil.Enable && !g.Target.Depth.HasStencil():
		return fmt.Errorf("it tests stencil, but the target's depth format, %v, has none", g.Target.Depth)
	}
	patches := vk.Bool(g.kinds&tessellationStages != 0) * cmp.Or(s.PatchPoints, 3)
	return cmp.Or(
		d.needIf(g.Target.RenderPass == 0, "a Target with no RenderPass", "dynamicRendering"),
		d.needIf(s.Polygon != state.Fill, "its polygon mode", "fillModeNonSolid"),
		d.needIf(s.Polygon == state.Corners && d.partial(), "its polygon mode", "pointPolygons"),
		d.needIf(s.Topology >= state.LinesWithAdjacency, "its topology", "geometryShader"),
		d.needIf(s.DepthClamp, "DepthClamp", "depthClamp"),
		d.checkSettable(s),
		checkLimit("PatchPoints", "maxTessellationPatchSize", patches, d.limits.MaxTessellationPatchSize),
	)
}

// fixedState returns all of the pipeline but its stages and layout.
func (g *graphics) fixedState(a *vk.Arena) (info vk.GraphicsPipelineCreateInfo, err error) {
	s, t := &g.State, &g.Target
	dynamic := []uint32{vk.DYNAMIC_STATE_VIEWPORT, vk.DYNAMIC_STATE_SCISSOR}
	if g.Dynamic {
		dynamic = append(dynamic, vk.DYNAMIC_STATE_CULL_MODE, vk.DYNAMIC_STATE_FRONT_FACE, vk.DYNAMIC_STATE_DEPTH_BIAS,
			vk.DYNAMIC_STATE_DEPTH_TEST_ENABLE, vk.DYNAMIC_STATE_DEPTH_WRITE_ENABLE, vk.DYNAMIC_STATE_DEPTH_COMPARE_OP)
	}
	info = vk.GraphicsPipelineCreateInfo{
		RenderPass: t.RenderPass, Subpass: t.Subpass,
		PViewportState:      vk.Put(a, vk.PipelineViewportStateCreateInfo{ViewportCount: 1, ScissorCount: 1}),
		PRasterizationState: vk.Put(a, g.rasterisation()),
		PDepthStencilState:  vk.Put(a, g.depthStencil()),
		PMultisampleState: vk.Put(a, vk.PipelineMultisampleStateCreateInfo{
			RasterizationSamples: uint32(cmp.Or(t.Samples, 1)), AlphaToCoverageEnable: vk.Bool(s.AlphaToCoverage && g.written()&1 != 0),
		}),
		PDynamicState: vk.Put(a, vk.PipelineDynamicStateCreateInfo{DynamicStateCount: count(dynamic), PDynamicStates: vk.Array(a, dynamic)}),
	}
	if t.RenderPass == 0 {
		info.PNext = vk.Next(a, vk.PipelineRenderingCreateInfo{
			ColorAttachmentCount: count(t.colors()), PColorAttachmentFormats: (*uint32)(vk.Array(a, t.colors())),
			DepthAttachmentFormat:   vk.Bool(t.Depth.HasDepth()) * uint32(t.Depth),
			StencilAttachmentFormat: vk.Bool(t.Depth.HasStencil()) * uint32(t.Depth),
		})
	}
	if info.PColorBlendState, err = g.blending(a); err != nil || g.kinds&meshStages != 0 {
		return info, err
	}
	topology := [...]uint32{
		state.Triangles: vk.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, state.TriangleStrip: vk.PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
		state.Lines: vk.PRIMITIVE_TOPOLOGY_LINE_LIST, state.LineStrip: vk.PRIMITIVE_TOPOLOGY_LINE_STRIP, state.Points: vk.PRIMITIVE_TOPOLOGY_POINT_LIST,
		state.LinesWithAdjacency: vk.PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, state.TrianglesWithAdjacency: vk.PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
	}[s.Topology]
	if g.kinds&tessellationStages != 0 {
		topology = vk.PRIMITIVE_TOPOLOGY_PATCH_LIST
		info.PTessellationState = vk.Put(a, vk.PipelineTessellationStateCreateInfo{PatchControlPoints: cmp.Or(s.PatchPoints, 3)})
	}
	info.PInputAssemblyState = vk.Put(a, vk.PipelineInputAssemblyStateCreateInfo{Topology: topology})
	info.PVertexInputState, err = g.vertexInput(a)
	return info, err
}

func (g *graphics) rasterisation() vk.PipelineRasterizationStateCreateInfo {
	s := &g.State
	bias := g.settable.bias()
	return vk.PipelineRasterizationStateCreateInfo{
		DepthClampEnable: vk.Bool(s.DepthClamp), PolygonMode: uint32(s.Polygon), LineWidth: 1,
		CullMode: g.settable.field(cullField), FrontFace: g.settable.field(frontFaceField),
		// Switching bias on and off needs a further extension, and a bias of zero does nothing.
		DepthBiasEnable:         vk.Bool(g.Dynamic || bias != state.DepthBias{}),
		DepthBiasConstantFactor: bias.Constant, DepthBiasSlopeFactor: bias.Slope, DepthBiasClamp: bias.Clamp,
	}
}

func (g *graphics) depthStencil() vk.PipelineDepthStencilStateCreateInfo {
	s := &g.State
	face := func(f state.StencilFace) vk.StencilOpState {
		return vk.StencilOpState{
			FailOp: uint32(f.Fail), PassOp: uint32(f.Pass), DepthFailOp: uint32(f.DepthFail), CompareOp: compareOp(f.Compare, state.Always),
			CompareMask: uint32(f.ReadMask), WriteMask: uint32(f.WriteMask), Reference: uint32(f.Reference),
		}
	}
	return vk.PipelineDepthStencilStateCreateInfo{
		DepthTestEnable: g.settable.field(depthTestField), DepthWriteEnable: g.settable.field(depthWriteField), DepthCompareOp: g.settable.field(depthCompareField),
		StencilTestEnable: vk.Bool(s.Stencil.Enable), Front: face(s.Stencil.Front), Back: face(s.Stencil.Back), MaxDepthBounds: 1,
	}
}

// outputs returns the fragment stage's colour outputs.
func (g *graphics) outputs() []reflect.Variable {
	if fragment := g.stage(reflect.StageFragment); fragment != nil {
		return fragment.entry.Outputs
	}
	return nil
}

// written returns a bit for each colour attachment that has an output.
func (g *graphics) written() (locations uint32) {
	for _, out := range g.outputs() {
		locations |= (1<<out.Locations - 1) << out.Location
	}
	return locations
}

func (g *graphics) blending(a *vk.Arena) (*vk.PipelineColorBlendStateCreateInfo, error) {
	d, colors, written := g.dev, g.Target.colors(), g.written()
	for _, out := range g.outputs() {
		for i := out.Location; i < min(out.Location+out.Locations, count(colors)); i++ {
			if class := classOf(out.Format); out.Format != 0 && colors[i] != 0 && classOf(colors[i]) != class {
				return nil, fmt.Errorf("%s: output %q holds %s values, but colour attachment %d has format %v",
					g.stage(reflect.StageFragment).Module.Name(), out.Label(), class, i, colors[i])
			}
		}
	}
	attachments := make([]vk.PipelineColorBlendAttachmentState, len(colors))
	for i, format := range colors {
		b := g.State.Blend[i]
		if written>>i&1 == 0 && (written == 0 || d.Has("independentBlend")) {
			continue // an attachment with no output would receive undefined values
		}
		if b.Enable {
			if err := d.needFormat(format, vk.FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT, "blending"); err != nil {
				return nil, err
			}
		}
		attachments[i] = vk.PipelineColorBlendAttachmentState{
			BlendEnable: vk.Bool(b.Enable), ColorWriteMask: uint32(state.AllChannels &^ b.Keep),
			SrcColorBlendFactor: uint32(b.SrcColor), DstColorBlendFactor: uint32(b.DstColor), ColorBlendOp: uint32(b.ColorOp),
			SrcAlphaBlendFactor: uint32(b.SrcAlpha), DstAlphaBlendFactor: uint32(b.DstAlpha), AlphaBlendOp: uint32(b.AlphaOp),
		}
		if err := d.needIf(attachments[i] != attachments[0], "blending that differs between attachments", "independentBlend"); err != nil {
			return nil, err
		}
	}
	return vk.Put(a, vk.PipelineColorBlendStateCreateInfo{AttachmentCount: count(attachments), PAttachments: vk.Array(a, attachments)}), nil
}

// vertexInput describes the attributes that the vertex stage declares, and their buffers.
func (g *graphics) vertexInput(a *vk.Arena) (*vk.PipelineVertexInputStateCreateInfo, error) {
	vertex := g.stage(reflect.StageVertex)
	var attributes []vk.VertexInputAttributeDescription
	var buffers []vk.VertexInputBindingDescription
	inputs, err := vertex.entry.Attributes()
	if err != nil {
		return nil, err
	}
	var seen [MaxVertexBuffers]bool
	for _, in := range inputs {
		if err := g.checkAttribute(in); err != nil {
			return nil, fmt.Errorf("%s: input %q at location %d: %w", vertex.Module.Name(), in.Name, in.Location, err)
		}
		at := g.Vertex.Attributes[in.Location]
		attributes = append(attributes, vk.VertexInputAttributeDescription{Location: in.Location, Binding: at.Buffer, Format: uint32(at.Format), Offset: at.Offset})
		if buffer := g.Vertex.Buffers[at.Buffer]; !seen[at.Buffer] {
			buffers = append(buffers, vk.VertexInputBindingDescription{Binding: at.Buffer, Stride: buffer.Stride, InputRate: vk.Bool(buffer.PerInstance)})
			seen[at.Buffer] = true
		}
	}
	return vk.Put(a, vk.PipelineVertexInputStateCreateInfo{
		VertexBindingDescriptionCount: count(buffers), PVertexBindingDescriptions: vk.Array(a, buffers),
		VertexAttributeDescriptionCount: count(attributes), PVertexAttributeDescriptions: vk.Array(a, attributes),
	}), nil
}

func (g *graphics) checkAttribute(in reflect.Attribute) error {
	d, l := g.dev, g.dev.limits
	if err := checkLimit("it", "maxVertexInputAttributes", uint64(in.Location)+1, min(l.MaxVertexInputAttributes, MaxVertexAttributes)); err != nil {
		return err
	}
	at := g.Vertex.Attributes[in.Location]
	switch {
	case at.Format == 0:
		return errors.New("the vertex layout has no attribute there")
	case classOf(at.Format) != classOf(in.Format):
		return fmt.Errorf("it takes %s values, but the attribute has format %v", classOf(in.Format), at.Format)
	case d.formatFeatures(at.Format).BufferFeatures&vk.FORMAT_FEATURE_VERTEX_BUFFER_BIT == 0:
		return &UnsupportedError{"it", fmt.Sprintf("format %v for vertices", at.Format)}
	case at.Buffer >= MaxVertexBuffers:
		return fmt.Errorf("its attribute is in buffer %d of %d", at.Buffer, MaxVertexBuffers)
	}
	stride := g.Vertex.Buffers[at.Buffer].Stride
	if step := d.portability.MinVertexInputBindingStrideAlignment; step != 0 && (stride == 0 || stride%step != 0) {
		return fmt.Errorf("its stride, %d, is not a multiple of the device's minVertexInputBindingStrideAlignment, %d", stride, step)
	}
	return cmp.Or(
		checkLimit("its offset", "maxVertexInputAttributeOffset", at.Offset, l.MaxVertexInputAttributeOffset),
		checkLimit("its stride", "maxVertexInputBindingStride", stride, l.MaxVertexInputBindingStride),
		d.needIf(d.partial() && at.Offset+uint32(at.Format.Block().Bytes) > stride, "an attribute beyond its stride", "vertexAttributeAccessBeyondStride"),
	)
}
