package needs

import "github.com/sinter/sinter/internal/grammar"

// operation applies the rules to an instruction that may stand in a function.
// It reports whether it has dealt with the grammar's demands as well.
func (f *Finder) operation(in []uint32, shape *grammar.Shape) (isCovered bool) {
	switch opcode := in[0] & 0xffff; {
	case opcode == opExtInst:
		f.needIf(isInterpolation(word(in, 4)) && f.fact(in[3]).traits&isGLSLSet != 0, capabilityInterpolationFunction)
	case opcode == opVariable:
		pointer := f.fact(in[1]).traits
		f.needIf(pointer&isRuntimeArray != 0, capabilityRuntimeDescriptorArray)
		f.needIf(in[3] == storageClassWorkgroup && pointer&isBlock != 0, capabilityWorkgroupMemoryExplicitLayoutKHR)
		return true // its pointer type has the same storage class
	case opcode == opUntypedVariableKHR:
		f.mayNeed(capabilityRuntimeDescriptorArray)
	case opcode == opStore, opcode == opCopyMemory:
		f.useWhole(in[1])
		f.useWhole(in[2])
	case opcode == opImageRead, opcode == opImageSparseRead:
		f.needIf(f.fact(in[3]).traits&isFormatless != 0, capabilityStorageImageReadWithoutFormat)
	case opcode == opImageWrite:
		f.needIf(f.fact(in[1]).traits&isFormatless != 0, capabilityStorageImageWriteWithoutFormat)
	case opcode == opControlBarrier:
		f.memoryScope(in[2])
	case opcode == opMemoryBarrier:
		f.memoryScope(in[1])
	case opcode == opAtomicStore:
		f.atomic(in[4], in[2])
	case isAtomic(opcode):
		f.atomic(in[1], in[4])
	case opcode == opAtomicFAddEXT:
		f.floatAtomic(in, capabilityAtomicFloat16AddEXT, capabilityAtomicFloat32AddEXT, capabilityAtomicFloat64AddEXT)
	case opcode == opAtomicFMinEXT, opcode == opAtomicFMaxEXT:
		f.floatAtomic(in, capabilityAtomicFloat16MinMaxEXT, capabilityAtomicFloat32MinMaxEXT, capabilityAtomicFloat64MinMaxEXT)
	case opcode >= opGroupNonUniformIAdd && opcode <= opGroupNonUniformLogicalXor && in[4] <= groupOperationExclusiveScan:
		f.hasReduction = true
		f.need(capabilityGroupNonUniformArithmetic)
		return true // the grammar would let the capabilities for ballots and clusters do
	case opcode >= opSDot && opcode <= opSUDotAccSat:
		f.dotProduct(in, len(in) > int(shape.Fixed))
	}
	return false
}

// isInterpolation takes the number of an instruction in GLSL.std.450.
func isInterpolation(number uint32) bool { return number >= 76 && number <= 78 }

// atomic takes the type or the value that an atomic instruction works on, and its scope.
func (f *Finder) atomic(data, scope uint32) {
	f.needIf(f.fact(data).traits&is64Bit != 0, capabilityInt64Atomics)
	f.memoryScope(scope)
}

func (f *Finder) floatAtomic(in []uint32, for16, for32, for64 uint32) {
	f.memoryScope(in[4])
	switch t := f.fact(in[1]).traits; {
	case t&isVector != 0:
		f.need(capabilityAtomicFloat16VectorNV)
	case t&hasFloat16 != 0:
		f.need(for16)
	case t&is64Bit != 0:
		f.need(for64)
	default:
		f.need(for32)
	}
}

func (f *Finder) memoryScope(id uint32) {
	scope := f.fact(id)
	isDevice := scope.traits&isConstant != 0 && scope.detail == scopeDevice
	f.needIf(isDevice && f.hasVulkanModel, capabilityVulkanMemoryModelDeviceScope)
}

func (f *Finder) dotProduct(in []uint32, isPacked bool) {
	f.mayNeed(capabilityDotProductInputAll, capabilityDotProductInput4x8Bit, capabilityDotProductInput4x8BitPacked)
	switch {
	case isPacked:
		f.need(capabilityDotProductInput4x8BitPacked)
	case f.fact(in[3]).traits&hasInt8 != 0:
		f.need(capabilityDotProductInput4x8Bit)
	default:
		f.need(capabilityDotProductInputAll)
	}
}

// follow works out the fact of an instruction's result, and applies the rules that depend on it.
func (f *Finder) follow(in []uint32, shape *grammar.Shape) {
	opcode := in[0] & 0xffff
	result := f.fact(in[2])
	if opcode != opConstant {
		f.derive(in[2], in[1], 0)
	}
	switch opcode {
	case opAccessChain, opInBoundsAccessChain:
		f.pickDescriptor(in)
		f.pickBuiltIn(in)
		f.carryIndexing(result, in[3])
	case opImageTexelPointer:
		f.carryIndexing(result, in[3])
	case opLoad, opCopyObject, opImage, opSampledImage:
		if opcode == opLoad {
			f.useWhole(in[3])
		}
		if result.traits&anyKind != 0 {
			f.carryIndexing(result, in[3])
		}
		if opcode == opSampledImage {
			f.carryIndexing(result, in[4])
		}
		if result.traits&(isArray|isStruct) != 0 {
			f.computeWith(result.traits)
		}
	case opFConvert, opSConvert, opUConvert: // which the capabilities for storage allow
	default:
		touched := result.traits
		for i := 3; i < len(in); i++ {
			if shape.IDs>>i&1 != 0 || i >= int(shape.Fixed) && shape.Tail == grammar.TailIDs {
				touched |= f.fact(in[i]).traits
			}
		}
		if touched&narrow != 0 {
			f.computeWith(touched)
		}
	}
}
