//go:build peers

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing/fstest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
)

// layered stacks built-in layers on sinter/lit, under names that start with prefix.
func layered(prefix, noise string, layers ...string) material.Definition {
	def := material.Definition{Template: "sinter/lit", Libraries: []string{noise}}
	for i, name := range layers {
		def.Layers = append(def.Layers, material.Layer{Name: fmt.Sprint(prefix, name, i), Shader: "sinter/" + name})
	}
	return def
}

// compilingAll times the compiling of shaders on some goroutines.
func (s *shaderc) compilingAll(list []wholeShader, goroutines int) side {
	return call(func() error {
		var g errgroup.Group
		g.SetLimit(goroutines)
		for _, whole := range list {
			g.Go(func() error {
				_, err := s.compile(whole.source, whole.kind)
				return err
			})
		}
		return g.Wait()
	})
}

// NewCombination times all our work from a definition to modules and layouts
// for the driver. shaderc compiles only the stages that we had to link.
func (b *bench) NewCombination() error {
	peerCompiler, err := loadShaderc()
	if err != nil {
		return err
	}
	for _, layers := range [][]string{
		{"pbr", "rust"},
		{"pbr", "rust", "snow", "wind", "dissolve"},
		{"pbr", "rust", "snow", "wind", "wetness", "clearcoat", "rim", "rust", "snow", "dissolve", "pbr", "rust", "snow", "wind", "wetness", "clearcoat", "rim", "rust", "snow", "dissolve"},
	} {
		// Layers under new names share no link with earlier ones, so each round is a first time.
		loader, round := material.NewLoader(nil, material.Options{}), 0
		link := func() (*material.Material, error) {
			round++
			return loader.Link(context.Background(), layered(fmt.Sprint("r", round), "sinter/noise", layers...))
		}
		before, err := link()
		if err != nil {
			return err
		}
		after, err := link()
		if err != nil {
			return err
		}
		whole, err := changedStages(shaders.FS, before, after)
		if err != nil {
			return err
		}
		size := fmt.Sprintf("%d layers, %d of 4 stages new", len(layers), len(whole))
		ours := call(func() error { _, err := link(); return err })
		if err := b.compare(row{"new combination", "Go", size}, ours, peer{"shaderc, whole", peerCompiler.compilingAll(whole, 1), faster(20)}); err != nil {
			return err
		}
	}
	return nil
}

// Relink times a library's edit, from the news of it to 100 materials' new
// modules, its own compile included.
func (b *bench) Relink() error {
	peerCompiler, errPeer := loadShaderc()
	compiler, errOurs := glsl.New(glsl.Options{})
	noise, errRead := shaders.FS.ReadFile("sinter/noise.glsl")
	if err := errors.Join(errPeer, errOurs, errRead); err != nil {
		return err
	}
	ctx, fsys := context.Background(), fstest.MapFS{"noise.glsl": {Data: noise}}
	loader := material.NewLoader(fsys, material.Options{Compiler: compiler})
	extras := []string{"snow", "wetness", "clearcoat", "rim", "solid"}
	current := make([]*material.Material, 100)
	for i := range current {
		var err error
		if current[i], err = loader.Link(ctx, layered("", "noise.glsl", "pbr", "rust", extras[i%5], extras[i/5%5], extras[i/25])); err != nil {
			return err
		}
	}
	round, before := 0, current
	edit := func() (err error) {
		round++
		fsys["noise.glsl"].Data = bytes.Replace(noise, []byte("0x8da6b343u"), fmt.Appendf(nil, "%du", 2*round+1), 1)
		loader = loader.Update(material.Change{Path: "noise.glsl"})
		current = slices.Clone(current)
		var g errgroup.Group
		g.SetLimit(runtime.GOMAXPROCS(0))
		for i := range current {
			g.Go(func() (err error) {
				current[i], err = loader.Reload(ctx, current[i])
				return err
			})
		}
		return g.Wait()
	}
	if err := edit(); err != nil {
		return err
	}
	var whole []wholeShader
	for i, m := range current {
		stages, err := changedStages(material.Overlay(shaders.FS, fsys), before[i], m)
		if err != nil {
			return err
		}
		whole = append(whole, stages...)
	}
	if len(whole) < len(current) {
		return errors.New("the edit did not reach every material")
	}
	return b.compare(row{"relink after a library edit", "Go", fmt.Sprintf("100 materials, %d stages", len(whole))}, call(edit),
		peer{"shaderc, whole", peerCompiler.compilingAll(whole, 1), faster(20)},
		peer{"shaderc, whole, on all cores", peerCompiler.compilingAll(whole, runtime.GOMAXPROCS(0)), target{}})
}

// Pack times `sinter build` beside one glslc for each file. glslc is timed on a
// few of the files in each round, and scaled up.
func (b *bench) Pack() error {
	const files, sampled = 200, 4
	r := row{"build a pack", "command", "200 shaders"}
	if !b.wants(r) {
		return nil
	}
	sinter, errBuild := b.program("./cmd/sinter")
	noise, errRead := fs.ReadFile(shaders.FS, "sinter/noise.glsl")
	if err := errors.Join(errBuild, errRead); err != nil {
		return err
	}
	paths := make([]string, files)
	for i := range paths {
		source := fmt.Appendf(nil, "%s\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(fbm(gl_FragCoord.xyz * %d.0)); }\n", noise, i+1)
		var err error
		if paths[i], err = b.writeFile(fmt.Sprintf("pack/s%d.frag", i), source); err != nil {
			return err
		}
	}
	out := filepath.Join(b.scratch, "pack.zip")
	ours := call(func() error {
		return errors.Join(os.RemoveAll(out), execute(sinter, "build", "-o", out, filepath.Dir(paths[0])))
	})
	glslc := selfTimed(func() (time.Duration, error) {
		start := time.Now()
		for _, path := range paths[:sampled] {
			if err := execute(tool("glslc"), "-o", out+".spv", path); err != nil {
				return 0, err
			}
		}
		return time.Since(start) * files / sampled, nil
	})
	return b.compare(r, ours, peer{"glslc for each (from 4)", glslc, faster(10)})
}
