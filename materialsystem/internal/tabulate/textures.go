package tabulate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// textureIndexer turns textures and samplers into elements of the shared array.
type textureIndexer struct {
	*rewriter
	// arrays holds, by the type of its elements, each variable at the array's binding.
	arrays map[spirv.ID]spirv.ID
	// differs holds what may be another descriptor in each invocation, and what leads to one.
	differs map[spirv.ID]bool
}

func (r *rewriter) indexTextures() error {
	if len(r.textures) == 0 {
		return nil
	}
	m := r.Module
	t := textureIndexer{rewriter: r, arrays: map[spirv.ID]spirv.ID{}, differs: map[spirv.ID]bool{}}
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		if firstIn(m, at, r.textures) == 0 || in.Op() == spirv.OpExtInst {
			continue
		}
		if err := t.redirect(at, in); err != nil {
			return err
		}
	}
	t.markNonUniform()
	if m.Version() < spirv.Version1_5 {
		r.b.Extension("SPV_EXT_descriptor_indexing")
	}
	r.b.Capability(spirv.CapabilityShaderNonUniform)
	r.b.Capability(spirv.CapabilityRuntimeDescriptorArray)
	r.b.Capability(spirv.CapabilitySampledImageArrayNonUniformIndexing)
	return nil
}

// redirect changes an instruction that names one or more of the textures.
func (t *textureIndexer) redirect(at int, in spirv.Inst) error {
	m := t.Module
	if spv.IsAccessChain(in.Op()) && len(in) == 5 {
		c := t.Replace(at)
		word := t.sum(c, t.wordOf(c, t.textures[in.ID(3)]), t.narrowed(c, in.ID(4)))
		t.point(c, in.Result(), m.Def(in.Type()).ID(3), word)
		return nil
	}
	c := t.Before(at)
	changed := t.Change(at)
	for i := range m.IDs(spv.SpanOf(at, in)) {
		variable := in.ID(i - at)
		place, isTexture := t.textures[variable]
		if !isTexture {
			continue
		}
		typ := m.Pointee(m.Def(variable))
		if m.Def(typ).Op() == spirv.OpTypeArray {
			return fmt.Errorf("%w: it hands on the whole of %s", ErrTextureUse, t.describe(variable))
		}
		pointer := t.NewID()
		t.point(c, pointer, typ, t.wordOf(c, place))
		changed[i-at] = uint32(pointer)
	}
	return nil
}

// point makes a result a pointer to the descriptor whose index is in a word.
func (t *textureIndexer) point(c spv.Cursor, result, typ, word spirv.ID) {
	if t.arrays[typ] == 0 {
		t.arrays[typ] = t.variable(spirv.StorageClassUniformConstant, t.b.Array(typ, 0, 0), 0, "sinterTextures")
		t.bind(t.arrays[typ], t.Textures)
	}
	index := t.word(c, word)
	c.Define(result, spirv.OpAccessChain, t.b.Pointer(spirv.StorageClassUniformConstant, typ), t.arrays[typ], index)
	t.differs[index] = true
	t.differs[result] = true
}

// markNonUniform decorates all that leads from an index to the operand of a
// sampling instruction, which is where drivers look. That may cross calls.
func (t *textureIndexer) markNonUniform() {
	m := t.Module
	for before := -1; before != len(t.differs); {
		before = len(t.differs)
		for _, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
			t.spread(in)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(t.differs)) {
		if !t.index.Has(id, spirv.DecorationNonUniform) {
			t.b.Decorate(id, spirv.DecorationNonUniform)
		}
	}
}

func (t *textureIndexer) spread(in spirv.Inst) {
	switch in.Op() {
	case spirv.OpLoad, spirv.OpCopyObject, spirv.OpImage:
		if t.mayDiffer(in.ID(3)) {
			t.differs[in.Result()] = true
		}
	case spirv.OpSampledImage:
		if t.mayDiffer(in.ID(3)) || t.mayDiffer(in.ID(4)) {
			t.differs[in.Result()] = true
		}
	case spirv.OpFunctionCall:
		t.spreadToParameters(in.ID(3), spv.IDs(in[4:]))
	}
}

func (t *textureIndexer) spreadToParameters(function spirv.ID, arguments []spirv.ID) {
	for _, in := range t.Module.Insts(spv.FunctionSpan(t.Module, function)) {
		if len(arguments) == 0 {
			return
		}
		if in.Op() != spirv.OpFunctionParameter {
			continue
		}
		if t.mayDiffer(arguments[0]) {
			t.differs[in.Result()] = true
		}
		arguments = arguments[1:]
	}
}

func (t *textureIndexer) mayDiffer(id spirv.ID) bool {
	_, isTexture := t.textures[id]
	return isTexture || t.differs[id]
}
