//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

// patience is generous, because a software driver shares the machine with other tests.
const patience = 90 * time.Second

// display is an X server of the test's own, with a window manager.
type display struct {
	t      *testing.T
	env    []string
	screen string // a file that always holds the screen's pixels
}

func newDisplay(t *testing.T) *display {
	t.Helper()
	folder := t.TempDir()
	d := &display{t: t, screen: filepath.Join(folder, "Xvfb_screen0")}
	server := exec.Command(oracle.Path(t, "Xvfb"), "-displayfd", "1", "-screen", "0", "800x600x24", "-fbdir", folder, "-nolisten", "tcp", "-noreset", "-nocursor")
	out, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.start(server)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb gave no display number:", err)
	}
	d.env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "WAYLAND_DISPLAY=")

	ready := filepath.Join(folder, "ready")
	manager := exec.Command(oracle.Path(t, "openbox"), "--sm-disable", "--startup", "touch '"+ready+"'")
	manager.Env = append(d.env, "XDG_CACHE_HOME="+folder, "XDG_CONFIG_HOME="+folder)
	d.start(manager)
	waitFor(t, "the window manager", func() bool { _, err := os.Stat(ready); return err == nil })
	return d
}

func (d *display) start(cmd *exec.Cmd) {
	d.t.Helper()
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait() // the signal is the only way that it ends
	})
}

func waitFor(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func (d *display) xdotool(args ...string) (string, error) {
	cmd := exec.CommandContext(d.t.Context(), oracle.Path(d.t, "xdotool"), args...)
	cmd.Env = d.env
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// window is a running demo.
type window struct {
	*display
	id     string
	log    string // the file that takes its output
	exited chan error
}

// open starts the demo under the validation layer.
func (d *display) open(args ...string) *window {
	d.t.Helper()
	w := &window{display: d, log: filepath.Join(d.t.TempDir(), "log"), exited: make(chan error, 1)}
	log, err := os.Create(w.log)
	if err != nil {
		d.t.Fatal(err)
	}
	defer log.Close()
	cmd := demo(d.t, d.env, append([]string{"--validate"}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	go func() { w.exited <- cmd.Wait() }()
	w.waitFor("the window", func() bool {
		w.id, _ = d.xdotool("search", "--onlyvisible", "--name", "^Sinter$")
		return w.id != ""
	})
	w.do("windowmove", w.id, "0", "0", "windowactivate", "--sync", w.id)
	return w
}

func (w *window) output() string {
	out, _ := os.ReadFile(w.log)
	return string(out)
}

func (w *window) waitFor(what string, happened func() bool) {
	w.t.Helper()
	waitFor(w.t, what, func() bool {
		if len(w.exited) > 0 {
			w.t.Fatalf("waiting for %s, the demo ended: %v\n%s", what, <-w.exited, w.output())
		}
		return happened()
	})
}

func (w *window) do(args ...string) {
	w.t.Helper()
	if _, err := w.xdotool(args...); err != nil {
		w.t.Fatalf("xdotool %v: %v\n%s", args, err, w.output())
	}
}

// quit fails the test unless the demo ends well, which under --validate means
// no message from the layer and no Vulkan object left alive.
func (w *window) quit(keys string) {
	w.t.Helper()
	w.do("key", keys)
	waitFor(w.t, "the demo to end", func() bool { return len(w.exited) > 0 })
	if err := <-w.exited; err != nil {
		w.t.Fatalf("%v\n%s", err, w.output())
	}
}

// count returns how many of the screen's pixels match, and the box around them.
func (d *display) count(match func(color.RGBA) bool) (n int, box image.Rectangle) {
	d.t.Helper()
	file, err := os.ReadFile(d.screen)
	if err != nil {
		d.t.Fatal(err)
	}
	// An XWD file: a big-endian header, a table of colours, then BGRX pixels.
	field := func(i int) int { return int(binary.BigEndian.Uint32(file[4*i:])) }
	width, height, stride, pixels := field(4), field(5), field(12), file[field(0)+12*field(19):]
	for y := range height {
		for x := range width {
			if p := pixels[y*stride+4*x:]; match(color.RGBA{R: p[2], G: p[1], B: p[0], A: 255}) {
				n, box = n+1, box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return n, box
}

// waitToSee waits for a patch of one colour, and returns the box around it.
func (w *window) waitToSee(c color.RGBA) (box image.Rectangle) {
	w.t.Helper()
	w.waitFor(fmt.Sprint("the colour ", c), func() bool {
		var n int
		n, box = w.count(near(c))
		return n > 500
	})
	return box
}
