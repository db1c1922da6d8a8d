package spv

import (
	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/needs"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/writer"
	"github.com/sinter/sinter/spirv"
)

// adopt tells the core what the module already declares.
func (e *Editor) adopt() {
	m := e.Module
	strides := map[spirv.ID]uint32{}
	isSpecial := make([]bool, m.Bound()) // decorated, so not the same as its plain twin
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if Decorates(in, spirv.DecorationArrayStride) {
			strides[in.ID(1)] = in[3]
		} else {
			isSpecial[in[1]] = true
		}
	}
	adopt := func(in spirv.Inst) {
		id := in.Result()
		key := writer.Key{Opcode: uint16(in.Op()), Stride: strides[id], Operands: in[1:]}
		if at := int(grammar.ShapeOf(key.Opcode).Result); at != 0 {
			key.Operands = e.core.Operands(in[at+1:], in[1:at]...)
		}
		e.core.Adopt(key, uint32(id))
	}
	for _, in := range m.Insts(spirv.Span{Start: spirv.HeaderWords, End: m.Section(spirv.SectionImports).End}) {
		adopt(in)
	}
	for _, in := range m.Insts(m.Section(spirv.SectionExecutionModes)) {
		adopt(in)
	}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if isShared(in.Op()) && !isSpecial[in.Result()] {
			adopt(in)
		}
	}
}

// isShared reports whether two globals of an opcode are the same if their operands are.
func isShared(op spirv.Op) bool {
	switch op {
	case spirv.OpTypeStruct, spirv.OpTypeForwardPointer:
		return false
	case spirv.OpTypeAccelerationStructureKHR, spirv.OpTypeRayQueryKHR:
		return true
	}
	return op >= spirv.OpTypeVoid && op <= spirv.OpConstantNull
}

// AddNote adds a note to a module that is being built, or to [Editor.Add].
func AddNote(b *spirv.Builder, n notes.Note) { new(NoteWriter).Add(b, n) }

// NoteWriter is [AddNote] for many notes of one module. The zero value is ready.
type NoteWriter struct{ set spirv.ID }

// Add adds a note.
func (w *NoteWriter) Add(b *spirv.Builder, n notes.Note) {
	if w.set == 0 {
		w.set = b.Import(notes.SetName)
	}
	instruction, text := n.AppendText(make([]byte, 0, 64))
	void, content := b.Void(), b.Text(string(text))
	b.Emit(spirv.SectionFunctions, spirv.OpExtInst, uint32(void), uint32(b.NewID()), uint32(w.set), instruction, uint32(n.Target), uint32(content))
}

func isNote(m *spirv.Module, in spirv.Inst) bool {
	if in.Op() != spirv.OpExtInst {
		return false
	}
	set, _ := m.Def(in.ID(3)).Text(2)
	return set == notes.SetName
}

// DeclareNeeds returns m with the capabilities and extensions that it lacks, or m itself if it lacks none.
func DeclareNeeds(m *spirv.Module) (*spirv.Module, error) {
	var finder needs.Finder
	finder.Reset(uint32(m.Version()), uint32(m.Bound()))
	finder.Scan(m.Words()[spirv.HeaderWords:])
	capabilities, extensions := finder.Missing()
	e := NewEditor(m)
	for _, c := range capabilities {
		e.Add().Capability(spirv.Capability(c))
	}
	for _, name := range extensions {
		e.Add().Extension(name)
	}
	return e.Finish()
}
