//go:build linux

package main

import (
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestAScaledWindowFitsTheScreen(t *testing.T) {
	d := newDisplay(t)
	scale := exec.Command(oracle.Path(t, "xprop"), "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 144")
	scale.Env = d.env
	if out, err := scale.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	sizeOf := func(asked string) (size image.Point) {
		w := d.open("--size", asked, redBall(t))
		geometry, _ := w.xdotool("getwindowgeometry", w.id)
		_, text, _ := strings.Cut(geometry, "Geometry: ")
		if _, err := fmt.Sscanf(text, "%dx%d", &size.X, &size.Y); err != nil {
			t.Fatalf("%v in %q", err, geometry)
		}
		w.waitToSee(red)
		w.quit("Escape")
		return size
	}
	if got := sizeOf("300x200"); got != image.Pt(450, 300) {
		t.Errorf("at 150%%, a window with room to spare is %v", got)
	}
	// The screen is 800x600, and the title bar needs some of it.
	if got := sizeOf("500x500"); got.X != got.Y || got.Y >= 590 || got.Y < 540 {
		t.Errorf("a square window that would be 750 high is %v", got)
	}
}

func expectFailure(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(out), want) || strings.Contains(string(out), "internal error") {
		t.Errorf("want a failure that says %q; got %v\n%s", want, err, out)
	}
}

func TestWaylandAloneIsToldOfXWayland(t *testing.T) {
	cmd := demo(t, nil)
	cmd.Env = append(cmd.Env, "WAYLAND_DISPLAY="+filepath.Join(t.TempDir(), "wayland-0"))
	expectFailure(t, cmd, "no XWayland")
}

func TestAWindowSaysWhatVulkanLacks(t *testing.T) {
	d := newDisplay(t)
	withLoader := func(source string) *exec.Cmd {
		folder := t.TempDir()
		build := exec.Command(oracle.Path(t, "gcc"), "-shared", "-fPIC", "-xc", "-o", filepath.Join(folder, "libvulkan.so.1"), "-")
		build.Stdin = strings.NewReader(source)
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return demo(t, append(d.env, "LD_LIBRARY_PATH="+folder))
	}
	expectFailure(t, withLoader("int nothing;"), "cannot load the Vulkan loader")

	const withoutExtensions = `#include <string.h>
		static int version(unsigned *v) { *v = 1 << 22 | 1 << 12; return 0; }
		static int extensions(void *layer, unsigned *count, void *list) { *count = 0; return 0; }
		static int create(void *info, void *allocator, void **instance) { *instance = create; return 0; }
		static void ignore(void) {}
		void *vkGetInstanceProcAddr(void *instance, const char *name) {
			if (!strcmp(name, "vkEnumerateInstanceVersion")) return version;
			if (!strcmp(name, "vkEnumerateInstanceExtensionProperties")) return extensions;
			if (!strcmp(name, "vkCreateInstance")) return create;
			return ignore;
		}`
	expectFailure(t, withLoader(withoutExtensions), "no Vulkan driver here can draw to a window")
}
