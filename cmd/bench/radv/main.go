//go:build linux

// Command radv prints what AMD's compiler makes of each stage of the gallery's
// materials, or of those in a folder:
//
//	go run -exec 'scripts/on radv' ./cmd/bench/radv [-draw WAY] [FOLDER]
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

func main() {
	modules := flag.String("modules", "", "take each stage from `DIR`/MATERIAL.toml/PASS.STAGE.spv, in place of the linked one")
	except := flag.String("except", "", "leave out these `FILES`, with commas between")
	var way materialsystem.Way
	flag.TextVar(&way, "draw", materialsystem.Bound, "bound, table or merged")
	flag.Parse()
	if err := run(flag.Arg(0), *modules, strings.Split(*except, ","), way); err != nil {
		fmt.Fprintln(os.Stderr, "radv:", err)
		os.Exit(1)
	}
}

// pipeline is one pass of one material, and what it costs.
type pipeline struct {
	material string
	pass     material.Pass
	shaders  []vulkan.Shader

	compileTime time.Duration
	stats       []shaderStats
}

func run(folder, modules string, except []string, way materialsystem.Way) error {
	pipelines, err := load(folder, modules, except, way)
	if err != nil {
		return err
	}
	// Statistics make RADV disassemble each shader, so times come from another device.
	err = eachOnDevice("nocache", pipelines, func(p *pipeline, create func() error) error {
		start, startErr := processorTime()
		createErr := create()
		end, endErr := processorTime()
		p.compileTime = end - start
		return errors.Join(startErr, createErr, endErr)
	})
	if err != nil {
		return err
	}
	err = eachOnDevice("nocache,shaderstats", pipelines, func(p *pipeline, create func() error) error {
		report, err := captureStderr(create)
		if err != nil {
			return err
		}
		p.stats, err = parseStats(report)
		return err
	})
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "material\tpass\tstage\tinstructions\tVGPRs\tspills\tµs for the pass")
	for _, p := range pipelines {
		for _, s := range p.stats {
			fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%d\t%d\t%d\n", p.material, p.pass.Name, s.stage, s.instructions, s.vgprs, s.spills, p.compileTime.Microseconds())
		}
	}
	return w.Flush()
}

func load(folder, modules string, except []string, way materialsystem.Way) ([]*pipeline, error) {
	fsys, err := fs.Sub(assets.FS, "gallery")
	var options material.Options
	if folder != "" {
		fsys = os.DirFS(folder)
		options.Compiler, err = glsl.New(glsl.Options{})
	}
	if err != nil {
		return nil, err
	}
	files, err := material.Find(fsys, ".")
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(except, file) })
	loader := material.NewLoader(fsys, options)
	materials := make([]*material.Material, len(files))
	for i, file := range files {
		materials[i], err = loader.Load(context.Background(), file)
		if err != nil {
			return nil, err
		}
	}
	var pipelines []*pipeline
	for i, file := range files {
		passes, err := passesIn(way, loader, materials[i], materials)
		if err != nil {
			return nil, err
		}
		for _, pass := range passes {
			isKnown := slices.ContainsFunc(pipelines, func(p *pipeline) bool { return slices.Equal(p.pass.Stages, pass.Stages) })
			if isKnown && way >= materialsystem.Merged {
				continue
			}
			p, err := newPipeline(file, pass, modules)
			if err != nil {
				return nil, err
			}
			pipelines = append(pipelines, p)
		}
	}
	return pipelines, nil
}

// passesIn returns a material's in some way, with the layers of all the materials merged.
func passesIn(way materialsystem.Way, loader *material.Loader, m *material.Material, all []*material.Material) ([]material.Pass, error) {
	options := material.TableOptions{IndexesTextures: true, Locations: 31}
	switch way {
	case materialsystem.Bound:
		return m.Passes, nil
	case materialsystem.Merged, materialsystem.MergedFirst:
		options.Layers = material.NewLayerSet(all...)
	}
	table, err := loader.Table(context.Background(), m, options)
	switch {
	case err != nil:
		return nil, err
	case !table.HasRows():
		return nil, errors.New(table.Why)
	}
	return cmp.Or(table.Merged, table.Own).Passes, nil
}

func newPipeline(file string, pass material.Pass, modules string) (*pipeline, error) {
	layout := vertexLayout()
	stages, err := pass.StagesWith(func(input *reflect.Variable) bool { return layout.Attributes[input.Location].Format != 0 })
	if err != nil {
		return nil, err
	}
	p := &pipeline{material: file, pass: pass}
	for _, stage := range stages {
		module := stage.Module
		if modules != "" {
			module, err = readModule(filepath.Join(modules, file, fmt.Sprintf("%s.%v.spv", pass.Name, stage.Stage)))
		}
		if err != nil {
			return nil, err
		}
		p.shaders = append(p.shaders, vulkan.Shader{Module: module})
	}
	return p, nil
}

// vertexLayout is the demo's, with what a table takes from each instance.
func vertexLayout() vulkan.VertexLayout {
	const buffer = 1
	layout := forward.VertexLayout()
	layout.Buffers[buffer] = vulkan.VertexBuffer{Stride: 72, PerInstance: true}
	for column := range uint32(4) {
		layout.Attributes[scene.ModelLocation+column] = vulkan.VertexAttribute{Format: vulkan.RGBA32F, Buffer: buffer, Offset: 16 * column}
	}
	layout.Attributes[scene.RowLocation] = vulkan.VertexAttribute{Format: vulkan.R32Uint, Buffer: buffer, Offset: 64}
	return layout
}

func readModule(path string) (*spirv.Module, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(path, data)
}

// eachOnDevice opens a device with the given RADV_DEBUG, and gives visit each
// pipeline with a function that creates it for the demo's targets and vertices.
func eachOnDevice(debug string, pipelines []*pipeline, visit func(p *pipeline, create func() error) error) error {
	os.Setenv("RADV_DEBUG", debug)
	device, err := vulkan.Open(vulkan.Config{})
	if err != nil {
		return err
	}
	defer device.Close()
	if !strings.Contains(device.Name(), "RADV") {
		return errors.New("the device is " + device.Name() + "; run this through `scripts/on radv`")
	}
	canvas, err := render.NewCanvas(device, render.Size{Width: 1, Height: 1})
	if err != nil {
		return err
	}
	defer canvas.Close()
	shadowMap, err := device.NewRenderTarget(vulkan.RenderTargetDesc{Width: 1, Height: 1, Depth: vulkan.D16})
	if err != nil {
		return err
	}
	defer shadowMap.Close()

	for _, p := range pipelines {
		desc := vulkan.GraphicsDesc{Name: p.material, Shaders: p.shaders, State: p.pass.State, Vertex: vertexLayout(), Target: canvas.Target()}
		if p.pass.Name == scene.DepthPass {
			desc.Target = shadowMap.Target()
		}
		err := visit(p, func() error {
			created, err := device.NewGraphicsPipeline(desc)
			if err == nil {
				created.Close()
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
