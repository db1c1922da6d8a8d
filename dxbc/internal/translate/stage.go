package translate

import (
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// geometry is what a geometry shader has declared.
type geometry struct {
	hasStreams bool
	topology   spirv.ExecutionMode
}

// finishInvocation hands on what a shader has computed, before it returns.
func (t *Translator) finishInvocation() {
	switch t.stage {
	case tokens.Geometry:
		// It hands on only what it emits, but the next stage may read all of its signature.
		t.declareAll(&t.outputs)
	case tokens.Hull:
		t.storePorts(&t.outputs, t.loadBuiltIn(spirv.BuiltInInvocationId, uints, 1).id, 0, t.outputRegister)
	default:
		t.storePorts(&t.outputs, 0, 0, t.outputRegister)
		t.storeSystemOutputs()
	}
	if t.isOrdered {
		t.f.Do(spirv.OpEndInvocationInterlockEXT)
	}
}

func (t *Translator) declareAll(s *signature) {
	for i := range s.ports {
		if s.ports[i].variable == 0 {
			t.declarePort(s, &s.ports[i])
		}
	}
}

func (t *Translator) geometryDeclaration(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.DclInputprimitive:
		t.once(inputPrimitive, tokens.Geometry)
		t.declarePrimitive(in.Bits(11, 6))
	case tokens.DclOutputtopology:
		t.declareTopology(in.Bits(11, 7))
	case tokens.DclMaxout:
		t.once(outputCount, tokens.Geometry)
		t.mode(spirv.ExecutionModeOutputVertices, max(t.within(t.word(0), 0, 1024), 1))
	case tokens.DclGsinstances:
		t.once(instanceCount, tokens.Geometry)
		t.mode(spirv.ExecutionModeInvocations, t.within(t.word(0), 1, 32))
	case tokens.DclStream:
		t.onlyIn(tokens.Geometry)
	default:
		return false
	}
	return true
}

func (t *Translator) declarePrimitive(number uint32) {
	primitives := [...]struct {
		mode     spirv.ExecutionMode
		vertices uint32
	}{
		1: {spirv.ExecutionModeInputPoints, 1}, 2: {spirv.ExecutionModeInputLines, 2}, 3: {spirv.ExecutionModeTriangles, 3},
		6: {spirv.ExecutionModeInputLinesAdjacency, 4}, 7: {spirv.ExecutionModeInputTrianglesAdjacency, 6},
	}
	if int(number) >= len(primitives) || primitives[number].vertices == 0 {
		t.fail("Vulkan's geometry shaders take points, lines or triangles, and not patches")
	}
	t.mode(primitives[number].mode)
	t.inputs.vertices = primitives[number].vertices
}

// declareTopology is called for each stream.
func (t *Translator) declareTopology(number uint32) {
	topologies := [...]spirv.ExecutionMode{1: spirv.ExecutionModeOutputPoints, 3: spirv.ExecutionModeOutputLineStrip, 5: spirv.ExecutionModeOutputTriangleStrip}
	if int(number) >= len(topologies) || topologies[number] == 0 {
		t.fail("unknown topology %d", number)
	}
	if t.topology != topologies[number] {
		t.once(outputTopology, tokens.Geometry)
		t.topology = topologies[number]
		t.mode(t.topology)
	}
}

// stageOperation translates an instruction that only one stage has.
func (t *Translator) stageOperation(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.Emit, tokens.EmitStream:
		t.emit(true, false)
	case tokens.Cut, tokens.CutStream:
		t.emit(false, true)
	case tokens.Emitthencut, tokens.EmitthencutStream:
		t.emit(true, true)
	case tokens.EvalCentroid, tokens.EvalSampleIndex, tokens.EvalSnapped:
		t.evaluate(in)
	case tokens.Sync:
		t.synchronise(in)
	case tokens.Abort: // which only a debugging device acts on
	default:
		return false
	}
	return true
}

