// Package translate turns a decoded Direct3D program into SPIR-V.
//
// It makes one pass. Registers have no types, so each component remembers which
// SPIR-V value it holds, and is converted only when an instruction wants another
// type (value.go). Registers reach their variables only where control flow
// divides or joins (register.go).
//
// The builder is trusted, so nothing parses the result again. The tests of package
// dxbc do, for every module that they make, and so does its fuzzing.
//
// What Vulkan leaves undefined and Direct3D does not is spelt out in the code
// that is written: see arithmetic.go, integer.go, buffer.go and texel.go.
package translate

import (
	"fmt"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/writer"
	"github.com/sinter/sinter/spirv"
)

// Options is what the host decides.
type Options struct {
	// Bind, if set, gives a register its descriptor, or reports false to leave it unassigned.
	Bind func(r Register) (set, binding uint32, ok bool)
	// ConstantRegisters is the least size of a constant buffer that is indexed by a variable.
	ConstantRegisters uint32
	IgnoreChecksum    bool
}

// Register identifies a resource. Its Letter is b, t, s, u, or c for the counter of a view.
type Register struct {
	Letter        byte
	Space, Number uint32
}

// Translator translates one file at a time, and keeps its memory for the next.
type Translator struct {
	b       *spirv.Builder
	program tokens.Program
	memory  reusable
	lists
	module
	unit
	body
}

// reusable holds the memory that the other parts cut their slices from.
type reusable struct {
	file   container.Container
	summer container.Summer
	// decoded is the current instruction, and ahead one that is looked at before its turn.
	decoded, ahead tokens.Instruction

	elements  []container.Element
	ports     []port
	registers []register
	dirty     []*register

	allResources slab[resource]
	layouts      slab[layout]
	members      []member
	// names holds the text of those that the file does not give.
	names []byte
}

// release drops the chunks and names that the memory holds, which are views of a file.
func (t *Translator) release() {
	clear(t.described)
	t.described = t.described[:0]
	t.resources.reset()
	m := &t.memory
	m.file = container.Container{}
	clear(m.elements)
	clear(m.members)
	m.elements = m.elements[:0]
	m.members = m.members[:0]
	m.names = m.names[:0]
	m.allResources.reset()
	m.layouts.reset()
}

// module is what lasts for one file.
type module struct {
	options Options
	types   [kindCount][5]spirv.ID
	// rasterSamples is the constant that says how many samples the target has.
	rasterSamples spirv.ID
	notes         spv.NoteWriter
}

// unit is what lasts for one program: a shader, or a function of a library.
type unit struct {
	stage       tokens.Stage
	features    uint32
	definitions container.Definitions
	// current is the instruction that errors are about.
	current *tokens.Instruction
	entry   *spirv.Function

	isAllPrecise bool
	isOrdered    bool // it has rasteriser-ordered views
	// subroutines holds the function of each label. If there are any, registers are global.
	subroutines     map[uint32]*subroutine
	immediates      array
	samplePositions array
	tempCount       int
	hasLayout       layoutPart
	stageInterface
	hull
	geometry
}

// lists are emptied, and keep their memory.
type lists struct {
	// described holds every resource of the file that has a variable.
	described []*resource

	// The rest last for one unit.
	resources byKey[*resource]
	uses      byKey[use]
	// builtIns holds the variables of built-in inputs and outputs.
	builtIns           []builtInVariable
	interfaceVariables []spirv.ID
	// open holds the constructs of the body that have not ended.
	open []construct
}

// refusal is what a Translator panics with, to leave its many layers at once.
type refusal struct{ err error }

func (t *Translator) fail(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	if t.current != nil {
		err = &container.Error{Offset: t.current.Offset, Reason: t.current.Opcode.String() + ": " + err.Error()}
	}
	panic(refusal{err})
}

