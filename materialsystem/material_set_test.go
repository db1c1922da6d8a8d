package materialsystem_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

func TestMaterialSetUniform(t *testing.T) {
	r := newRig(t, nil)
	m := r.load("tint")
	plain, whole, part := m.NewInstance(), m.NewInstance(), m.NewInstance()
	check(t, errors.Join(whole.Set("tint.color", blue), part.Set("tint.color.r", 0.5)))
	r.draw()
	check(t, m.Set("tint.color", green))
	later := m.NewInstance()
	r.expect(plain, green, whole, blue, part, rgba{0.5, 1, 0, 1}, later, green, r.instance("tint"), red)
	equal(t, "instances", r.Stats().Instances, 5)
	wantError(t, m.Set("tint.gain", 3), "outside the range")
	got, err := m.Get("tint.color.g")
	check(t, err)
	equal(t, "green", got, any(float32(1)))

	check(t, whole.Reset("tint.color"))
	moved := shade("uniform P {\nfloat gain; // @default 0.5\nvec4 color; // @default 0 0 1 1\n};", "c = vec4(color.rgb * gain, 1);")
	check(t, r.edit(files{"tint.glsl": moved}).Err)
	half := rgba{0, 0.5, 0, 1}
	r.expect(plain, half, whole, half, part, rgba{0.25, 0.5, 0, 1})

	event := r.edit(files{"tint.glsl": shade("", "c = vec4(1);")})
	equal(t, "unplaced", fmt.Sprint(event.Unplaced), "[tint.toml: tint.color tint.toml: tint.color.r]")
	check(t, r.edit(files{"tint.glsl": moved}).Err)
	r.expect(plain, half, part, rgba{0.25, 0.5, 0, 1})
	check(t, m.Reset("tint.color"))
	r.expect(plain, rgba{0, 0, 0.5, 1}, part, rgba{0.25, 0, 0.5, 1})

	m.Close()
	if err := m.Set("tint.gain", 1); !errors.Is(err, vulkan.ErrClosed) {
		t.Errorf("got %v after Close", err)
	}
}

func TestMaterialSetTextureAndBuffer(t *testing.T) {
	r := newRig(t, files{"set.png": pngOf(red, green), "both.toml": layers("image", "list")})
	r.watchFrames()
	m := r.load("both")
	check(t, errors.Join(m.Set("image.map", "set.png"), m.Set("list.list", []rgba{{}})))
	plain, ownMap, ownList := m.NewInstance(), m.NewInstance(), m.NewInstance()
	check(t, errors.Join(ownMap.Set("image.map", stripes(blue, white)), ownList.Set("list.list", []rgba{blue})))
	r.expect(plain, red, ownMap, blue, ownList, rgba{1, 0, 1, 1})

	check(t, m.Set("image.map", vulkan.SamplerDesc{WrapU: state.Clamp}))
	check(t, m.Set("list.list", []rgba{red}))
	r.expect(plain, rgba{1, 1, 0, 1}, ownMap, rgba{2, 1, 1, 1}, ownList, rgba{0, 1, 1, 1})
	wantError(t, m.Set("image.map", "missing.png"), "missing.png")

	check(t, r.edit(files{"set.png": pngOf(blue), "both.toml": layers("tint", "image", "list")}).Err)
	check(t, errors.Join(plain.Reset("image.map"), ownMap.Reset("image.map")))
	r.expect(plain, rgba{1, 0, 1, 1}, ownMap, rgba{1, 0, 1, 1}, ownList, rgba{0, 0, 2, 1})
	check(t, m.Reset("image.map"))
	r.expect(plain, rgba{2, 1, 1, 1})

	m.Close()
	r.draw()
	equal(t, "textures and sets", r.Stats().Textures+r.Stats().Sets, 0)
}

func TestMaterialSetWhileLoading(t *testing.T) {
	r := newRig(t, files{"g.png": pngOf(green), "m.toml": layers("image", "scale"), "scale.glsl": shade("uniform P { float by; };", "c.rgb *= by;")})
	r.watchFrames()
	m := r.LoadAsync("m", nil, r.pass)
	plain, own := m.NewInstance(), m.NewInstance()
	check(t, r.Wait(t.Context()))
	check(t, errors.Join(own.Set("scale.by", 1), m.Set("scale.by", 0.5), m.Set("image.map", "g.png")))
	check(t, r.Wait(t.Context()))
	r.expect(plain, rgba{0, 0.5, 0, 1}, own, green)
}

func TestMaterialSetAndFactors(t *testing.T) {
	r := newRig(t, files{"f.toml": layers("f"),
		"f.glsl": shade("uniform sampler2D map;\nuniform P { vec3 tint; // @default 0.5 @factor map\n};", "c.rgb = tint * textureLod(map, vec2(0), 0.0).rgb;")})
	m := r.load("f")
	plain, unmapped := m.NewInstance(), m.NewInstance()
	check(t, errors.Join(unmapped.Set("f.map", "white"), m.Set("f.map", stripes(white))))
	r.expect(plain, white, unmapped, rgba{0.5, 0.5, 0.5, 1}, m.NewInstance(), white)
	check(t, m.Set("f.tint.r", 0.25))
	r.expect(plain, rgba{0.25, 1, 1, 1}, unmapped, rgba{0.25, 0.5, 0.5, 1})
	check(t, m.Reset("f.map"))
	r.expect(plain, rgba{0.25, 0.5, 0.5, 1})
}

func TestSharedValuesSetFromManyGoroutines(t *testing.T) {
	r := newRig(t, weatherFiles())
	m := r.load("both")
	in := m.NewInstance()
	var setters sync.WaitGroup
	repeat := func(set func(c rgba) error) {
		setters.Go(func() {
			for i := range 100 {
				if err := set([]rgba{red, green}[i%2]); err != nil {
					t.Error(err)
				}
			}
		})
	}
	repeat(func(c rgba) error { return m.Set("image.map", stripes(c)) })
	repeat(func(c rgba) error { return r.SetGlobal("sky", stripes(c)) })
	repeat(func(c rgba) error {
		other := m.NewInstance()
		defer other.Close()
		return other.Set("image.map", stripes(c, c))
	})
	for i := range 10 {
		check(t, r.edit(files{"both.toml": layers([]string{"tint", "wet"}[i%2], "image", "sky")}).Err)
		r.draw(in)
	}
	setters.Wait()
	check(t, r.Wait(t.Context()))
	r.expect(in, rgba{0, 2, 0, 1})
	m.Close()
	check(t, r.ResetGlobal("sky"))
	r.draw()
	equal(t, "textures and sets", r.Stats().Textures+r.Stats().Sets, 0)
}
