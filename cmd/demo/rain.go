package main

import (
	"context"
	"slices"
	"time"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

const (
	rainGlobal = "rain"
	rainShader = "sinter/rain"
	rainLayer  = "demoRain"
	// soakTime is how long the key takes to wet or dry the materials.
	soakTime = 2 * time.Second
)

// rain is one global that wets every material. They get its layer only when it is
// first wanted, so that a dry gallery's shaders are as short as their files make them.
type rain struct {
	// stacks says that the demo adds the layer. It leaves alone materials among which some declare the global.
	stacks      bool
	level, goal float32
}

// wantRain decides, once the materials have loaded, whether they get the layer.
func (g *gallery) wantRain() {
	isDeclared := slices.ContainsFunc(g.library.Globals(), func(global materialsystem.Global) bool {
		return global.Name == rainGlobal && global.Param != nil
	})
	g.rain.stacks = g.rain.stacks || !isDeclared
}

// startRain follows --rain, and makes ready for --set rain=N.
func (g *gallery) startRain(ctx context.Context, o *options) error {
	if !o.Rain && !slices.ContainsFunc(o.Set, func(s render.Setting) bool { return s.Name == rainGlobal }) {
		return nil
	}
	g.wantRain()
	for _, e := range g.exhibits {
		for _, m := range g.unwetted(e) {
			if err := m.Material().Redefine(ctx, e.withRain(m)); err != nil {
				return err
			}
		}
	}
	if err := g.library.Settle(ctx); err != nil || !o.Rain {
		return err
	}
	return g.library.SetGlobal(rainGlobal, 1)
}

// unwetted returns an exhibit's materials that can take the layer and have yet to.
func (g *gallery) unwetted(e *exhibit) (materials []render.Material) {
	if !g.rain.stacks {
		return nil
	}
	for _, m := range e.materials() {
		linked := m.Material().Linked()
		if linked == nil || slices.ContainsFunc(m.Definition.Layers, isRain) || !slices.Contains(linked.Template.Hooks, "surface") {
			continue
		}
		materials = append(materials, m)
	}
	return materials
}

func isRain(layer material.Layer) bool { return layer.Name == rainLayer && layer.Shader == rainShader }

// withRain adds the layer to one of the exhibit's materials, and returns what to link.
func (e *exhibit) withRain(m render.Material) material.Definition {
	m.Definition.Layers = append(slices.Clip(m.Definition.Layers), material.Layer{Name: rainLayer, Shader: rainShader})
	return e.definitionOf(m)
}

// switchRain starts or stops it.
func (g *gallery) switchRain() {
	g.wantRain()
	if g.rain.level == g.rain.goal { // --set may have chosen another level
		value, _ := g.library.GetGlobal(rainGlobal)
		g.rain.level, _ = value.(float32)
		g.rain.goal = g.rain.level
	}
	if g.rain.goal > 0 {
		g.rain.goal = 0
	} else {
		g.rain.goal = 1
	}
}

// advanceRain moves the level on, and has the layer linked into any material that lacks it.
func (g *gallery) advanceRain(elapsed time.Duration) {
	for _, e := range g.exhibits {
		for _, m := range g.unwetted(e) {
			if len(g.jobs) < cap(g.jobs) {
				g.redefine(m, e.withRain(m))
			}
		}
	}
	r := &g.rain
	if r.level == r.goal {
		return
	}
	step := float32(elapsed.Seconds() / soakTime.Seconds())
	r.level = min(max(r.goal, r.level-step), r.level+step)
	if err := g.library.SetGlobal(rainGlobal, r.level); err != nil {
		g.switchErr = err
		r.goal = r.level
	}
}
