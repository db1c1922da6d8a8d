package materialsystem_test

import (
	"image"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

func TestAnInstancesImageFollowsWhatAReloadDoesWithItsAlpha(t *testing.T) {
	far := func(use string) files {
		return files{"image.glsl": shade("uniform sampler2D map;", "vec4 t = textureLod(map, vec2(0.5), 9.0); c.rgb = t.rgb;"+use)}
	}
	const blended = dots + "state.blend = 'alpha'\n[[layer]]\nshader = 'image'"
	r := newRig(t, far("c.a = t.a;"))
	img := &image.NRGBA{Pix: []byte{255, 0, 0, 255, 0, 0, 255, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	in := r.instance("image", "image.map", img)
	clear(img.Pix)
	const half = 128.0 / 255
	r.expect(in, rgba{half, 0, half, half})

	check(t, r.edit(files{"image.toml": blended}).Err)
	over := func(v float32) float32 { return v*half - (1 - half) } // the background is -1
	r.expect(in, rgba{over(1), over(0), over(0), over(1)})

	check(t, r.edit(far("")).Err)
	r.expect(in, rgba{half, 0, half, 1})
}

func TestFactorsFollowMapsThroughReloads(t *testing.T) {
	glow := func(annotation string) files {
		return files{"image.glsl": shade("uniform P {\nvec3 glow; // "+annotation+"\n};\nuniform sampler2D map;", "c.rgb = glow * textureLod(map, vec2(0.5), 0.0).rgb;")}
	}
	r := newRig(t, glow("@default 0"))
	bare, given := r.instance("image"), r.instance("image", "image.map", stripes(white))
	partly := r.instance("image", "image.glow.g", 0.25, "image.map", stripes(white))
	black := rgba{0, 0, 0, 1}
	r.expect(bare, black, given, black, partly, rgba{0, 0.25, 0, 1})
	check(t, r.edit(glow("@default 0 @factor map")).Err)
	r.expect(bare, black, given, white, partly, rgba{1, 0.25, 1, 1})
	wantError(t, r.edit(glow("@factor mop")).Err, "image.glsl:3", `@factor names no texture of this shader: "mop"`)
	wantError(t, r.edit(glow("@factor map @range 0 0.5")).Err, "image.glsl:3", "@factor makes it 1")
}

func TestAHostsOneAndTwoChannelTextures(t *testing.T) {
	r := newRig(t, files{
		"mask.glsl": shade("uniform sampler2D map; // @opacity", "c = textureLod(map, vec2(0.5), 0.0).aaaa;"), "mask.toml": layers("mask"),
		"bumps.glsl": shade("#include <sinter/normal_map.glsl>\nuniform sampler2D map;", "c.xyz = unpackNormal(textureLod(map, vec2(0.5), 0.0).rgb, 1.0);"),
		"bumps.toml": layers("bumps"),
	})
	texture := func(format vulkan.Format, size int, data ...byte) *vulkan.Texture {
		return gputest.Keep(r.device.NewTexture(vulkan.TextureDesc{Format: format, Width: size, Height: size, Levels: [][]byte{data}}))(t)
	}
	r.expect(r.instance("mask", "mask.map", texture(vulkan.R8, 1, 51)), rgba{0.2, 0.2, 0.2, 0.2})
	tilted := rgba{76.0 / 127, 0, 0.8012, 1}
	r.expect(r.instance("bumps", "bumps.map", texture(vulkan.RG8, 1, 204, 128)), tilted)
	const bc5 = vulkan.Format(141) // VK_FORMAT_BC5_UNORM_BLOCK
	if r.device.CanFilter(bc5) {
		r.expect(r.instance("bumps", "bumps.map", texture(bc5, 4, 204, 204, 0, 0, 0, 0, 0, 0, 128, 128, 0, 0, 0, 0, 0, 0)), tilted)
	}
}
