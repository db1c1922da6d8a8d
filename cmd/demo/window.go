package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/vulkan"
)

// GLFW must be called from the process's first thread.
func init() { runtime.LockOSThread() }

const saveInstead = "run `demo --headless -o demo.png` to save a picture instead"

// noDisplay says why no window can open.
func noDisplay() error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") != "" {
		return errors.New("the window needs X11, and this Wayland session has no XWayland (DISPLAY is not set); install or enable xwayland, or " + saveInstead)
	}
	return errors.New("there is no display to open a window on; " + saveInstead)
}

// recoverGLFW turns the panics with which the binding reports most failures into errors.
func recoverGLFW(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *glfw.Error:
		*err = failure
		// The binding only logs a display that will not open, and the next call finds GLFW uninitialised.
		const notInitialized = 0x10001
		if failure.Code == notInitialized {
			*err = noDisplay()
		}
	default:
		panic(failure)
	}
}

// showInWindow runs the viewer until its window is closed or it has drawn o.Frames.
func showInWindow(ctx context.Context, o *options) (err error) {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return noDisplay()
	}
	defer recoverGLFW(&err)
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("%w (%w)", noDisplay(), err)
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	defer glfw.Terminate()
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	glfw.WindowHint(glfw.Visible, glfw.False)
	window, err := glfw.CreateWindow(o.Size.Width, o.Size.Height, "Sinter", nil, nil)
	if err != nil {
		return err
	}
	defer window.Destroy()
	fitToScreen(window)
	window.Show()

	return o.withDevice(presentingTo(window), func(device *vulkan.Device) error {
		swapchain, err := device.NewSwapchain(vulkan.SwapchainDesc{Depth: device.DepthFormat(false), Samples: render.Samples})
		if err != nil {
			return err
		}
		defer swapchain.Close()
		scale, _ := window.GetContentScale()
		v, err := newViewer(ctx, device, swapchain.Target(), o, scale)
		if err != nil {
			return err
		}
		defer v.close()
		if err := v.goLive(ctx); err != nil {
			return err
		}
		if err := v.startInspector(o.Inspect, device, swapchain.Target()); err != nil {
			return err
		}
		listen(window, v)
		return present(ctx, window, swapchain, v, o.Frames)
	})
}

// fitToScreen centres a window in the part of the main monitor that task bars leave
// free. One that is too large, with its frame and the desktop's scale, shrinks and
// keeps its shape.
func fitToScreen(window *glfw.Window) {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return
	}
	x, y, width, height := monitor.GetWorkarea()
	left, top, right, bottom := window.GetFrameSize()
	room := image.Rectangle{Min: image.Pt(x+left, y+top), Max: image.Pt(x+width-right, y+height-bottom)}
	if room.Empty() {
		return
	}
	size := image.Pt(window.GetSize())
	if size.X > room.Dx() {
		size = size.Mul(room.Dx()).Div(size.X)
	}
	if size.Y > room.Dy() {
		size = size.Mul(room.Dy()).Div(size.Y)
	}
	corner := room.Min.Add(room.Size().Sub(size).Div(2))
	window.SetSize(max(size.X, 1), max(size.Y, 1))
	window.SetPos(corner.X, corner.Y)
}

func present(ctx context.Context, window *glfw.Window, swapchain *vulkan.Swapchain, v *viewer, frames int) error {
	last := time.Now()
	for drawn := 0; frames == 0 || drawn < frames; {
		glfw.PollEvents()
		if window.ShouldClose() || ctx.Err() != nil {
			return nil
		}
		v.advance(time.Since(last))
		last = time.Now()

		width, height := window.GetFramebufferSize()
		if window.GetAttrib(glfw.Iconified) == glfw.True {
			width, height = 0, 0 // X11 keeps a minimised window's size
		}
		shown, err := swapchain.Frame(width, height, v.record)
		switch {
		case err != nil:
			return err
		case shown:
			drawn++
		default:
			glfw.WaitEventsTimeout(0.1)
		}
	}
	return v.gallery.problems() // a script that counts frames reads no window
}

func listen(window *glfw.Window, v *viewer) {
	window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if action == glfw.Release {
			return
		}
		switch key {
		case glfw.KeyEscape:
			window.SetShouldClose(true)
		case glfw.KeyRight:
			v.step(1)
		case glfw.KeyLeft:
			v.step(-1)
		case glfw.KeyUp:
			v.look(true)
		case glfw.KeyDown:
			v.look(false)
		case glfw.KeySpace:
			v.paused = !v.paused
		case glfw.KeyTab:
			v.selection().nextShape()
		case glfw.KeyR:
			if action == glfw.Press {
				v.gallery.switchRain()
			}
		case glfw.KeyF1:
			v.hideText = !v.hideText
		default:
			// These name places on the keyboard, so the top row works on every layout.
			if glfw.Key1 <= key && key <= glfw.Key9 {
				v.gallery.switchLayer(v.selection(), int(key-glfw.Key1))
			}
		}
	})

	var dragging bool
	var lastX, lastY float64
	window.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if button == glfw.MouseButtonLeft {
			dragging = action == glfw.Press
		}
	})
	window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) {
		if dragging {
			const radiansPerPixel = 0.006
			v.orbit(float32(lastX-x)*radiansPerPixel, float32(y-lastY)*radiansPerPixel)
		}
		lastX, lastY = x, y
	})
	window.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { v.zoom(notches) })
}
