package materialsystem_test

import (
	"testing"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

func TestTheLargestBlockAndArrayDrawFromATable(t *testing.T) {
	inEachWay(t, func(t *testing.T, device *vulkan.Device, way materialsystem.Way) {
		r := newRowRig(t, device, files{
			// With the template's own 16 bytes, it is 1 MiB.
			"block.glsl": shade("uniform P {\nvec4 v[65535];\n};", "c = v[65534];"),
			"block.toml": stack("block"),
			"array.glsl": shade("uniform sampler2D maps[4096];", "c = textureLod(maps[4095], vec2(0.5), 0.0);"),
			"array.toml": stack("array"),
			"green.png":  pngOf(green),
		}, materialsystem.Options{Way: way})
		r.mergeFiles("block.toml")
		r.shows([]*instance{r.instance("block", "a.v[65534]", blue)}, blue)
		if !device.CanIndexTextures() {
			return // the array would be in a set, which few devices allow to be so large
		}
		r.mergeFiles("array.toml")
		r.shows([]*instance{r.instance("array", "a.maps[4095]", "green.png")}, green)
	})
}
