//go:build peers

package main

import (
	"errors"
	"testing/fstest"

	"github.com/sinter/sinter/vulkan"
)

// weatherLayer is crowdLayer with a global uniform and a global texture.
const weatherLayer = `#version 450
layout(constant_id = 0) const int kind = 0;
uniform Params {
    vec4 color;
    float rain; // @global
};
uniform sampler2D map;
uniform sampler2D sky; // @global
void shade(inout vec4 c) { c = color * texture(map, vec2(rain)) * texture(sky, vec2(0)) + float(kind); }
`

// Globals times setting a global, with the frame that shows it, under few materials and under many.
func (b *bench) Globals() error {
	const few, many, instancesOfEach = 10, 1000, 10
	files := crowdFiles()
	files["layer.glsl"] = &fstest.MapFile{Data: []byte(weatherLayer)}
	return onStand(vulkan.Config{}, func(s *stand) error {
		return s.withCrowdOf(files, few, few*instancesOfEach, func(small *crowd) error {
			return s.withCrowdOf(files, many, many*instancesOfEach, func(large *crowd) error {
				return b.compareGlobals(small, large)
			})
		})
	})
}

func (b *bench) compareGlobals(small, large *crowd) error {
	var skies [2]*vulkan.Texture
	for i := range skies {
		sky, err := small.device.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1})
		if err != nil {
			return err
		}
		defer sky.Close()
		skies[i] = sky
	}
	compare := func(what, name string, value func(frame float32) any, goal target) error {
		setting := func(c *crowd) side {
			return c.updating(func(r *vulkan.Recorder, frame float32) error {
				return errors.Join(c.system.SetGlobal(name, value(frame)), c.system.BeginFrame(r))
			})
		}
		// Both start at the value, so that the first change is not spread over the timed frames.
		for _, c := range []*crowd{small, large} {
			if err := errors.Join(c.system.SetGlobal(name, value(0)), c.device.Submit(c.system.BeginFrame)); err != nil {
				return err
			}
		}
		return b.compare(row{what, "Go", "1,000 materials"}, setting(large), peer{"10 materials", setting(small), goal})
	}
	return errors.Join(
		compare("set a global uniform", "rain", func(frame float32) any { return frame }, within(1.5)),
		compare("set a global to the same texture", "sky", func(float32) any { return skies[0] }, within(1.5)),
		compare("set a global to another texture", "sky", func(frame float32) any { return skies[int(frame)%2] }, target{}),
	)
}
