package translate

import (
	"math"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

const (
	maxPhases        = 255
	maxControlPoints = 32
)

// hull is what a hull shader has declared. Each phase becomes a function. Every
// invocation runs that of the control points, and then the first runs the others.
type hull struct {
	phases []phase
	// phase is the one being written.
	phase phase
	// patchRegisters last from one phase to the next.
	patchRegisters []register
	phaseInstance  spirv.ID
	maxFactor      value
}

type phase struct {
	function  spirv.ID
	isPatch   bool
	instances uint32
}

func (t *Translator) patchRegister(number uint32) *register {
	if t.patchRegisters == nil {
		t.patchRegisters = make([]register, container.Registers)
	}
	r := &t.patchRegisters[number]
	r.isGlobal = true
	return r
}

func (t *Translator) tessellationDeclaration(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.HSDecls:
		t.onlyIn(tokens.Hull)
	case tokens.HSControlPointPhase, tokens.HSForkPhase, tokens.HSJoinPhase:
		t.startPhase(in.Opcode != tokens.HSControlPointPhase)
	case tokens.DclHSForkPhaseInstanceCount, tokens.DclHSJoinPhaseInstanceCount:
		if !t.phase.isPatch {
			t.fail("it is in no fork or join phase")
		}
		t.phases[len(t.phases)-1].instances = t.within(t.word(0), 1, 4*container.Registers)
	case tokens.DclInputControlPointCount:
		t.once(inputCount, tokens.Hull, tokens.Domain)
		t.inputs.vertices = maxControlPoints // as Vulkan has it, whatever the patch holds
	case tokens.DclOutputControlPointCount:
		t.once(outputCount, tokens.Hull)
		t.outputs.vertices = max(t.within(in.Bits(11, 6), 0, maxControlPoints), 1)
		t.mode(spirv.ExecutionModeOutputVertices, t.outputs.vertices)
	case tokens.DclTessellatorDomain:
		t.once(domain, tokens.Hull, tokens.Domain)
		t.chooseMode(in.Bits(11, 2), spirv.ExecutionModeIsolines, spirv.ExecutionModeTriangles, spirv.ExecutionModeQuads)
	case tokens.DclTessellatorPartitioning:
		t.once(partitioning, tokens.Hull)
		// Powers of two are rounded to by the shader's own code.
		t.chooseMode(in.Bits(11, 3), spirv.ExecutionModeSpacingEqual, spirv.ExecutionModeSpacingEqual,
			spirv.ExecutionModeSpacingFractionalOdd, spirv.ExecutionModeSpacingFractionalEven)
	case tokens.DclTessellatorOutputPrimitive:
		t.once(tessellatorOutput, tokens.Hull)
		// Lines have no winding, but Vulkan wants one.
		t.chooseMode(in.Bits(11, 3), spirv.ExecutionModePointMode, spirv.ExecutionModeVertexOrderCw,
			spirv.ExecutionModeVertexOrderCw, spirv.ExecutionModeVertexOrderCcw)
	case tokens.DclHSMaxTessfactor:
		t.onlyIn(tokens.Hull)
		t.maxFactor = t.splatFloat(value{kind: floats, width: 1}, math.Float32frombits(t.word(0)))
	default:
		return false
	}
	return true
}

// chooseMode sets one of some modes, which are numbered from 1.
func (t *Translator) chooseMode(number uint32, modes ...spirv.ExecutionMode) {
	t.mode(modes[t.within(number, 1, uint32(len(modes)))-1])
}

func (t *Translator) startPhase(isPatch bool) {
	t.onlyIn(tokens.Hull)
	if len(t.phases) == maxPhases || !isPatch && len(t.phases) > 0 {
		t.fail("there are over %d phases, or the control points are not first", maxPhases)
	}
	t.endBody()
	f := t.b.Function(t.b.Void())
	t.phase = phase{function: f.ID, isPatch: isPatch, instances: 1}
	t.phases = append(t.phases, t.phase)
	if !isPatch {
		t.startBody(f, controlPointBody)
		return
	}
	if t.phaseInstance == 0 {
		t.phaseInstance = t.b.Variable(spirv.StorageClassPrivate, t.typeOf(uints, 1))
	}
	t.startBody(f, patchBody)
	t.forgetPatchRegisters()
}

func (t *Translator) forgetPatchRegisters() {
	for i := range t.patchRegisters {
		t.patchRegisters[i].run = 0
		t.patchRegisters[i].changed = 0
	}
}

// runPhases writes the entry point.
func (t *Translator) runPhases() {
	t.checkLayout()
	t.startBody(t.entry, mainBody)
	t.forgetPatchRegisters()
	invocation := t.loadBuiltIn(spirv.BuiltInInvocationId, uints, 1)
	phases := t.phases
	if len(phases) > 0 && !phases[0].isPatch {
		t.f.Value(spirv.OpFunctionCall, t.b.Void(), phases[0].function)
		phases = phases[1:]
	} else {
		t.passControlPoints(invocation)
	}
	t.declareAll(&t.outputs)

	// In this stage the barrier also makes the outputs visible.
	t.f.Do(spirv.OpControlBarrier, t.b.ConstUint(uint32(spirv.ScopeWorkgroup)), t.b.ConstUint(uint32(spirv.ScopeInvocation)), t.b.ConstUint(0))
	first := t.f.If(t.is(invocation, spirv.OpIEqual, 0).id)
	for _, p := range phases {
		for instance := range p.instances {
			t.f.Do(spirv.OpStore, t.phaseInstance, t.b.ConstUint(instance))
			t.f.Value(spirv.OpFunctionCall, t.b.Void(), p.function)
		}
	}
	t.storePorts(&t.patch, 0, 0, t.patchRegister)
	t.f.EndIf(first)
	t.f.Do(spirv.OpReturn)
}

// passControlPoints stands in for a phase of control points that the shader leaves out.
func (t *Translator) passControlPoints(invocation value) {
	t.declareAll(&t.outputs)
	for i := range t.outputs.ports {
		p := &t.outputs.ports[i]
		lanes, _ := t.loadRegister(&t.inputs, p.Register, invocation.id, p.Mask)
		t.storePort(&t.outputs, p, invocation.id, lanes)
	}
}
