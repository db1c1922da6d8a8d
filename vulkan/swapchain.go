package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan/state"
)

// SwapchainDesc describes how a window is drawn. Its colour format is 8-bit
// sRGB, so shaders write linear values.
type SwapchainDesc struct {
	// Depth, Samples, ReversedDepth and Resumable are as in [RenderTargetDesc].
	Depth         Format
	Samples       int
	ReversedDepth bool
	Resumable     bool
	// NoVSync presents frames as they finish, where the window system can.
	NoVSync bool
}

// Swapchain presents to the surface of an own device, with two frames in
// flight. One goroutine at a time may use it.
type Swapchain struct {
	object
	desc    SwapchainDesc
	format  vk.SurfaceFormatKHR
	mode    uint32
	target  Target
	handle  uint64
	images  []swapchainImage
	waits   [framesInFlight]uint64 // signalled when a frame's image is acquired
	size    [2]int                 // of the window when the images were made
	stale   bool
	acquire uint32 // receives an image's index
}

type swapchainImage struct {
	texture *Texture
	target  *RenderTarget
	// drawn belongs to the image, not to the frame: only acquiring the image again
	// proves that its last presentation has finished waiting.
	drawn uint64
}

// NewSwapchain returns a swapchain, which the caller closes, for the surface of
// [Config.CreateSurface].
func (d *Device) NewSwapchain(desc SwapchainDesc) (*Swapchain, error) {
	switch {
	case d.own == nil:
		return nil, named("swapchain", "", ErrAdopted)
	case d.own.surface == 0:
		return nil, errors.New("swapchain: the device has no surface; set Config.CreateSurface")
	}
	s := &Swapchain{desc: desc, stale: true}
	if err := s.configure(d); err != nil {
		return nil, named("swapchain", "", err)
	}
	d.track(&s.object, s, "swapchain")
	return s, nil
}

// configure settles what stays the same through resizes, so that pipelines do too.
func (s *Swapchain) configure(d *Device) error {
	formats, err := vk.List(func(n *uint32, p *vk.SurfaceFormatKHR) error {
		return d.vk.GetPhysicalDeviceSurfaceFormatsKHR(d.physical, d.own.surface, n, p)
	})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(formats, func(f vk.SurfaceFormatKHR) bool {
		return Format(f.Format).Numeric() == state.SRGB && f.ColorSpace == vk.COLOR_SPACE_SRGB_NONLINEAR_KHR
	})
	if i < 0 {
		return &UnsupportedError{"the window", "an sRGB surface format"}
	}
	s.format, s.mode = formats[i], vk.PRESENT_MODE_FIFO_KHR
	modes, err := vk.List(func(n, p *uint32) error {
		return d.vk.GetPhysicalDeviceSurfacePresentModesKHR(d.physical, d.own.surface, n, p)
	})
	if err != nil {
		return err
	}
	for _, mode := range []uint32{vk.PRESENT_MODE_IMMEDIATE_KHR, vk.PRESENT_MODE_MAILBOX_KHR} {
		if s.desc.NoVSync && slices.Contains(modes, mode) {
			s.mode = mode
		}
	}
	s.target = Target{Colors: [MaxColorAttachments]Format{Format(s.format.Format)}, Depth: s.desc.Depth, Samples: cmp.Or(s.desc.Samples, 1)}
	if err := d.checkTarget(&s.target); err != nil {
		return err
	}
	s.target.RenderPass, err = d.renderPass(passKey{Target: s.target})
	s.target.ReversedDepth = s.desc.ReversedDepth
	return err
}

// Target returns the description that pipelines for the window need. It never changes.
func (s *Swapchain) Target() Target { return s.target }

// Frame draws and presents one frame of a window whose framebuffer now has the
// given size. record draws into the target with [Recorder.BeginPass], after any
// passes of its own; it must not submit or read back. If it fails, nothing is shown.
//
// Frame reports false, without calling record, while the window has no area.
func (s *Swapchain) Frame(width, height int, record func(*Recorder, *RenderTarget) error) (drawn bool, err error) {
	if s.closed.Load() {
		return false, named("swapchain", "", ErrClosed)
	}
	if width < 1 || height < 1 {
		return false, nil
	}
	d, q := s.dev, &s.dev.own.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	slot, err := q.prepare(d)
	if err != nil {
		return false, err
	}
	if ok, err := s.acquireImage([2]int{width, height}); !ok {
		return false, named("swapchain", "", err)
	}
	image, wait := s.images[s.acquire], s.waits[q.next]
	err = q.run(d, slot, wait, image.drawn, func(r *Recorder) error {
		err := record(r, image.target)
		if err == nil && !r.presented && r.pass == nil {
			r.BeginPass(image.target, [4]float32{3: 1}) // only a pass makes the image presentable
			r.EndPass()
		}
		return err
	})
	if err != nil {
		// The image goes back with the old swapchain, once its semaphore has been consumed.
		s.stale = true
		return false, errors.Join(err, q.submit(d, 0, wait, 0, 0))
	}
	var a vk.Arena
	defer a.Free()
	err = q.present(d, vk.Put(&a, vk.PresentInfoKHR{
		WaitSemaphoreCount: 1, PWaitSemaphores: vk.Put(&a, image.drawn),
		SwapchainCount: 1, PSwapchains: vk.Put(&a, s.handle), PImageIndices: vk.Put(&a, s.acquire),
	}))
	s.stale = s.stale || err != nil
	if vk.Is(err, vk.SUBOPTIMAL_KHR) || vk.Is(err, vk.ERROR_OUT_OF_DATE_KHR) {
		err = nil
	}
	return err == nil, named("swapchain", "", err)
}

