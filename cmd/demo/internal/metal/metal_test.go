//go:build linux

package metal

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/dynlib"
	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestSurfaceComesFromTheGivenLoader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mac.so")
	out, err := exec.Command(oracle.Path(t, "gcc"), "-shared", "-fPIC", "-o", path, "testdata/mac.c").CombinedOutput()
	if strings.Contains(string(out), "vulkan.h: No such file") {
		oracle.Missing(t, "libvulkan-dev")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	mac, err := dynlib.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	layer, err := newLayer(mac, mac.Symbol("window"))
	if err != nil {
		t.Fatal(err)
	}
	layer.SetScale(2)

	loader := mac.Symbol("vkGetInstanceProcAddr")
	surface, err := layer.CreateSurface(loader, 1)
	if surface != 200 || err != nil {
		t.Errorf("got surface %d, %v; want 200, for a scale of 2", surface, err)
	}
	_, err = layer.CreateSurface(loader, 2)
	if err == nil || !strings.Contains(err.Error(), "EXTENSION_NOT_PRESENT") {
		t.Errorf("without the extension, got %v", err)
	}
}
