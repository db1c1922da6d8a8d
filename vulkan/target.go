package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/sinter/sinter/internal/vk"
)

// RenderTargetDesc describes something to draw into.
type RenderTargetDesc struct {
	Name          string
	Width, Height int
	// Colors holds the format of each colour attachment. A shadow map has none.
	Colors []Format
	// Depth is the depth format, or zero for no depth. See [Device.DepthFormat].
	Depth Format
	// Samples above 1 anti-alias; colours are resolved at the end of each pass.
	Samples int
	// KeepDepth lets depth be sampled or read after a pass. It is implied when
	// there are no colours. Depth is not resolved: with several samples it can
	// only be sampled, as a sampler2DMS.
	KeepDepth bool
	// Resumable keeps every sample of every attachment after a pass, for
	// [Recorder.ResumePass]. That costs bandwidth on a tiled GPU.
	Resumable     bool
	ReversedDepth bool
	// DynamicRendering draws without a VkRenderPass.
	DynamicRendering bool
}

// RenderTarget is a set of attachments. Between passes its textures can be
// sampled and read; before the first, colours are zero and depth is far.
//
// Its methods may be called concurrently.
type RenderTarget struct {
	object
	target        Target
	width, height uint32
	// attachments holds the colours, then their multisampled twins if any, then depth if any.
	attachments          []*Texture
	owned                []*Texture
	keepDepth, resumable bool
	// hasBegun says that a pass has given the attachments their layouts.
	hasBegun                       atomic.Bool
	pass, resumedPass, framebuffer uint64
}

// NewRenderTarget returns a render target that the caller closes.
func (d *Device) NewRenderTarget(desc RenderTargetDesc) (*RenderTarget, error) {
	t, err := d.newRenderTarget(desc, nil)
	return t, named("render target", desc.Name, err)
}

