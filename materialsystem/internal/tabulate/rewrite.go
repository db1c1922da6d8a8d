package tabulate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// Plan says how to rewrite one stage.
type Plan struct {
	// Set is the table's. Places holds, by binding, the variables that the module has there.
	Set    uint32
	Places map[uint32]Place
	// ReadsTexels says that the table is a uniform texel buffer, and not a storage buffer.
	ReadsTexels bool
	// Textures is where the array of textures is.
	Textures shaderlink.Slot

	// Row is the function that returns the row's number. Without one, a fragment
	// stage takes it from RowLocation, where a stage with HandsOnRow puts it.
	Row         spirv.ID
	RowLocation uint32
	HandsOnRow  bool

	Choices []Choice
	// Memories holds, by seat, the variables of which each occurrence of a layer needs its own.
	Memories map[int]Memory
}

// Uses says what a rewritten stage needs.
type Uses struct {
	Table bool
	// HandedRow says that the stage before must hand on the row.
	HandedRow bool
}

// ErrNoRow says that a stage needs a row, and has no way to find it.
var ErrNoRow = errors.New("it reads parameters, and cannot tell from which row; define uint sinterRow() in it")

// ErrTextureUse is wrapped by the error for code that needs its textures in bindings of their own.
var ErrTextureUse = errors.New("its textures cannot be in a shared array")

// rewriter makes one module.
type rewriter struct {
	*spv.Editor
	Plan
	b     *spirv.Builder
	index *spv.Index
	uint  spirv.ID
	// entryPoint is the offset of the OpEntryPoint, and main the span of its function.
	entryPoint int
	main       spirv.Span

	// blocks and textures hold the variables that the table replaces.
	blocks, textures map[spirv.ID]Place
	// gone holds those, and the pointers into the blocks.
	gone map[spirv.ID]bool
	// added holds the new variables that the entry point must list.
	added []spirv.ID
	// table is the buffer. The others are Private, and hold offsets into it.
	table, values, look, entry spirv.ID
}

// Rewrite returns a module, which has one entry point, as a plan has it. Ids keep their numbers.
func Rewrite(m *spirv.Module, plan Plan) (*spirv.Module, Uses, error) {
	r := &rewriter{Editor: spv.NewEditor(m), Plan: plan, index: spv.NewIndex(m), gone: map[spirv.ID]bool{}}
	r.findVariables()
	uses := Uses{Table: len(r.gone)+len(plan.Choices) > 0}
	if !uses.Table && !plan.HandsOnRow {
		return m, uses, nil
	}
	r.entryPoint = m.Section(spirv.SectionEntryPoints).Start
	r.main = spv.FunctionSpan(m, m.At(r.entryPoint).ID(2))
	r.b = r.Add()
	r.uint = r.b.Uint(32)
	uses.HandedRow = plan.Row == 0
	if err := r.rewrite(uses.Table); err != nil {
		return nil, uses, err
	}
	rewritten, err := r.Finish()
	return rewritten, uses, err
}

func (r *rewriter) rewrite(readsTable bool) error {
	start := r.Before(spv.AfterVariables(r.Module, r.main))
	row, err := r.findRow(start)
	if err != nil {
		return err
	}
	if readsTable {
		r.openRow(start, row)
	}
	if err := errors.Join(r.readUniforms(), r.indexTextures()); err != nil {
		return err
	}
	r.chooseLayers()
	r.dropGone()
	r.listVariables()
	return nil
}

func (r *rewriter) findVariables() {
	r.blocks = map[spirv.ID]Place{}
	r.textures = map[spirv.ID]Place{}
	for id, set := range spv.Decorated(r.Module, spirv.DecorationDescriptorSet) {
		binding, _ := r.index.Decoration(id, spirv.DecorationBinding)
		place, isPlaced := r.Places[binding]
		if set[0] != r.Set || !isPlaced {
			continue
		}
		r.gone[id] = true
		if place.Kind == Textures {
			r.textures[id] = place
		} else {
			r.blocks[id] = place
		}
	}
}

// variable declares one, which may start as a constant, and lists it if the version asks for that.
func (r *rewriter) variable(class spirv.StorageClass, typ, initial spirv.ID, name string) spirv.ID {
	var id spirv.ID
	if initial == 0 {
		id = r.b.Variable(class, typ)
	} else {
		id = r.b.VariableWith(class, typ, initial)
	}
	r.b.Name(id, name)
	if spv.IsStageClass(class) || r.Module.Version() >= spirv.Version1_4 {
		r.added = append(r.added, id)
	}
	return id
}

func (r *rewriter) bind(variable spirv.ID, slot shaderlink.Slot) {
	r.b.Decorate(variable, spirv.DecorationDescriptorSet, slot.Set)
	r.b.Decorate(variable, spirv.DecorationBinding, slot.Binding)
}

// firstIn returns the first id of an instruction that is among some, or 0.
func firstIn[T any](m *spirv.Module, at int, ids map[spirv.ID]T) spirv.ID {
	for i := range m.IDs(spv.SpanOf(at, m.At(at))) {
		id := spirv.ID(m.Words()[i])
		if _, isAmong := ids[id]; isAmong {
			return id
		}
	}
	return 0
}

// dropGone removes the variables that the table replaces, and all that is said about them.
func (r *rewriter) dropGone() {
	m := r.Module
	for at, in := range m.Insts(spirv.Span{Start: m.Section(spirv.SectionNames).Start, End: m.All().End}) {
		switch in.Op() {
		case spirv.OpVariable, spirv.OpName, spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString, spirv.OpExtInst:
			if firstIn(m, at, r.gone) != 0 {
				r.Drop(at)
			}
		}
	}
}

func (r *rewriter) listVariables() {
	in := r.Module.At(r.entryPoint)
	_, first := in.Text(3)
	operands := slices.Clone(in[1:first])
	for _, id := range append(spv.IDs(in[first:]), r.added...) {
		if !r.gone[id] {
			operands = append(operands, uint32(id))
		}
	}
	r.Replace(r.entryPoint).Emit(spirv.OpEntryPoint, operands...)
}

// describe names a variable, or what a pointer leads into, for a message.
func (r *rewriter) describe(id spirv.ID) string {
	m := r.Module
	for spv.IsAccessChain(m.Def(id).Op()) || m.Def(id).Op() == spirv.OpCopyObject {
		id = m.Def(id).ID(3)
	}
	if name := r.index.Name(id); name != "" {
		return name
	}
	return fmt.Sprintf("a variable of type %s", r.index.Spell(m.Pointee(m.Def(id))))
}