func (t *Translator) emit(vertex, cut bool) {
	t.onlyIn(tokens.Geometry)
	var stream uint32
	if len(t.current.Operands) > 0 {
		stream = t.within(t.fixed(&t.current.Operands[0], 0), 0, 3)
	}
	do := func(plain, onStream spirv.Op) {
		if t.hasStreams {
			t.f.Do(onStream, t.b.ConstUint(stream))
		} else {
			t.f.Do(plain)
		}
	}
	if vertex {
		t.storePorts(&t.outputs, 0, uint8(stream), t.outputRegister)
		do(spirv.OpEmitVertex, spirv.OpEmitStreamVertex)
	}
	if cut {
		do(spirv.OpEndPrimitive, spirv.OpEndStreamPrimitive)
	}
}

// evaluate interpolates an input at another place in the pixel.
func (t *Translator) evaluate(in *tokens.Instruction) {
	from := &in.Operands[1]
	if t.stage != tokens.Pixel || from.File != tokens.Input || from.Dimensions != 1 {
		t.fail("it is for the inputs of a pixel shader")
	}
	op, operands := spirv.GLSLInterpolateAtCentroid, []spirv.ID{0}
	switch in.Opcode {
	case tokens.EvalSampleIndex:
		op = spirv.GLSLInterpolateAtSample
		operands = append(operands, t.read(&in.Operands[2], 1, ints).id)
	case tokens.EvalSnapped:
		// The offset is four signed bits, in sixteenths of a pixel.
		sixteenths := t.with(spirv.OpShiftRightArithmetic, t.with(spirv.OpShiftLeftLogical, t.read(&in.Operands[2], 0b11, uints), 28), 28)
		offset := t.op(spirv.OpConvertSToF, floats, 2, sixteenths.id)
		op = spirv.GLSLInterpolateAtOffset
		operands = append(operands, t.binary(spirv.OpFMul, offset, t.splatFloat(offset, 1.0/16)).id)
	}
	at := func(number uint32) [4]lane {
		lanes := t.interfaceRegister(tokens.Input, number, 0, 0xf)
		for i := range t.inputs.ports {
			if p := &t.inputs.ports[i]; p.Register == number && !p.isBuiltIn && !p.isFlat() {
				operands[0] = p.variable
				moved := value{t.f.GLSL(op, t.typeOf(floats, p.width()), operands...), floats, p.width()}.lanes()
				copy(lanes[p.first():], moved[:p.width()])
			}
		}
		return lanes
	}
	index := t.subscript(from, 0)
	if index.isConstant() {
		t.writeSwizzled(&in.Operands[0], from, at(index.bits()))
		return
	}
	t.writeSwizzled(&in.Operands[0], from, t.pick(from, index, at))
}

func (t *Translator) synchronise(in *tokens.Instruction) {
	waits, shared, groupViews, allViews := in.Bits(11, 1) != 0, in.Bits(12, 1) != 0, in.Bits(13, 1) != 0, in.Bits(14, 1) != 0
	if waits || shared {
		t.onlyIn(tokens.Compute)
	}
	scope := spirv.ScopeWorkgroup
	if allViews || t.stage != tokens.Compute {
		scope = spirv.ScopeDevice
	}
	var memory spirv.MemorySemantics
	if shared {
		memory |= spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsWorkgroupMemory
	}
	if groupViews || allViews {
		memory |= spirv.MemorySemanticsAcquireRelease | spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsImageMemory
	}
	switch {
	case waits:
		t.f.Do(spirv.OpControlBarrier, t.b.ConstUint(uint32(spirv.ScopeWorkgroup)), t.b.ConstUint(uint32(scope)), t.b.ConstUint(uint32(memory)))
	case memory != 0:
		t.f.Do(spirv.OpMemoryBarrier, t.b.ConstUint(uint32(scope)), t.b.ConstUint(uint32(memory)))
	}
}
