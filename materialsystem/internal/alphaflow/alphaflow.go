// Package alphaflow finds the textures whose alpha a fragment shader treats as
// visibility, as opposed to data such as a height or a gloss.
//
// It walks the shader once, calls included, and asks of each value what it comes
// to where a texture's alpha is 0. Only operations that keep the meaning "none
// of this is seen" pass the answer on: a product or a comparison does, and
// 1 - alpha does not. What it cannot follow counts as data.
package alphaflow

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Use is what a shader does with one texture's alpha.
type Use struct {
	// Cuts says that a low alpha discards the fragment.
	Cuts bool
	// Fades says that it scales the alpha of the first output, and Darkens that it scales or mixes its colour.
	Fades, Darkens bool
	// ReadsFullSize says that the shader asks for level 0 by name.
	ReadsFullSize bool
}

// A walk gives up at these limits, which only generated call trees reach.
const maxSteps, maxDepth = 1 << 21, 256

// Trace returns, by binding, the uses of the textures in one descriptor set.
func Trace(m *spirv.Module, entry *reflect.EntryPoint, set uint32) map[uint32]Use {
	var sampled []*reflect.Resource
	for _, r := range entry.Resources {
		if r.Set == set && (r.Descriptor == reflect.CombinedImageSampler || r.Descriptor == reflect.SampledImage) {
			sampled = append(sampled, r)
		}
	}
	uses := map[uint32]Use{}
	steps := 0
	flows := map[spirv.ID]*spv.Flow{}
	for batch := range slices.Chunk(sampled, 64) {
		w := &walker{module: m, values: make([]*value, m.Bound()), pointers: make([]pointer, m.Bound()), steps: steps, flows: flows}
		for i, r := range batch {
			w.values[r.ID] = &value{facts: facts{image: 1 << i}}
		}
		w.call(entry.Function, nil, condition{}, 0)
		steps = w.steps + m.Bound()
		color := w.firstOutput(entry)
		red := color.part(0).all()
		for i, r := range batch {
			has := func(t textures) bool { return t>>i&1 != 0 }
			uses[r.Binding] = Use{
				Cuts: has(w.cuts), ReadsFullSize: has(w.fullSize),
				Fades: has(color.part(3).all().low), Darkens: has(red.low | red.mixedOut),
			}
		}
		if steps > maxSteps {
			break
		}
	}
	return uses
}

func (w *walker) firstOutput(entry *reflect.EntryPoint) *value {
	for _, output := range entry.Outputs {
		if output.IsBuiltIn || output.Location != 0 || output.Index != 0 {
			continue
		}
		if output.Type.Kind == reflect.KindArray {
			return w.values[output.ID].part(0)
		}
		return w.values[output.ID]
	}
	return nil
}