// newRenderTarget makes those attachments that are not among the first few given.
func (d *Device) newRenderTarget(desc RenderTargetDesc, given []*Texture) (*RenderTarget, error) {
	desc.Samples = cmp.Or(desc.Samples, 1)
	desc.KeepDepth = desc.KeepDepth || len(desc.Colors) == 0
	if err := d.checkRenderTarget(desc); err != nil {
		return nil, err
	}
	t := &RenderTarget{
		target: Target{Depth: desc.Depth, Samples: desc.Samples, ReversedDepth: desc.ReversedDepth},
		width:  uint32(desc.Width), height: uint32(desc.Height), attachments: given,
		keepDepth: desc.KeepDepth, resumable: desc.Resumable,
	}
	copy(t.target.Colors[:], desc.Colors)
	err := t.createAttachments(d, desc.Name)
	d.track(&t.object, t, desc.Name)
	if err == nil && !desc.DynamicRendering {
		err = t.createFramebuffer()
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	for _, texture := range t.owned {
		if texture.usage&vk.IMAGE_USAGE_SAMPLED_BIT != 0 {
			d.uploads.add(uploadJob{owner: &texture.object, record: func(cmd uintptr) { texture.clear(cmd, t.farDepth()) }})
		}
	}
	return t, nil
}

func (d *Device) checkRenderTarget(desc RenderTargetDesc) error {
	switch {
	case desc.Width < 1 || desc.Height < 1:
		return fmt.Errorf("its size is %d by %d", desc.Width, desc.Height)
	case desc.KeepDepth && desc.Depth == 0:
		return errors.New("it keeps depth or has no colours, so it needs a depth format")
	}
	target := Target{Depth: desc.Depth, Samples: desc.Samples}
	copy(target.Colors[:], desc.Colors)
	errs := []error{
		checkLimit("its width", "maxFramebufferWidth", desc.Width, d.limits.MaxFramebufferWidth),
		checkLimit("its height", "maxFramebufferHeight", desc.Height, d.limits.MaxFramebufferHeight),
		checkLimit("its colour attachments", "maxColorAttachments", len(desc.Colors), MaxColorAttachments),
		d.needIf(desc.DynamicRendering, "dynamic rendering", "dynamicRendering"),
		d.checkTarget(&target),
	}
	for _, format := range desc.Colors {
		errs = append(errs, d.needFormat(format, vk.FORMAT_FEATURE_COLOR_ATTACHMENT_BIT, "a colour attachment"))
	}
	return cmp.Or(errs...)
}

// checkTarget checks what both pipelines and render targets ask of the device.
func (d *Device) checkTarget(t *Target) error {
	allowed := uint32(0x7f)
	if len(t.colors()) > 0 {
		allowed &= d.limits.FramebufferColorSampleCounts
	}
	if t.Depth != 0 {
		allowed &= d.limits.FramebufferDepthSampleCounts
		if err := d.needFormat(t.Depth, vk.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, "depth"); err != nil {
			return err
		}
	}
	if n := cmp.Or(t.Samples, 1); n&(n-1) != 0 || n&int(allowed) == 0 {
		return &UnsupportedError{"it", fmt.Sprintf("a sample count of %d", n)}
	}
	return checkLimit("its colour attachments", "maxColorAttachments", len(t.colors()), d.limits.MaxColorAttachments)
}

// shapes returns the shape of each attachment.
func (t *RenderTarget) shapes() (shapes []imageShape) {
	add := func(format Format, samples int, kept bool) {
		s := imageShape{
			format: format, width: t.width, height: t.height, depth: 1, layers: 1, levels: 1, samples: uint32(samples),
			usage: vk.IMAGE_USAGE_COLOR_ATTACHMENT_BIT, layout: attachmentLayout(format),
		}
		if format == t.target.Depth {
			s.usage = vk.IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
		}
		if kept {
			s.usage, s.layout = s.usage|readableUsage, vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
		}
		shapes = append(shapes, s)
	}
	for _, format := range t.target.colors() {
		add(format, 1, true)
	}
	if t.target.Samples > 1 {
		for _, format := range t.target.colors() {
			add(format, t.target.Samples, false)
		}
	}
	if t.target.Depth != 0 {
		add(t.target.Depth, t.target.Samples, t.keepDepth)
	}
	return shapes
}

func attachmentLayout(f Format) uint32 {
	if aspectsOf(f) == vk.IMAGE_ASPECT_COLOR_BIT {
		return vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
	}
	return vk.IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
}

func (t *RenderTarget) createAttachments(d *Device, name string) error {
	for _, shape := range t.shapes()[len(t.attachments):] {
		texture, err := d.newImage(fmt.Sprintf("%s attachment %d", name, len(t.attachments)), shape)
		if err != nil {
			return err
		}
		t.attachments, t.owned = append(t.attachments, texture), append(t.owned, texture)
	}
	return nil
}

func (t *RenderTarget) createFramebuffer() (err error) {
	d := t.dev
	// Pipelines name the plainest compatible pass, so that equal formats give equal Targets.
	key := passKey{Target: t.target}
	key.ReversedDepth = false
	if t.target.RenderPass, err = d.renderPass(key); err != nil {
		return err
	}
	key.keepDepth = t.keepDepth
	key.resumable = t.resumable
	key.present = t.attachments[0].borrowed
	if t.pass, err = d.renderPass(key); err != nil {
		return err
	}
	if t.resumable {
		key.resumes = true
		t.resumedPass, err = d.renderPass(key)
		if err != nil {
			return err
		}
	}
	var views []uint64
	for _, texture := range t.attachments {
		views = append(views, cmp.Or(texture.attachment, texture.view))
	}
	var a vk.Arena
	defer a.Free()
	t.framebuffer, err = create(d.vk.CreateFramebuffer, vk.Put(&a, vk.FramebufferCreateInfo{
		RenderPass: t.pass, AttachmentCount: count(views), PAttachments: vk.Array(&a, views), Width: t.width, Height: t.height, Layers: 1,
	}))
	if err == nil {
		d.label(vk.OBJECT_TYPE_FRAMEBUFFER, t.framebuffer, t.name)
	}
	return err
}

func (t *RenderTarget) destroy() { t.dev.vk.DestroyFramebuffer(t.framebuffer) }

func (t *RenderTarget) closeParts() {
	for _, texture := range t.owned {
		texture.Close()
	}
}

// Target returns the description that pipelines for t need. Render targets of
// one device that differ only in size give equal ones.
func (t *RenderTarget) Target() Target { return t.target }

// Size returns the size in pixels.
func (t *RenderTarget) Size() (width, height int) { return int(t.width), int(t.height) }

// Color returns a colour attachment, resolved. It belongs to the target. A
// swapchain's image cannot be sampled or read, and gives nil.
func (t *RenderTarget) Color(index int) *Texture {
	if index < 0 || index >= len(t.target.colors()) || t.attachments[index].borrowed {
		return nil
	}
	return t.attachments[index]
}

// Depth returns the depth attachment, or nil unless it is kept. It belongs to the target.
func (t *RenderTarget) Depth() *Texture {
	if !t.keepDepth {
		return nil
	}
	return t.attachments[len(t.attachments)-1]
}

// Resumable reports whether [Recorder.ResumePass] takes t.
func (t *RenderTarget) Resumable() bool { return t.resumable }

func (t *RenderTarget) farDepth() float32 { return float32(vk.Bool(!t.target.ReversedDepth)) }

// clearValue returns what an attachment of a format holds at the start of a pass.
func (t *RenderTarget) clearValue(format Format, color [4]float32) (value vk.ClearValue) {
	if format == t.target.Depth {
		return vk.ClearValue{math.Float32bits(t.farDepth())}
	}
	for i, c := range color {
		if value[i] = math.Float32bits(c); classOf(format) != "float" {
			value[i] = uint32(int64(c))
		}
	}
	return value
}
