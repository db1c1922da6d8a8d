package vulkan

import (
	"cmp"
	"fmt"

	"github.com/sinter/sinter/internal/vk"
)

// passKey is all that tells one of our render passes from another.
type passKey struct {
	Target
	keepDepth, resumable, present bool
	// resumes says that the pass starts from what the last one left.
	resumes bool
}

// renderPass returns the device's render pass for key, with attachments in the
// order of [RenderTarget].
func (d *Device) renderPass(key passKey) (uint64, error) {
	d.sharedMu.Lock()
	defer d.sharedMu.Unlock()
	if pass, ok := d.passes[key]; ok {
		return pass, nil
	}
	var attachments []vk.AttachmentDescription
	var references []vk.AttachmentReference
	for i, s := range (&RenderTarget{target: key.Target, keepDepth: key.keepDepth}).shapes() {
		if i == 0 && key.present {
			s.layout = vk.IMAGE_LAYOUT_PRESENT_SRC_KHR
		}
		load := uint32(vk.ATTACHMENT_LOAD_OP_CLEAR)
		initial := uint32(vk.IMAGE_LAYOUT_UNDEFINED)
		switch {
		case int(s.samples) != key.Samples:
			load = vk.ATTACHMENT_LOAD_OP_DONT_CARE // the resolve overwrites it
		case key.resumes:
			load = vk.ATTACHMENT_LOAD_OP_LOAD
			initial = s.layout
		}
		store := s.storeOp(key.resumable)
		attachments = append(attachments, vk.AttachmentDescription{
			Format: uint32(s.format), Samples: s.samples, InitialLayout: initial, FinalLayout: s.layout,
			LoadOp: load, StoreOp: store, StencilLoadOp: load, StencilStoreOp: store,
		})
		references = append(references, vk.AttachmentReference{Attachment: uint32(i), Layout: attachmentLayout(s.format)})
	}
	var a vk.Arena
	defer a.Free()
	colors := count(key.colors())
	subpass := vk.SubpassDescription{ColorAttachmentCount: colors, PColorAttachments: vk.Array(&a, references[:colors])}
	if key.Samples > 1 {
		subpass.PResolveAttachments, subpass.PColorAttachments = subpass.PColorAttachments, vk.Array(&a, references[colors:2*colors])
	}
	if key.Depth != 0 {
		subpass.PDepthStencilAttachment = vk.Put(&a, references[len(references)-1])
	}
	// Any earlier command may have used the attachments, and any later one may read them.
	outside, inside := anyAccess(), access{vk.PIPELINE_STAGE_ALL_GRAPHICS_BIT, anyAccess().kinds}
	dependencies := []vk.SubpassDependency{
		{SrcSubpass: vk.SUBPASS_EXTERNAL, SrcStageMask: outside.stages, SrcAccessMask: outside.kinds, DstStageMask: inside.stages, DstAccessMask: inside.kinds},
		{DstSubpass: vk.SUBPASS_EXTERNAL, SrcStageMask: inside.stages, SrcAccessMask: inside.kinds, DstStageMask: outside.stages, DstAccessMask: outside.kinds},
	}
	pass, err := create(d.vk.CreateRenderPass, vk.Put(&a, vk.RenderPassCreateInfo{
		AttachmentCount: count(attachments), PAttachments: vk.Array(&a, attachments), SubpassCount: 1, PSubpasses: vk.Put(&a, subpass),
		DependencyCount: count(dependencies), PDependencies: vk.Array(&a, dependencies),
	}))
	if err == nil {
		d.passes[key] = pass
	}
	return pass, err
}

// storeOp stores an attachment only if something can read it afterwards.
func (s *imageShape) storeOp(resumable bool) uint32 {
	if !resumable && s.layout == attachmentLayout(s.format) {
		return vk.ATTACHMENT_STORE_OP_DONT_CARE
	}
	return vk.ATTACHMENT_STORE_OP_STORE
}

// BeginPass starts drawing into t and sets the viewport to all of it. It clears
// the colours to background, which is linear, depth to far and stencil to zero.
//
// In a frame of an own device it first records any uploads queued since the frame began.
func (r *Recorder) BeginPass(t *RenderTarget, background [4]float32) {
	r.beginPass(t, background, false)
}

