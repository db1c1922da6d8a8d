package needs

import (
	"strings"

	"github.com/sinter/sinter/internal/grammar"
)

// fact is what the rules know of an id. A value starts with the fact of its type.
type fact struct {
	traits traits
	// detail is a constant's low word, or the struct type of a block of built-ins.
	detail uint32
}

type traits uint32

const (
	// What the scalars in a value are. A pointer has none of these.
	hasInt8 traits = 1 << iota
	hasInt16
	hasFloat16
	is64Bit

	isVector
	isArray
	isStruct
	isBlock
	isBufferBlock // a storage buffer in the Uniform class
	isFormatless
	isOutput
	isRuntimeArray
	hasLayer
	hasViewportIndex
	hasBuiltInMembers

	isConstant
	isNonUniform
	isGLSLSet

	// Two sets of descriptor kinds follow: the kind that a type is, and the kinds
	// of the arrays that a value was picked from by a computed index.
	kindShift    = iota
	indexedShift = kindShift + descriptorKinds

	narrow   = hasInt8 | hasInt16 | hasFloat16
	anyKind  = (1<<descriptorKinds - 1) << kindShift
	anyIndex = (1<<descriptorKinds - 1) << indexedShift
)

// fact returns the fact of an id. All ids past the bound share a spare one.
func (f *Finder) fact(id uint32) *fact { return &f.facts[min(int(id), len(f.facts)-1)] }

// derive gives an id the traits of the type that it is built on, and more.
func (f *Finder) derive(id, from uint32, more traits) *fact {
	source, derived := *f.fact(from), f.fact(id)
	derived.traits |= source.traits | more
	derived.detail = source.detail
	return derived
}

// declaration applies the rules to an instruction from before the functions. It
// reports whether it has dealt with the grammar's demands as well.
func (f *Finder) declaration(in []uint32) (isCovered bool) {
	switch in[0] & 0xffff {
	case opCapability:
		f.declared = appendNew(f.declared, in[1])
		return true
	case opExtension:
		f.declaredExtensions = append(f.declaredExtensions, grammar.Text(in[1:]))
	case opExtInstImport:
		f.importSet(in[1], grammar.Text(in[2:]))
	case opMemoryModel:
		f.hasVulkanModel = in[2] == memoryModelVulkan
		if in[1] != addressingModelLogical || in[2] != memoryModelGLSL450 {
			f.use(grammar.KindAddressingModel.Enumerant(in[1]))
			f.use(grammar.KindMemoryModel.Enumerant(in[2]))
		}
		return true
	case opEntryPoint:
		f.entryPoints = append(f.entryPoints, in)
		f.use(grammar.KindExecutionModel.Enumerant(in[1]))
		return true
	case opDecorate:
		return f.decorate(in[1], in[2:])
	case opMemberDecorate:
		if word(in, 3) == decorationBuiltIn {
			f.builtInMember(in[1], in[2], word(in, 4))
			return true
		}
	case opConstant:
		constant := f.derive(in[2], in[1], isConstant)
		constant.detail = word(in, 3)
	case opConstantNull, opSpecConstant, opSpecConstantOp:
		f.fact(in[2]).traits |= isConstant
	default:
		return f.declareType(in)
	}
	return false
}

const nonSemanticPrefix = "NonSemantic."

func (f *Finder) importSet(id uint32, name string) {
	const version1_6 = 0x10600
	switch {
	case name == "GLSL.std.450":
		f.fact(id).traits |= isGLSLSet
	case strings.HasPrefix(name, "SPV_"): // a vendor's set has its extension's name
		f.extensions = append(f.extensions, name)
	case strings.HasPrefix(name, nonSemanticPrefix) && f.version < version1_6:
		f.extensions = append(f.extensions, "SPV_KHR_non_semantic_info")
	}
}

func (f *Finder) decorate(id uint32, decoration []uint32) (isCovered bool) {
	switch word(decoration, 0) {
	case decorationBuiltIn:
		f.builtIn(id, word(decoration, 1))
		return true
	case decorationBlock:
		f.fact(id).traits |= isBlock
	case decorationBufferBlock:
		f.fact(id).traits |= isBlock | isBufferBlock
	case decorationNonUniform:
		f.fact(id).traits |= isNonUniform
		// A descriptor that passes through a parameter cannot be traced to its array.
		for _, kind := range indexing {
			f.mayNeed(kind.nonUniform)
		}
	}
	return false
}

func (f *Finder) declareType(in []uint32) (isCovered bool) {
	switch in[0] & 0xffff {
	case opTypeInt:
		f.declareInt(in[1], in[2])
	case opTypeFloat:
		f.declareFloat(in)
	case opTypeVector, opTypeMatrix:
		f.derive(in[1], in[2], isVector)
	case opTypeArray:
		f.derive(in[1], in[2], isArray)
	case opTypeRuntimeArray:
		f.derive(in[1], in[2], isArray|isRuntimeArray)
	case opTypeStruct:
		structure := f.fact(in[1])
		structure.traits |= isStruct
		for _, member := range in[2:] {
			structure.traits |= f.fact(member).traits & narrow
		}
	case opTypeImage:
		f.declareImage(in)
		return true
	case opTypeSampler:
		f.fact(in[1]).traits |= sampledImage.trait()
	case opTypeSampledImage:
		f.derive(in[1], in[2], 0)
	case opTypePointer:
		f.declarePointer(in[1], in[2], in[3])
	}
	return false
}

