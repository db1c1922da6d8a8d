package spirv

import (
	"fmt"
	"unsafe"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/writer"
)

// Builder makes a module. It keeps a stream for each section, so calls may
// come in any order; it returns the same id for equal types and constants; and
// [Builder.Build] lists each entry point's variables, and declares the
// capabilities and extensions that the stages, types and instructions call for.
// Mistakes surface as Build's error.
//
// A Builder is for one goroutine at a time. To make many modules quickly, keep
// one and [Builder.Reset] it: writing instructions then allocates nothing.
type Builder writer.Writer

func (b *Builder) core() *writer.Writer { return (*writer.Writer)(b) }

// NewBuilder starts an empty shader module with logical addressing and the
// GLSL450 memory model.
func NewBuilder(version Version) *Builder {
	b := new(Builder)
	b.Reset(version)
	return b
}

// Reset makes b as good as new, but keeps its memory. The modules that it has
// built stay whole; its ids and functions must not be used again.
func (b *Builder) Reset(version Version) {
	b.core().Reset(uint32(version), 1)
	b.MemoryModel(AddressingModelLogical, MemoryModelGLSL450)
}

// NewID reserves an id.
func (b *Builder) NewID() ID { return ID(b.core().NewID()) }

// Emit appends any instruction to a section. The operands are raw words,
// result type and result included.
func (b *Builder) Emit(section Section, op Op, operands ...uint32) {
	b.core().Emit(grammar.Place(section), uint16(op), operands)
}

// define emits a global with a new result id. The operands leave the result out.
func (b *Builder) define(op Op, operands []uint32) ID {
	return ID(b.core().Define(grammar.Globals, uint16(op), operands))
}

// intern emits an instruction that the module should hold only once, and returns
// its result, if it has one. The operands leave the result out.
func (b *Builder) intern(section Section, op Op, operands ...uint32) ID {
	id, _ := b.core().Intern(grammar.Place(section), writer.Key{Opcode: uint16(op), Operands: operands})
	return ID(id)
}

// idWords views ids as words.
func idWords(ids []ID) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.SliceData(ids)), len(ids))
}

// Capability declares a capability that Build cannot infer, such as VariablePointers.
func (b *Builder) Capability(c Capability) { b.intern(SectionCapabilities, OpCapability, uint32(c)) }

// Extension declares an extension that Build cannot infer.
func (b *Builder) Extension(name string) {
	b.intern(SectionExtensions, OpExtension, b.core().Text(name)...)
}

// Import returns the id of an extended instruction set, such as [GLSLSet].
func (b *Builder) Import(name string) ID {
	return b.intern(SectionImports, OpExtInstImport, b.core().Text(name)...)
}

// MemoryModel replaces the addressing and memory models.
func (b *Builder) MemoryModel(addressing AddressingModel, memory MemoryModel) {
	b.core().Clear(grammar.MemoryModel)
	b.Emit(SectionMemoryModel, OpMemoryModel, uint32(addressing), uint32(memory))
}

// EntryPoint makes fn an entry point. Build lists the inputs and outputs that
// its code uses and, from SPIR-V 1.4, the other global variables too. Pass any
// that should be listed even if they are not used. A fragment entry point gets
// OriginUpperLeft, which Vulkan requires.
func (b *Builder) EntryPoint(stage ExecutionModel, fn *Function, name string, variables ...ID) {
	head := b.core().Text(name, uint32(stage), uint32(fn.ID))
	b.Emit(SectionEntryPoints, OpEntryPoint, b.core().Operands(idWords(variables), head...)...)
	if stage == ExecutionModelFragment {
		b.ExecutionMode(fn, ExecutionModeOriginUpperLeft)
	}
}

// ExecutionMode sets a mode of an entry point, such as LocalSize, OutputVertices
// or Triangles. The operands are literals or ids, as the mode defines.
func (b *Builder) ExecutionMode(fn *Function, mode ExecutionMode, operands ...uint32) {
	op := OpExecutionMode
	if takesIDs(grammar.KindExecutionMode, uint32(mode)) {
		op = OpExecutionModeId
	}
	b.intern(SectionExecutionModes, op, b.core().Operands(operands, uint32(fn.ID), uint32(mode))...)
}