// ResumePass is [Recorder.BeginPass] without the clearing: drawing goes on with
// the colours, depth and stencil that t's last pass left. A target that was not
// made Resumable is cleared, and [Recorder.Err] says so.
func (r *Recorder) ResumePass(t *RenderTarget) {
	if !t.resumable {
		r.refuse(fmt.Errorf("resume a pass: render target %q keeps nothing to resume from; make it Resumable", t.name))
	}
	r.beginPass(t, [4]float32{}, t.resumable && t.hasBegun.Load())
}

func (r *Recorder) beginPass(t *RenderTarget, background [4]float32, resumes bool) {
	t.hasBegun.Store(true)
	if r.uploadBeforePasses {
		r.err = cmp.Or(r.err, r.dev.RecordUploads(r.cmd))
	}
	r.pass, r.presented = t, r.presented || t.attachments[0].borrowed
	var a vk.Arena
	defer a.Free()
	area := vk.Rect2D{Extent: vk.Extent2D{Width: t.width, Height: t.height}}
	if t.pass == 0 {
		r.beginRendering(&a, area, background, resumes)
	} else {
		var clears [2*MaxColorAttachments + 1]vk.ClearValue
		for i, texture := range t.attachments {
			clears[i] = t.clearValue(texture.format, background)
		}
		pass := t.pass
		if resumes {
			pass = t.resumedPass
		}
		r.vk.CmdBeginRenderPass(r.cmd, vk.Put(&a, vk.RenderPassBeginInfo{
			RenderPass: pass, Framebuffer: t.framebuffer, RenderArea: area,
			ClearValueCount: count(t.attachments), PClearValues: vk.Array(&a, clears[:len(t.attachments)]),
		}), vk.SUBPASS_CONTENTS_INLINE)
	}
	r.SetViewport(0, 0, int(t.width), int(t.height))
}

func (r *Recorder) beginRendering(a *vk.Arena, area vk.Rect2D, background [4]float32, resumes bool) {
	t := r.pass
	var all [2*MaxColorAttachments + 1]vk.RenderingAttachmentInfo
	for i, texture := range t.attachments {
		layout := attachmentLayout(texture.format)
		load := uint32(vk.ATTACHMENT_LOAD_OP_CLEAR)
		initial := uint32(vk.IMAGE_LAYOUT_UNDEFINED)
		if resumes {
			load = vk.ATTACHMENT_LOAD_OP_LOAD
			initial = texture.layout
		}
		texture.transition(r.cmd, 0, 1, initial, layout)
		all[i] = vk.RenderingAttachmentInfo{
			ImageView: cmp.Or(texture.attachment, texture.view), ImageLayout: layout,
			LoadOp: load, StoreOp: texture.storeOp(t.resumable), ClearValue: t.clearValue(texture.format, background),
		}
	}
	n := len(t.target.colors())
	colors := all[:n]
	if t.target.Samples > 1 {
		colors = all[n : 2*n]
		for i := range colors {
			colors[i].ResolveMode, colors[i].ResolveImageView, colors[i].ResolveImageLayout = vk.RESOLVE_MODE_AVERAGE_BIT, all[i].ImageView, all[i].ImageLayout
			if classOf(t.target.Colors[i]) != "float" {
				colors[i].ResolveMode = vk.RESOLVE_MODE_SAMPLE_ZERO_BIT
			}
		}
	}
	info := vk.Put(a, vk.RenderingInfo{RenderArea: area, LayerCount: 1, ColorAttachmentCount: count(colors), PColorAttachments: vk.Array(a, colors)})
	if t.target.Depth.HasDepth() {
		info.PDepthAttachment = vk.Put(a, all[len(t.attachments)-1])
	}
	if t.target.Depth.HasStencil() {
		info.PStencilAttachment = vk.Put(a, all[len(t.attachments)-1])
	}
	r.vk.CmdBeginRendering(r.cmd, info)
}

// EndPass ends the pass that [Recorder.BeginPass] or [Recorder.ResumePass] began. Later commands may read its textures.
func (r *Recorder) EndPass() {
	t := r.pass
	r.pass = nil
	if t.pass != 0 {
		r.vk.CmdEndRenderPass(r.cmd)
		return
	}
	r.vk.CmdEndRendering(r.cmd)
	for _, texture := range t.attachments {
		if layout := attachmentLayout(texture.format); layout != texture.layout {
			texture.transition(r.cmd, 0, 1, layout, texture.layout)
		}
	}
}
