package material

import (
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// The values of a constant marked @state blend. Compiled modules hold these numbers.
const (
	blendOpaque = iota
	blendAlpha
	blendPremultiplied
	blendAdditive
	blendMultiply
	blendCustom
)

// blendKind names blending by what it does to colour, so that a table which
// spells out a preset is that preset.
func blendKind(b state.Blend) uint64 {
	if !b.Enable {
		return blendOpaque
	}
	if b.ColorOp != state.BlendAdd {
		return blendCustom
	}
	type factors struct{ src, dst state.BlendFactor }
	switch (factors{b.SrcColor, b.DstColor}) {
	case factors{state.SrcAlpha, state.OneMinusSrcAlpha}:
		return blendAlpha
	case factors{state.One, state.OneMinusSrcAlpha}:
		return blendPremultiplied
	case factors{state.SrcAlpha, state.One}:
		return blendAdditive
	case factors{state.DstColor, state.Zero}, factors{state.Zero, state.SrcColor}:
		return blendMultiply
	}
	return blendCustom
}

// writesColor reports whether a main module is a fragment shader with a colour output.
func (s *shader) writesColor() bool {
	return slices.ContainsFunc(s.Reflection.EntryPoints, func(e reflect.EntryPoint) bool {
		return e.Stage == reflect.StageFragment && slices.ContainsFunc(e.Outputs, func(v reflect.Variable) bool { return !v.IsBuiltIn })
	})
}

// shownPass picks the first pass that writes colour with the material's
// blending, or else the first that writes colour at all.
func shownPass(passes []templatePass) int {
	i := slices.IndexFunc(passes, func(p templatePass) bool { return p.writesColor && p.groups&BlendState != 0 })
	if i < 0 {
		i = slices.IndexFunc(passes, func(p templatePass) bool { return p.writesColor })
	}
	return max(i, 0)
}

// followsState reports whether a shader has a constant for some of the render state.
func (s *shader) followsState() bool {
	return slices.ContainsFunc(s.States, func(c declare.StateConstant) bool { return c.Setting != declare.TableSetting })
}

// withState adds the values of a part's @state constants to overrides, which may be nil.
func (k *linking) withState(overrides spirv.Overrides, p *part) spirv.Overrides {
	if !p.followsState() {
		return overrides
	}
	shown := &k.template.passes[k.template.shown]
	pass := shown
	if p.role == mainRole {
		pass = &k.template.passes[p.pass]
	}
	own := pass.stateWith(&k.def.State)
	blending := own
	if !pass.writesColor && !k.lacksVaryings(pass, shown) {
		blending = shown.stateWith(&k.def.State)
	}
	if overrides == nil {
		overrides = make(spirv.Overrides, len(p.States))
	}
	for _, c := range p.States {
		switch c.Setting {
		case declare.BlendSetting:
			overrides[c.ID] = blendKind(blending.Blend[0])
		case declare.CoverageSetting:
			overrides[c.ID] = uint64(flagByte(blending.AlphaToCoverage))
		case declare.CullSetting:
			overrides[c.ID] = uint64(own.Cull)
		}
	}
	return overrides
}

// lacksVaryings reports whether a layer sets varyings in a hook that the shown
// pass's vertex module calls and a depth pass's never does. That pass cannot
// work out the material's alpha, and would not link if it tried.
func (k *linking) lacksVaryings(depth, shown *templatePass) bool {
	if len(depth.stages) == 0 || len(shown.stages) == 0 {
		return false
	}
	own, full := &k.parts[depth.stages[0].main], &k.parts[shown.stages[0].main]
	if own.followsState() {
		return false // it knows when to call more hooks
	}
	return slices.ContainsFunc(k.parts, func(p part) bool {
		return p.role == layerRole && len(p.Varyings) > 0 && slices.ContainsFunc(full.imports, func(hook string) bool {
			return p.exports[hook] && !slices.Contains(own.imports, hook)
		})
	})
}
