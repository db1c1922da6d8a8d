//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

const (
	crowdLayer = `#version 450
layout(constant_id = 0) const int kind = 0;
uniform Params { vec4 color; vec4 wind; float amount; };
uniform sampler2D map;
void shade(inout vec4 c) { c = color * texture(map, wind.xy) * amount + float(kind); }
`
	crowdTemplate = "hooks = ['shade']\n[[pass]]\nname = 'forward'\nvertex = 'crowd.vert'\nfragment = 'crowd.frag'\n"
)

// crowdFiles holds a small template, so that the driver's compiler stays out of the way.
func crowdFiles() fstest.MapFS {
	return fstest.MapFS{
		"crowd.toml": {Data: []byte(crowdTemplate)},
		"crowd.vert": {Data: []byte("#version 450\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }\n")},
		"crowd.frag": {Data: []byte("#version 450\nlayout(location = 0) out vec4 o;\nvoid shade(inout vec4 c);\nvoid main() { vec4 c = vec4(0); shade(c); o = c; }\n")},
		"layer.glsl": {Data: []byte(crowdLayer)},
	}
}

// stand is a device with something to draw into.
type stand struct {
	device   *vulkan.Device
	target   *vulkan.RenderTarget
	compiler *glsl.Compiler
}

// onStand runs a suite on a device of its own.
func onStand(config vulkan.Config, suite func(*stand) error) (err error) {
	s := new(stand)
	if s.compiler, err = glsl.New(glsl.Options{}); err != nil {
		return err
	}
	if s.device, err = vulkan.Open(config); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.device.Close()) }()
	if s.target, err = s.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 8, Height: 8, Colors: []vulkan.Format{vulkan.RGBA8}}); err != nil {
		return err
	}
	defer s.target.Close()
	return suite(s)
}

// crowd is many instances of materials that each have their own code and texture.
type crowd struct {
	*stand
	system    *materialsystem.System
	pass      *materialsystem.Pass
	materials []*materialsystem.Material
	colors    []*materialsystem.Handle[[4]float32] // of each material
	instances []*materialsystem.Instance           // of each material in turn
}

// withCrowd makes a crowd for the length of a call.
func (s *stand) withCrowd(materials, instances int, use func(*crowd) error) error {
	return s.withCrowdOf(crowdFiles(), materials, instances, use)
}

func (s *stand) withCrowdOf(files fstest.MapFS, materials, instances int, use func(*crowd) error) error {
	return s.withCrowdIn(materialsystem.Bound, files, materials, instances, use)
}

func (s *stand) withCrowdIn(way materialsystem.Way, files fstest.MapFS, materials, instances int, use func(*crowd) error) (err error) {
	c := &crowd{stand: s}
	if c.system, err = materialsystem.New(s.device, files, materialsystem.Options{Compiler: s.compiler, Way: way}); err != nil {
		return err
	}
	defer c.system.Close()
	c.pass = c.system.NewPass(materialsystem.PassDesc{Name: "forward", Target: s.target.Target()})
	for i := range materials {
		texel := image.NewNRGBA(image.Rect(0, 0, 1, 1))
		texel.Pix[0], texel.Pix[1] = byte(i), byte(i>>8)
		layer := material.Layer{Shader: "layer.glsl", Params: map[string]any{"kind": i, "map": texel}}
		m, err := c.system.Link(context.Background(), material.Definition{Name: fmt.Sprint("m", i), Template: "crowd", Layers: []material.Layer{layer}})
		if err != nil {
			return err
		}
		color, err := materialsystem.Lookup[[4]float32](m, "layer.color")
		if err != nil {
			return err
		}
		c.materials, c.colors = append(c.materials, m), append(c.colors, color)
	}
	for i := range instances {
		c.instances = append(c.instances, c.materials[i%materials].NewInstance())
	}
	if err := s.device.Submit(c.system.BeginFrame); err != nil {
		return err
	}
	return use(c)
}
