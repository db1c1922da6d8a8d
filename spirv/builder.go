package spirv

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/grammar"
)

// Builder makes a module. It keeps a stream for each section, so calls may
// come in any order; it returns the same id for equal types and constants; and
// [Builder.Build] declares the capabilities and extensions that the stages and
// instructions call for. Mistakes surface as Build's error.
//
// A Builder is for one goroutine at a time.
type Builder struct {
	version    Version
	bound      ID
	streams    [SectionCount][]uint32
	addressing AddressingModel
	memory     MemoryModel
	interned   map[string]ID
	functions  []*Function
	err        error
}

// NewBuilder starts an empty shader module with logical addressing and the
// GLSL450 memory model.
func NewBuilder(version Version) *Builder {
	b := &Builder{version: version, bound: 1, memory: MemoryModelGLSL450, interned: map[string]ID{}}
	b.Capability(CapabilityShader)
	return b
}

// NewID reserves an id.
func (b *Builder) NewID() ID {
	b.bound++
	return b.bound - 1
}

// Emit appends any instruction to a section. The operands are raw words,
// result type and result included.
func (b *Builder) Emit(section Section, op Op, operands ...uint32) {
	b.streams[section] = b.appendInst(b.streams[section], op, operands)
}

const maxInstWords = 0xffff

func (b *Builder) appendInst(words []uint32, op Op, operands []uint32) []uint32 {
	if len(operands) >= maxInstWords {
		b.err = fmt.Errorf("%v has %d operand words; an instruction holds at most %d", op, len(operands), maxInstWords-1)
		return words
	}
	return AppendInst(words, op, operands...)
}

// define emits an instruction with a new result id. The operands leave the
// result out.
func (b *Builder) define(section Section, op Op, operands ...uint32) ID {
	id := b.NewID()
	if at := int(grammar.ShapeOf(uint16(op)).Result); at > 0 && at <= len(operands)+1 {
		operands = slices.Insert(slices.Clip(operands), at-1, uint32(id))
	}
	b.Emit(section, op, operands...)
	return id
}

// intern is define for an instruction that the module should hold only once.
func (b *Builder) intern(section Section, op Op, operands ...uint32) ID {
	key := string(asBytes(AppendInst(nil, op, operands...)))
	id, ok := b.interned[key]
	if !ok {
		id = b.define(section, op, operands...)
		b.interned[key] = id
	}
	return id
}

func idWords(head []uint32, ids []ID) []uint32 {
	for _, id := range ids {
		head = append(head, uint32(id))
	}
	return head
}

// Capability declares a capability that Build cannot infer.
func (b *Builder) Capability(c Capability) { b.intern(SectionCapabilities, OpCapability, uint32(c)) }

// Extension declares an extension that Build cannot infer.
func (b *Builder) Extension(name string) {
	b.intern(SectionExtensions, OpExtension, AppendText(nil, name)...)
}

// Import returns the id of an extended instruction set, such as [GLSLSet].
func (b *Builder) Import(name string) ID {
	return b.intern(SectionImports, OpExtInstImport, AppendText(nil, name)...)
}

// MemoryModel replaces the addressing and memory models.
func (b *Builder) MemoryModel(addressing AddressingModel, memory MemoryModel) {
	b.addressing, b.memory = addressing, memory
}

// EntryPoint makes fn an entry point. It lists the stage's inputs and outputs
// and, from SPIR-V 1.4, every other global variable that it uses. A fragment
// entry point gets OriginUpperLeft, which Vulkan requires.
func (b *Builder) EntryPoint(stage ExecutionModel, fn *Function, name string, variables ...ID) {
	b.Emit(SectionEntryPoints, OpEntryPoint, idWords(AppendText([]uint32{uint32(stage), uint32(fn.ID)}, name), variables)...)
	if stage == ExecutionModelFragment {
		b.ExecutionMode(fn, ExecutionModeOriginUpperLeft)
	}
}

// ExecutionMode sets a mode of an entry point, such as LocalSize, OutputVertices
// or Triangles. The operands are literals or ids, as the mode defines.
func (b *Builder) ExecutionMode(fn *Function, mode ExecutionMode, operands ...uint32) {
	op := OpExecutionMode
	if firstOperand(grammar.KindExecutionMode, uint32(mode)) == grammar.KindID {
		op = OpExecutionModeId
	}
	b.intern(SectionExecutionModes, op, append([]uint32{uint32(fn.ID), uint32(mode)}, operands...)...)
}

func firstOperand(kind grammar.Kind, value uint32) grammar.Kind {
	if e := kind.Enumerant(value); e != nil && len(e.Operands()) > 0 {
		return e.Operands()[0].Kind
	}
	return grammar.KindLiteral
}

// Text returns the id of an OpString.
func (b *Builder) Text(text string) ID {
	return b.intern(SectionSources, OpString, AppendText(nil, text)...)
}

// Name gives id a name for debuggers and reflection.
func (b *Builder) Name(id ID, name string) {
	b.Emit(SectionNames, OpName, AppendText([]uint32{uint32(id)}, name)...)
}

// MemberName names a struct's member.
func (b *Builder) MemberName(structure ID, member int, name string) {
	b.Emit(SectionNames, OpMemberName, AppendText([]uint32{uint32(structure), uint32(member)}, name)...)
}

// Decorate decorates id. The operands are literals or ids, as the decoration defines.
func (b *Builder) Decorate(id ID, d Decoration, operands ...uint32) {
	op := OpDecorate
	if firstOperand(grammar.KindDecoration, uint32(d)) == grammar.KindID {
		op = OpDecorateId
	}
	b.intern(SectionAnnotations, op, append([]uint32{uint32(id), uint32(d)}, operands...)...)
}

// MemberDecorate decorates a struct's member.
func (b *Builder) MemberDecorate(structure ID, member int, d Decoration, operands ...uint32) {
	b.intern(SectionAnnotations, OpMemberDecorate, append([]uint32{uint32(structure), uint32(member), uint32(d)}, operands...)...)
}

// Linkage marks a function or variable as imported or exported under a name.
func (b *Builder) Linkage(id ID, name string, linkage LinkageType) {
	b.Decorate(id, DecorationLinkageAttributes, append(AppendText(nil, name), uint32(linkage))...)
}

// Variable declares a global variable that holds a value of type pointee.
func (b *Builder) Variable(class StorageClass, pointee ID) ID {
	return b.define(SectionGlobals, OpVariable, uint32(b.Pointer(class, pointee)), uint32(class))
}

// Build returns the module so far, checked as [Parse] checks one.
func (b *Builder) Build(name string) (*Module, error) {
	m, err := b.assemble(name)
	if err != nil || !b.declareNeeds(m) {
		return m, err
	}
	return b.assemble(name)
}

func (b *Builder) assemble(name string) (*Module, error) {
	if b.err != nil {
		return nil, fmt.Errorf("%s: %w", name, b.err)
	}
	words := []uint32{Magic, uint32(b.version), 0, uint32(b.bound), 0}
	for section, stream := range b.streams {
		switch Section(section) {
		case SectionMemoryModel:
			words = AppendInst(words, OpMemoryModel, uint32(b.addressing), uint32(b.memory))
		case SectionFunctions:
			for _, defined := range []bool{false, true} { // declarations come first
				for _, f := range b.functions {
					if defined == (f.entry != 0) {
						words = f.appendTo(words)
					}
				}
			}
		}
		words = append(words, stream...)
	}
	return FromWords(name, words)
}
