// Command demo shows a gallery of materials in a window, or the materials that
// it is given, and reloads them as their files change. See docs/demo.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sinter/sinter/cmd/internal/glslflags"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

type options struct {
	Path     string             `arg:"" optional:"" help:"A material, a folder of them, a lone layer, MODEL.glb or .gltf, or MODEL.glb#NAME, to show instead of the gallery."`
	Edit     string             `placeholder:"DIR" help:"Copy the gallery's sources to DIR, keeping any file that is already there, and show them from there."`
	Headless bool               `help:"Open no window; save the last frame as a PNG."`
	Output   string             `short:"o" placeholder:"OUT.png" help:"Where to save it (default demo.png). Implies --headless."`
	Frames   int                `placeholder:"N" help:"Exit after N frames."`
	Size     render.Size        `default:"1280x800" help:"The window's or the picture's size."`
	Device   string             `placeholder:"NAME" help:"Part of a GPU's name, or its index."`
	Draw     materialsystem.Way `default:"bound" placeholder:"WAY" help:"How to draw: bound, table, merged or merged-first."`
	Rain     bool               `help:"Wet every material through one global; --set rain=0.5 gives less."`
	Inspect  string             `placeholder:"ADDRESS" help:"Serve the inspector at a loopback address, such as localhost:7007, and print its link. With --headless, run until stopped."`
	Debug    bool               `name:"validate" help:"Run under the Vulkan validation layer, and fail if it has anything to say."`

	render.Flags `embed:""`

	glslflags.Preprocessor `embed:""`
	// inputs are the files that the picture must not replace.
	inputs output.Inputs
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("demo"), kong.Description("Show Sinter's gallery, or your own materials, reloading them as you edit."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	if err := o.run(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (o *options) run(ctx context.Context) error {
	switch {
	case o.Frames < 0:
		return fmt.Errorf("--frames is %d; want 1 or more", o.Frames)
	case o.IsSet() && o.Edit == "" && o.Path == "":
		return errors.New("-I and -D are for sources, and the gallery comes compiled; name a material or a folder, or use --edit")
	case o.Edit != "" && o.Path != "":
		return fmt.Errorf("--edit shows the folder that it fills; leave out either it or %s", o.Path)
	case o.Edit != "":
		written, err := copyGallery(o.Edit)
		if err != nil {
			return err
		}
		fmt.Printf("copied %d files to %s; save one to see the change\n", written, o.Edit)
		o.Path = o.Edit
	}
	if !o.Headless && o.Output == "" {
		return showInWindow(ctx, o)
	}
	if o.Inspect != "" {
		return o.withDevice(vulkan.Config{}, func(device *vulkan.Device) error { return inspectHeadless(ctx, device, o) })
	}
	if o.Output == "" {
		o.Output = "demo.png"
	}
	return o.withDevice(vulkan.Config{}, func(device *vulkan.Device) error { return savePicture(ctx, device, o) })
}

// withDevice lends a device, and reports anything that use leaves alive on it.
func (o *options) withDevice(config vulkan.Config, use func(*vulkan.Device) error) error {
	var messages atomic.Int64
	config.Device, config.Validation = o.Device, o.Debug
	config.OnMessage = func(m vulkan.Message) {
		messages.Add(1)
		fmt.Fprintf(os.Stderr, "validation layer: %s: %s\n", m.ID, m.Text)
	}
	device, err := vulkan.Open(config)
	if err != nil {
		return err
	}
	err = errors.Join(use(device), device.Close())
	if alive := device.Stats().Objects; len(alive) > 0 {
		err = errors.Join(err, fmt.Errorf("left Vulkan objects alive: %v", alive))
	}
	if n := messages.Load(); n > 0 {
		err = errors.Join(err, fmt.Errorf("the validation layer gave %d messages", n))
	}
	return err
}

func savePicture(ctx context.Context, device *vulkan.Device, o *options) error {
	target, err := render.NewCanvas(device, o.Size)
	if err != nil {
		return err
	}
	defer target.Close()
	v, err := newViewer(ctx, device, target.Target(), o, 1)
	if err != nil {
		return err
	}
	defer v.close()
	if err := v.gallery.problems(); err != nil {
		return err
	}
	for range max(o.Frames, 1) {
		err := device.Submit(func(commands *vulkan.Recorder) error { return v.record(commands, target) })
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		v.advance(time.Second / 60)
	}
	return v.save(o, target)
}

// save writes the frame that a canvas holds.
func (v *viewer) save(o *options, target *vulkan.RenderTarget) error {
	for _, m := range v.gallery.materials() {
		m.AddInputs(&o.inputs, v.gallery.fsys)
	}
	if err := o.inputs.Check(o.Output, output.PNG); err != nil {
		return err
	}
	if err := render.SavePNG(o.Output, target); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "wrote", o.Output)
	return nil
}