func (t *Translator) check(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Translate returns the module of a file, to which it keeps no reference.
func (t *Translator) Translate(name string, file []byte, options Options) (m *spirv.Module, err error) {
	t.start(options)
	defer func() {
		t.module, t.unit, t.body = module{}, unit{}, body{}
		t.release()
		switch problem := recover().(type) {
		case nil:
		case refusal:
			m, err = nil, problem.err
		default:
			panic(problem)
		}
	}()
	c := &t.memory.file
	t.check(c.Read(file, 0))
	if !options.IgnoreChecksum {
		t.check(t.memory.summer.Verify(file))
	}
	if c.Code.Data != nil {
		t.shader(c)
	} else {
		t.library(c)
	}
	t.current = nil
	t.assignBindings()
	return t.b.Build(name)
}

func (t *Translator) start(options Options) {
	if t.b == nil {
		t.b = spirv.NewBuilder(spirv.Version1_3)
		(*writer.Writer)(t.b).Trust()
	}
	t.b.Reset(spirv.Version1_3)
	t.options = options
}

// load opens a program in an empty unit.
func (t *Translator) load(c *container.Container) {
	t.features = c.Features
	t.resources.reset()
	t.uses.reset()
	t.builtIns = t.builtIns[:0]
	t.interfaceVariables = t.interfaceVariables[:0]
	t.check(t.program.Open(&c.Code))
	t.stage = t.program.Stage
	if c.Definitions.Data != nil {
		var err error
		t.definitions, err = c.Definitions.ReadDefinitions()
		t.check(err)
	}
	t.isAllPrecise = t.program.Version >= 0x50 // until its flags allow refactoring
	t.survey()
}

// peek decodes an instruction out of turn. The result lasts until the next call.
func (t *Translator) peek(position int) *tokens.Instruction {
	t.check(t.program.Read(position, &t.memory.ahead))
	return &t.memory.ahead
}

// rest returns the words after the current instruction's operands.
func (t *Translator) rest() []uint32 { return t.program.Rest(t.current) }

var executionModels = [...]spirv.ExecutionModel{
	tokens.Pixel: spirv.ExecutionModelFragment, tokens.Vertex: spirv.ExecutionModelVertex, tokens.Geometry: spirv.ExecutionModelGeometry,
	tokens.Hull: spirv.ExecutionModelTessellationControl, tokens.Domain: spirv.ExecutionModelTessellationEvaluation,
	tokens.Compute: spirv.ExecutionModelGLCompute,
}

func (t *Translator) shader(c *container.Container) {
	t.load(c)
	if t.stage == tokens.Library {
		t.fail("it is one function of a library, without the container around it")
	}
	t.readSignatures(c)
	t.entry = t.b.Function(t.b.Void())
	t.b.Name(t.entry.ID, "main")
	t.startBody(t.entry, mainBody)
	t.instructions()
	if t.stage == tokens.Hull {
		t.runPhases()
	}
	t.checkLayout()
	t.b.EntryPoint(executionModels[t.stage], t.entry, "main", t.interfaceVariables...)
}

// instructions translates the whole program, and ends the body that it is then in.
func (t *Translator) instructions() {
	in := &t.memory.decoded
	t.current = in
	for i := range t.program.Len() {
		t.check(t.program.Read(i, in))
		t.position = i
		t.instruction(in)
	}
	t.endBody()
	t.current = nil
	t.checkSubroutines()
}

func (t *Translator) instruction(in *tokens.Instruction) {
	hasResult := tokens.Shapes[in.Opcode].Destinations > 0 // as no declaration and no jump has
	if !hasResult && t.declaration(in) || t.isSkipped(in.Opcode) || !hasResult && t.controlFlow(in) {
		return
	}
	t.isPrecise = t.isAllPrecise || in.Bits(19, 4) != 0
	if !t.arithmetic(in) && !t.integer(in) && !t.texture(in) && !t.buffer(in) && !t.double(in) && !t.stageOperation(in) {
		t.fail("it is not supported")
	}
}

// onlyIn refuses the current instruction outside a stage.
func (t *Translator) onlyIn(stage tokens.Stage) {
	// A library's function may be called from a pixel shader, and the linker checks that it is.
	if t.stage != stage && (t.stage != tokens.Library || stage != tokens.Pixel) {
		t.fail("it cannot be in this kind of shader")
	}
}

// decorate is for a decoration that id cannot have yet, so that the builder need not search for it.
func (t *Translator) decorate(id spirv.ID, d spirv.Decoration, literal ...uint32) {
	operands := append(make([]uint32, 0, 3), uint32(id), uint32(d))
	t.b.Emit(spirv.SectionAnnotations, spirv.OpDecorate, append(operands, literal...)...)
}

func (t *Translator) decorateMember(structure spirv.ID, member int, d spirv.Decoration, literal ...uint32) {
	operands := append(make([]uint32, 0, 4), uint32(structure), uint32(member), uint32(d))
	t.b.Emit(spirv.SectionAnnotations, spirv.OpMemberDecorate, append(operands, literal...)...)
}

func (t *Translator) mode(mode spirv.ExecutionMode, operands ...uint32) {
	if t.entry == nil {
		t.fail("a library cannot have it")
	}
	t.b.ExecutionMode(t.entry, mode, operands...)
}