// The capabilities that allow each narrow type: first for arithmetic, then for storage alone.
var (
	allowInt8 = []uint32{capabilityInt8, capabilityStorageBuffer8BitAccess, capabilityUniformAndStorageBuffer8BitAccess, capabilityStoragePushConstant8}

	store16Bit   = []uint32{capabilityStorageBuffer16BitAccess, capabilityUniformAndStorageBuffer16BitAccess, capabilityStoragePushConstant16, capabilityStorageInputOutput16}
	allowInt16   = append([]uint32{capabilityInt16}, store16Bit...)
	allowFloat16 = append([]uint32{capabilityFloat16}, store16Bit...)
)

func (f *Finder) declareInt(id, width uint32) {
	switch width {
	case 8:
		f.declareUnusual(id, hasInt8)
		f.needAny(allowInt8)
	case 16:
		f.declareUnusual(id, hasInt16)
		f.needAny(allowInt16)
	case 64:
		f.declareUnusual(id, is64Bit)
		f.need(capabilityInt64)
		f.mayNeed(capabilityInt64ImageEXT)
	}
}

func (f *Finder) declareFloat(in []uint32) {
	const encodingWord = 3 // the grammar knows what each encoding needs
	switch width := in[2]; {
	case len(in) > encodingWord && width == 8:
		f.mayNeed(allowInt8[1:]...)
	case len(in) > encodingWord:
		f.mayNeed(allowFloat16...)
	case width == 16:
		f.declareUnusual(in[1], hasFloat16)
		f.needAny(allowFloat16)
	case width == 64:
		f.fact(in[1]).traits |= is64Bit
		f.need(capabilityFloat64)
	}
}

// declareUnusual marks a type that needs more for some of the things done with it.
func (f *Finder) declareUnusual(id uint32, t traits) {
	f.fact(id).traits |= t
	f.followsValues = true
	f.followsNumbers = f.followsNumbers || t&(narrow|is64Bit) != 0
}

func (f *Finder) declareImage(in []uint32) {
	const withSampler = 1
	dim, format := in[3], in[8]
	isArrayed, isMultisampled := in[5] != 0, in[6] != 0
	isStorage := in[7] != withSampler && dim != dimSubpassData
	f.use(grammar.KindDim.Enumerant(dim))
	f.use(grammar.KindImageFormat.Enumerant(format))
	f.needIf(dim == dimCube && isArrayed, capabilitySampledCubeArray)
	f.needIf(f.fact(in[2]).traits&is64Bit != 0, capabilityInt64ImageEXT)
	if isStorage {
		f.needIf(dim == dim1D, capabilityImage1D)
		f.needIf(dim == dimBuffer, capabilityImageBuffer)
		f.needIf(dim == dimCube && isArrayed, capabilityImageCubeArray)
		f.needIf(isMultisampled, capabilityStorageImageMultisample)
		f.needIf(isMultisampled && isArrayed, capabilityImageMSArray)
	}
	if format == imageFormatUnknown && isStorage {
		f.declareUnusual(in[1], isFormatless)
	}
	f.fact(in[1]).traits |= imageKind(dim, isStorage).trait()
}

func (f *Finder) declarePointer(id, class, pointee uint32) {
	held := f.fact(pointee).traits
	if held&narrow != 0 {
		f.storeNarrow(class, held)
	}
	pointer := f.derive(id, pointee, 0)
	pointer.traits &^= narrow | is64Bit
	switch {
	case class == storageClassOutput:
		pointer.traits |= isOutput
	case held&isBlock == 0:
	case class == storageClassStorageBuffer, held&isBufferBlock != 0:
		pointer.traits |= storageBuffer.trait()
	case class == storageClassUniform:
		pointer.traits |= uniformBuffer.trait()
	}
	if pointer.traits&anyKind != 0 && held&isArray != 0 || held&(hasBuiltInMembers|hasLayer|hasViewportIndex) != 0 {
		f.followsValues = true
	}
}

// storeNarrow asks for what it takes to keep 8-bit or 16-bit scalars in a storage class.
func (f *Finder) storeNarrow(class uint32, held traits) {
	has8, has16 := held&hasInt8 != 0, held&(hasInt16|hasFloat16) != 0
	switch {
	case class == storageClassUniform && held&isBlock == 0:
		// Only the pointer to the whole block tells which kind of buffer this is.
	case class == storageClassStorageBuffer, class == storageClassPhysicalStorageBuffer:
		f.needIf(has8, capabilityStorageBuffer8BitAccess)
		f.needIf(has16, capabilityStorageBuffer16BitAccess)
	case class == storageClassUniform:
		f.needIf(has8, capabilityUniformAndStorageBuffer8BitAccess)
		f.needIf(has16 && held&isBufferBlock != 0, capabilityStorageBuffer16BitAccess)
		f.needIf(has16 && held&isBufferBlock == 0, capabilityUniformAndStorageBuffer16BitAccess)
	case class == storageClassPushConstant:
		f.needIf(has8, capabilityStoragePushConstant8)
		f.needIf(has16, capabilityStoragePushConstant16)
	case class == storageClassInput, class == storageClassOutput:
		f.needIf(has16, capabilityStorageInputOutput16)
	case class == storageClassWorkgroup && held&isBlock != 0:
		f.needIf(has8, capabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)
		f.needIf(has16, capabilityWorkgroupMemoryExplicitLayout16BitAccessKHR)
	default:
		f.computeWith(held)
	}
}

// computeWith asks for what it takes to do more with narrow scalars than move and convert them.
func (f *Finder) computeWith(t traits) {
	f.needIf(t&hasInt8 != 0, capabilityInt8)
	f.needIf(t&hasInt16 != 0, capabilityInt16)
	f.needIf(t&hasFloat16 != 0, capabilityFloat16)
}
