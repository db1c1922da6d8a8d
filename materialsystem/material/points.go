package material

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pointsize"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// sizePoints gives a default point size to the module that feeds the rasteriser,
// in each pass that draws points. Vulkan leaves the size undefined otherwise.
func (k *linking) sizePoints() {
	for i := range k.template.passes {
		pass := &k.template.passes[i]
		last := pass.lastBeforeRaster()
		if last == nil || slices.Contains(k.def.SkipPasses, pass.name) {
			continue
		}
		p := &k.parts[last.main]
		if !k.drawsPoints(pass, last.stage) {
			continue
		}
		if sized, err := k.l.withPointSize(p.shader); err != nil {
			k.Addf(fault.Place{File: p.name}, "pass %q draws points: %w", pass.name, err)
		} else {
			p.shader = sized
		}
	}
}

// lastBeforeRaster returns nil for a pass that is not a graphics pass.
func (p *templatePass) lastBeforeRaster() *templateStage {
	const feeding = reflect.StageVertex | reflect.StageTessellationEvaluation | reflect.StageGeometry | reflect.StageMesh
	for i, s := range slices.Backward(p.stages) {
		if s.stage&feeding != 0 {
			return &p.stages[i]
		}
	}
	return nil
}

func (k *linking) drawsPoints(pass *templatePass, last reflect.Stage) bool {
	s := pass.stateWith(&k.def.State)
	switch {
	case s.Polygon == state.Corners:
		return true
	case last == reflect.StageVertex:
		return s.Topology == state.Points
	}
	makesPoints := spirv.ExecutionModeOutputPoints
	if last == reflect.StageTessellationEvaluation {
		makesPoints = spirv.ExecutionModePointMode // which either tessellation stage may say
	}
	return slices.ContainsFunc(pass.stages, func(s templateStage) bool {
		modes := k.parts[s.main].Reflection.EntryPoints[0].Modes
		return slices.ContainsFunc(modes, func(m reflect.Mode) bool { return m.Mode == makesPoints })
	})
}

// withPointSize returns the variant of a main module whose points are a pixel
// wide unless it, or a layer, says otherwise.
func (l *Loader) withPointSize(base *shader) (*shader, error) {
	version := xxh3.Hash128(append(slices.Clone(base.version[:]), "point size"...)).Bytes()
	return l.variants.Get(version, func(source.Anchor) (*shader, error) {
		m, err := pointsize.Default(base.source, &base.Reflection.EntryPoints[0])
		if err != nil {
			return nil, err
		}
		return newShader(base.name, m, nil, version)
	})
}
