package materialsystem_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/gltffile"
)

// bulkyModel has an embedded image after 2 MiB of mesh, and one in a file.
func bulkyModel(embedded rgba) string {
	const meshBytes = 2 << 20
	image := pngOf(embedded)
	text := fmt.Sprintf(`{"asset":{"version":"2.0"},
		"materials":[{"name":"In","emissiveTexture":{"index":0}},{"name":"Out","emissiveTexture":{"index":1}}],
		"textures":[{"source":0},{"source":1}],"images":[{"bufferView":0},{"uri":"out.png"}],
		"bufferViews":[{"buffer":0,"byteOffset":%d,"byteLength":%d}],"buffers":[{"byteLength":%d}]}`, meshBytes, len(image), meshBytes+len(image))
	return string(gltffile.GLB([]byte(text), append(make([]byte, meshBytes), image...)))
}

func TestModelsReload(t *testing.T) {
	r := newRig(t, files{"m.glb": bulkyModel(red), "out.png": pngOf(blue)})
	r.load("m.glb#In")
	r.load("m.glb#Out")
	inside := r.instance("image", "image.map", "m.glb#image0")
	r.expect(inside, red)

	e := r.edit(files{"out.png": pngOf(white)})
	if !slices.Equal(e.Reloaded, []string{"m.glb#Out"}) || e.Err != nil || e.Links != 0 {
		t.Errorf("got %+v", e)
	}
	wantError(t, r.edit(files{"m.glb": bulkyModel(green)[:1000]}).Err, "m.glb", "cut short")
	r.expect(inside, red)
	e = r.edit(files{"m.glb": bulkyModel(green)})
	if !slices.Contains(e.Reloaded, "m.glb#In") || e.Err != nil || e.Links != 0 {
		t.Errorf("got %+v", e)
	}
	r.expect(inside, green)
}

func TestUsageListsNameModelsMaterials(t *testing.T) {
	r := newRig(t, files{"m.glb": bulkyModel(red)})
	const list = `{"format": "sinter-usage", "version": 1, "materials": [{"file": "m.glb#%s", "passes": []}]}`
	check(t, errorOf(r.Replay(t.Context(), fmt.Appendf(nil, list, "In"), nil)))
	wantError(t, errorOf(r.Replay(t.Context(), fmt.Appendf(nil, list, "Gone"), nil)), "m.glb", `no material "Gone"`)
	equal(t, "the name that a list stores", r.load("./m.glb#In").Name(), "m.glb#In")
}