// takesIDs reports whether the operands of an enumerant are ids.
func takesIDs(kind grammar.Kind, value uint32) bool {
	e := kind.Enumerant(value)
	return e != nil && len(e.Operands()) > 0 && e.Operands()[0].Kind == grammar.KindID
}

// Text returns the id of an OpString.
func (b *Builder) Text(text string) ID {
	return b.intern(SectionSources, OpString, b.core().Text(text)...)
}

// Name gives id a name for debuggers and reflection.
func (b *Builder) Name(id ID, name string) {
	b.core().EmitText(grammar.Names, uint16(OpName), name, uint32(id))
}

// MemberName names a struct's member.
func (b *Builder) MemberName(structure ID, member int, name string) {
	b.core().EmitText(grammar.Names, uint16(OpMemberName), name, uint32(structure), uint32(member))
}

// Decorate decorates id. The operands are literals or ids, as the decoration defines.
func (b *Builder) Decorate(id ID, d Decoration, operands ...uint32) {
	op := OpDecorate
	if takesIDs(grammar.KindDecoration, uint32(d)) {
		op = OpDecorateId
	}
	b.intern(SectionAnnotations, op, b.core().Operands(operands, uint32(id), uint32(d))...)
}

// MemberDecorate decorates a struct's member.
func (b *Builder) MemberDecorate(structure ID, member int, d Decoration, operands ...uint32) {
	b.intern(SectionAnnotations, OpMemberDecorate, b.core().Operands(operands, uint32(structure), uint32(member), uint32(d))...)
}

// DecorateString gives id a decoration that takes a string, such as
// UserSemantic. Before SPIR-V 1.4 that takes one of Google's extensions.
func (b *Builder) DecorateString(id ID, d Decoration, text string) {
	b.intern(SectionAnnotations, OpDecorateString, b.core().Text(text, uint32(id), uint32(d))...)
}

// MemberDecorateString is DecorateString for a struct's member.
func (b *Builder) MemberDecorateString(structure ID, member int, d Decoration, text string) {
	b.intern(SectionAnnotations, OpMemberDecorateString, b.core().Text(text, uint32(structure), uint32(member), uint32(d))...)
}

// Linkage marks a function or variable as imported or exported under a name.
func (b *Builder) Linkage(id ID, name string, linkage LinkageType) {
	head := b.core().Text(name, uint32(id), uint32(DecorationLinkageAttributes))
	b.intern(SectionAnnotations, OpDecorate, b.core().Operands([]uint32{uint32(linkage)}, head...)...)
}

// Variable declares a global variable that holds a value of type pointee.
func (b *Builder) Variable(class StorageClass, pointee ID) ID {
	pointer, id := b.Pointer(class, pointee), b.NewID()
	b.Emit(SectionGlobals, OpVariable, uint32(pointer), uint32(id), uint32(class))
	return id
}

// VariableWith is Variable for one that starts as a constant.
func (b *Builder) VariableWith(class StorageClass, pointee, initial ID) ID {
	pointer, id := b.Pointer(class, pointee), b.NewID()
	b.Emit(SectionGlobals, OpVariable, uint32(pointer), uint32(id), uint32(class), uint32(initial))
	return id
}

// Build returns the module so far, checked as [Parse] checks one.
func (b *Builder) Build(name string) (*Module, error) {
	w := b.core()
	size := HeaderWords + w.Complete()
	if err := w.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// As in Parse, one allocation holds the words and their index.
	memory := make([]uint32, size+indexWords(int(w.Bound()), size))
	words := append(memory[:0:size], Magic, w.Version(), 0, w.Bound(), 0)
	var starts writer.Starts
	words = w.AppendModule(words, &starts)
	if w.IsTrusted() {
		return indexTrusted(name, words, memory[size:], &starts)
	}
	return parse(name, words, memory[size:])
}
