//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// RADV compares what AMD's compiler makes of the gallery's linked materials with
// what it makes of the same ones compiled whole.
func (b *bench) RADV() error {
	timeRow := row{"gallery on RADV", "driver compiles", "every pipeline"}
	program, err := b.program("./cmd/bench/radv")
	if err != nil {
		return err
	}
	folder, leftOut, err := b.compileGalleryWhole()
	if err != nil {
		return err
	}
	except := "-except=" + strings.Join(leftOut, ",")
	linked := &radvRuns{command: []string{program, except}}
	whole := &radvRuns{command: []string{program, except, "-modules", folder}}
	err = b.compare(timeRow, selfTimed(linked.run), peer{"compiled whole", selfTimed(whole.run), within(1.05)})
	if err == nil && !b.wants(timeRow) { // the other rows need a run too
		_, linkedErr := linked.run()
		_, wholeErr := whole.run()
		err = errors.Join(linkedErr, wholeErr)
	}
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(linked.costs)) {
		line := result{row: row{"gallery on RADV", "both passes", strings.TrimSuffix(name, ".toml")}, against: "compiled whole"}
		line.ours = linked.describe(name)
		line.theirs = whole.describe(name)
		line.judge(float64(linked.costs[name].instructions)/float64(whole.costs[name].instructions), "x the instructions", within(1.05))
		if b.wants(line.row) {
			b.results = append(b.results, line)
		}
	}
	return nil
}

// radvCost is one material's: sums over its stages, but the most registers that any needs.
type radvCost struct {
	instructions, vgprs, spills int
	compileTime                 time.Duration
}

// radvRuns holds the results of one side's runs of ./cmd/bench/radv, by material.
type radvRuns struct {
	command []string
	costs   map[string]radvCost
	times   map[string][]time.Duration
}

// run returns how long all the pipelines took to create.
func (r *radvRuns) run() (time.Duration, error) {
	cmd := exec.Command("scripts/on", append([]string{"radv"}, r.command...)...)
	var complaints strings.Builder // drm-shim always has one
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("%w\n%s", err, &complaints)
	}
	r.costs = map[string]radvCost{}
	timed := map[[2]string]bool{} // each stage's line repeats its pass's time
	_, table, _ := strings.Cut(string(out), "\n")
	for line := range strings.Lines(table) {
		var name, pass, stage string
		var instructions, vgprs, spills, microseconds int
		if _, err := fmt.Sscan(line, &name, &pass, &stage, &instructions, &vgprs, &spills, &microseconds); err != nil {
			return 0, fmt.Errorf("%q: %w", line, err)
		}
		cost := r.costs[name]
		cost.instructions += instructions
		cost.vgprs = max(cost.vgprs, vgprs)
		cost.spills += spills
		if !timed[[2]string{name, pass}] {
			timed[[2]string{name, pass}] = true
			cost.compileTime += time.Duration(microseconds) * time.Microsecond
		}
		r.costs[name] = cost
	}
	if r.times == nil {
		r.times = map[string][]time.Duration{}
	}
	var total time.Duration
	for name, cost := range r.costs {
		r.times[name] = append(r.times[name], cost.compileTime)
		total += cost.compileTime
	}
	return total, nil
}

func (r *radvRuns) describe(name string) string {
	cost := r.costs[name]
	times := slices.Sorted(slices.Values(r.times[name]))
	text := fmt.Sprintf("%d instructions, %d VGPRs, %s", cost.instructions, cost.vgprs, seconds(times[len(times)/2].Seconds()))
	if cost.spills > 0 {
		text += fmt.Sprintf(", %d spills", cost.spills)
	}
	return text
}

// compileGalleryWhole returns a folder for the -modules flag of ./cmd/bench/radv. It leaves
// out the materials with masks, which pasting cannot blend.
func (b *bench) compileGalleryWhole() (folder string, leftOut []string, err error) {
	compiler, compilerErr := loadShaderc()
	gallery, galleryErr := fs.Sub(assets.FS, "gallery")
	if err := errors.Join(compilerErr, galleryErr); err != nil {
		return "", nil, err
	}
	files, err := material.Find(gallery, ".")
	if err != nil {
		return "", nil, err
	}
	loader := material.NewLoader(gallery, material.Options{})
	for _, file := range files {
		m, err := loader.Load(context.Background(), file)
		if err != nil {
			return "", nil, err
		}
		if slices.ContainsFunc(m.Definition().Layers, func(l material.Layer) bool { return l.Mask != nil || l.Opacity != nil }) {
			leftOut = append(leftOut, file)
			continue
		}
		places := placer{}
		for _, pass := range m.Passes {
			for _, stage := range pass.Stages {
				name := fmt.Sprintf("whole/%s/%s.%v.spv", file, pass.Name, stage.Stage)
				whole, err := pasted(material.Overlay(shaders.FS, gallery), m, stage)
				if err != nil {
					return "", nil, err
				}
				code, err := compiler.compile(places.place(whole.source), whole.kind)
				if err == nil {
					code, err = withStateOf(m, code)
				}
				if err != nil {
					return "", nil, fmt.Errorf("%s: %w", name, err)
				}
				if _, err := b.writeFile(name, code); err != nil {
					return "", nil, err
				}
			}
		}
	}
	return filepath.Join(b.scratch, "whole"), leftOut, nil
}

// placer numbers a material's resources and varyings, so that its stages agree on them.
type placer map[string]int

var unplaced = regexp.MustCompile(`(?m)^(uniform|in|out) [\w ]+`)

func (p placer) place(source string) string {
	return unplaced.ReplaceAllStringFunc(source, func(declaration string) string {
		const firstFreeLocation = 8 // after the built-in templates' own
		storage, name, _ := strings.Cut(declaration, " ")
		if _, placed := p[name]; !placed {
			p[name] = len(p)
		}
		if storage == "uniform" {
			return fmt.Sprintf("layout(set = 1, binding = %d) %s", p[name], declaration)
		}
		return fmt.Sprintf("layout(location = %d) %s", firstFreeLocation+p[name], declaration)
	})
}

// withStateOf fixes the constants of sinter/state.glsl as the loader does.
func withStateOf(m *material.Material, code []byte) ([]byte, error) {
	const blendID, coverageID, cullID = 2000, 2001, 2002
	shown := m.Pass(scene.ForwardPass).State
	overrides := spirv.Overrides{cullID: uint64(shown.Cull)}
	blend := shown.Blend[0]
	if blend.Enable {
		kinds := map[[2]state.BlendFactor]uint64{
			{state.SrcAlpha, state.OneMinusSrcAlpha}: 1,
			{state.One, state.OneMinusSrcAlpha}:      2,
			{state.SrcAlpha, state.One}:              3,
		}
		kind, known := kinds[[2]state.BlendFactor{blend.SrcColor, blend.DstColor}]
		if !known {
			return nil, errors.New("its blending is not alpha, premultiplied or additive")
		}
		overrides[blendID] = kind
	}
	if shown.AlphaToCoverage {
		overrides[coverageID] = 1
	}
	module, err := spirv.Parse("whole", code)
	if err != nil {
		return nil, err
	}
	module, err = shaderlink.Specialize(module, shaderlink.Specialization{Overrides: overrides})
	if err != nil {
		return nil, err
	}
	return module.Bytes(), nil
}
