// Package translate turns a decoded Direct3D program into SPIR-V.
//
// It makes one pass. Registers have no types, so each component remembers which
// SPIR-V value it holds, and is converted only when an instruction wants another
// type (value.go). Registers reach their variables only where control flow
// divides or joins (register.go).
//
// What Vulkan leaves undefined and Direct3D does not is spelt out in the code
// that is written: see arithmetic.go, integer.go, buffer.go and texel.go.
package translate

import (
	"fmt"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// Options is what the host decides.
type Options struct {
	// Bind, if set, gives a register its descriptor, or reports false to leave it unassigned.
	Bind func(r Register) (set, binding uint32, ok bool)
	// ConstantRegisters is the least size of a constant buffer that is indexed by a variable.
	ConstantRegisters uint32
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
	module
	unit
	body
}

// reusable holds the arrays that the other parts cut their slices from.
type reusable struct {
	elements  []container.Element
	ports     []port
	registers []register
	dirty     []*register
	constants map[constantKey]spirv.ID
}

// module is what lasts for one file.
type module struct {
	options Options
	types   [kindCount][5]spirv.ID
	// described holds every resource that has a variable.
	described []*resource
	// rasterSamples is the constant that says how many samples the target has.
	rasterSamples spirv.ID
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
	resources    map[resourceKey]*resource
	uses         map[resourceKey]use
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

// Translate returns the module of a container.
func (t *Translator) Translate(name string, c *container.Container, options Options) (m *spirv.Module, err error) {
	t.start(options)
	defer func() {
		t.module, t.unit, t.body = module{}, unit{}, body{}
		switch problem := recover().(type) {
		case nil:
		case refusal:
			m, err = nil, problem.err
		default:
			panic(problem)
		}
	}()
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
		t.memory.constants = map[constantKey]spirv.ID{}
	}
	t.b.Reset(spirv.Version1_3)
	clear(t.memory.constants)
	t.options = options
}

// load decodes a program, and starts a unit for it.
func (t *Translator) load(c *container.Container) {
	t.unit = unit{features: c.Features}
	t.check(t.program.Decode(c.Code))
	t.stage = t.program.Stage
	var err error
	t.definitions, err = c.Definitions.ReadDefinitions()
	t.check(err)
	t.isAllPrecise = t.program.Version >= 0x50 // until its flags allow refactoring
	t.survey()
}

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
	list := t.program.Instructions
	for i := range list {
		t.current = &list[i]
		t.position = i
		t.instruction(t.current)
	}
	t.endBody()
	t.current = nil
	t.checkSubroutines()
}

func (t *Translator) instruction(in *tokens.Instruction) {
	if t.declaration(in) || t.controlFlow(in) {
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

func (t *Translator) mode(mode spirv.ExecutionMode, operands ...uint32) {
	if t.entry == nil {
		t.fail("a library cannot have it")
	}
	t.b.ExecutionMode(t.entry, mode, operands...)
}