// acquireImage takes the next image, making new ones if the window has changed.
func (s *Swapchain) acquireImage(size [2]int) (bool, error) {
	d := s.dev
	for range 2 { // a window that is still being dragged can wait for the next frame
		if s.stale || size != s.size {
			s.stale = true
			if ok, err := s.rebuild(size); !ok {
				return false, err
			}
			s.stale, s.size = false, size
		}
		err := d.vk.AcquireNextImageKHR(s.handle, math.MaxUint64, s.waits[d.own.queue.next], 0, &s.acquire)
		s.stale = err != nil
		if err == nil || vk.Is(err, vk.SUBOPTIMAL_KHR) {
			return true, nil
		}
		if !vk.Is(err, vk.ERROR_OUT_OF_DATE_KHR) {
			return false, err
		}
	}
	return false, nil
}

func (s *Swapchain) rebuild(size [2]int) (bool, error) {
	d := s.dev
	var can vk.SurfaceCapabilitiesKHR
	if err := d.vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(d.physical, d.own.surface, &can); err != nil {
		return false, err
	}
	extent := can.CurrentExtent
	if extent.Width == math.MaxUint32 { // the swapchain decides, as on Wayland
		extent.Width = min(max(uint32(size[0]), can.MinImageExtent.Width), can.MaxImageExtent.Width)
		extent.Height = min(max(uint32(size[1]), can.MinImageExtent.Height), can.MaxImageExtent.Height)
	}
	if extent.Width == 0 || extent.Height == 0 {
		return false, nil
	}
	// No fence covers presentation, so this is the one wait for the whole queue.
	if err := d.own.queue.idle(d); err != nil {
		return false, err
	}
	s.closeImages()
	var a vk.Arena
	defer a.Free()
	info := vk.Put(&a, vk.SwapchainCreateInfoKHR{
		Surface: d.own.surface, MinImageCount: min(can.MinImageCount+1, cmp.Or(can.MaxImageCount, math.MaxUint32)),
		ImageFormat: s.format.Format, ImageColorSpace: s.format.ColorSpace, ImageExtent: extent, ImageArrayLayers: 1,
		ImageUsage: vk.IMAGE_USAGE_COLOR_ATTACHMENT_BIT, PreTransform: can.CurrentTransform,
		CompositeAlpha: can.SupportedCompositeAlpha & -can.SupportedCompositeAlpha, // opaque is the lowest bit
		PresentMode:    s.mode, Clipped: vk.TRUE, OldSwapchain: s.handle,
	})
	var err error
	s.handle, err = create(d.vk.CreateSwapchainKHR, info)
	d.vk.DestroySwapchainKHR(info.OldSwapchain)
	if err == nil {
		err = s.createImages(extent)
	}
	return err == nil, err
}

func (s *Swapchain) createImages(extent vk.Extent2D) error {
	d := s.dev
	handles, err := vk.List(func(n *uint32, p *uint64) error { return d.vk.GetSwapchainImagesKHR(s.handle, n, p) })
	if err != nil {
		return err
	}
	var a vk.Arena
	defer a.Free()
	semaphore := vk.Put(&a, vk.SemaphoreCreateInfo{})
	for i := range s.waits {
		if s.waits[i], err = create(d.vk.CreateSemaphore, semaphore); err != nil {
			return err
		}
	}
	desc := RenderTargetDesc{
		Name: "window", Width: int(extent.Width), Height: int(extent.Height), Colors: s.target.colors(),
		Depth: s.desc.Depth, Samples: s.desc.Samples, ReversedDepth: s.desc.ReversedDepth, Resumable: s.desc.Resumable,
	}
	var shared []*Texture // depth and multisampled colour: one frame draws at a time
	for i, handle := range handles {
		texture := &Texture{image: handle, borrowed: true, imageShape: imageShape{format: desc.Colors[0], layers: 1, levels: 1}}
		d.track(&texture.object, texture, fmt.Sprintf("window image %d", i))
		s.images = append(s.images, swapchainImage{texture: texture})
		image := &s.images[i]
		if err := texture.createViews(); err != nil {
			return err
		}
		if image.drawn, err = create(d.vk.CreateSemaphore, semaphore); err != nil {
			return err
		}
		if image.target, err = d.newRenderTarget(desc, append([]*Texture{texture}, shared...)); err != nil {
			return err
		}
		shared = image.target.attachments[1:]
	}
	return nil
}

// closeImages destroys what depends on the window's size. The queue is idle.
func (s *Swapchain) closeImages() {
	for _, image := range slices.Backward(s.images) {
		if image.target != nil {
			image.target.Close()
		}
		image.texture.Close()
		s.dev.vk.DestroySemaphore(image.drawn)
	}
	for _, wait := range s.waits {
		s.dev.vk.DestroySemaphore(wait)
	}
	s.images, s.waits = nil, [framesInFlight]uint64{}
}

// Close waits for the frames in flight and destroys the swapchain. It does
// nothing the second time.
func (s *Swapchain) Close() {
	if s.closed.Load() {
		return
	}
	q := &s.dev.own.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.drain(s.dev)
	s.object.Close()
}

func (s *Swapchain) destroy() {
	s.closeImages()
	s.dev.vk.DestroySwapchainKHR(s.handle)
}
