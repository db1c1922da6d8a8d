//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// Replay times a usage list of materials made in Go, beside one of a tenth of the
// entries and the files. They all have the same code, so the driver does little.
func (b *bench) Replay() error {
	r := row{"replay, ten times the size", "Go", "1000 entries and files"}
	if !b.wants(r) {
		return nil
	}
	return onStand(vulkan.Config{}, func(s *stand) error {
		return s.replaying(filepath.Join(b.scratch, "replay100"), 100, func(small side) error {
			return s.replaying(filepath.Join(b.scratch, "replay1000"), 1000, func(large side) error {
				return b.compare(r, large, peer{"100 of each", small, within(12)})
			})
		})
	})
}

// replaying draws some materials, and hands use the replaying of their list while they are open.
func (s *stand) replaying(dir string, entries int, use func(side) error) error {
	ctx := context.Background()
	fsys := fstest.MapFS{
		"t.toml": {Data: []byte("hooks = ['shade']\npass = [{ name = 'color', vertex = 't.vert', fragment = 't.frag' }]")},
		"t.vert": {Data: []byte("#version 450\nvoid main() { gl_Position = vec4(0); }")},
		"t.frag": {Data: []byte("#version 450\nlayout(location = 0) out vec4 o;\nvoid shade(inout vec4 c);\nvoid main() { vec4 c = vec4(0); shade(c); o = c; }")},
	}
	for i := range entries {
		fsys[fmt.Sprint("l", i, ".glsl")] = &fstest.MapFile{Data: []byte("#version 450\nvoid shade(inout vec4 c) { c += 1.0; }")}
	}
	if err := os.CopyFS(dir, fsys); err != nil {
		return err
	}
	system, err := materialsystem.New(s.device, os.DirFS(dir), materialsystem.Options{Compiler: s.compiler})
	if err != nil {
		return err
	}
	defer system.Close()
	pass := system.NewPass(materialsystem.PassDesc{Name: "color", Target: s.target.Target()})
	var instances []*materialsystem.Instance
	for i := range entries {
		m, err := system.Link(ctx, material.Definition{Template: "t", Layers: []material.Layer{{Shader: fmt.Sprint("l", i)}}})
		if err != nil {
			return err
		}
		instances = append(instances, m.NewInstance())
	}
	err = s.device.Submit(func(r *vulkan.Recorder) error {
		errs := []error{system.BeginFrame(r)}
		r.BeginPass(s.target, [4]float32{})
		defer r.EndPass()
		for _, in := range instances {
			_, err := pass.Bind(r, in)
			errs = append(errs, err)
		}
		return errors.Join(errs...)
	})
	if err != nil {
		return err
	}
	list := system.Usage()
	return use(selfTimed(func() (time.Duration, error) {
		start := time.Now()
		preload, err := system.Replay(ctx, list, nil)
		took := time.Since(start)
		if preload != nil {
			preload.Close()
		}
		return took, err
	}))
}
