package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// idioms are ways of writing a module that do not suit every link.
type idioms uint16

const (
	bufferBlocks      idioms = 1 << iota // storage buffers as Uniform + BufferBlock, gone in 1.4
	storageClass                         // storage buffers in the StorageBuffer class
	sampledBuffers                       // texel buffers as sampled images, gone in 1.6
	twinBranches                         // a conditional branch with one target, gone in 1.6
	laidOutLocals                        // offsets and strides on local variables' types, gone in 1.5
	oldMemoryModel                       // Coherent and Volatile as decorations
	laidOutSignatures                    // offsets and strides on parameters and results, which must follow laidOutLocals
	builtInSpellings                     // built-ins in blocks, or signed; removed only where modules differ
	unrolledCopies                       // arrays of specialised length, which glslang may have copied in part
	formatlessImages                     // storage images without a format, as parameters are; see withImageFormats
	openSize                             // a workgroup size that is left for the main module to give
	lacksModes                           // execution modes that only libraries declare
)

func (u *Unit) noteTypeIdioms(in spirv.Inst) {
	switch in.Op() {
	case spirv.OpTypePointer:
		if spirv.StorageClass(in[2]) == spirv.StorageClassStorageBuffer {
			u.idioms |= storageClass
		}
	case spirv.OpTypeSampledImage:
		if isSampledBuffer(u.module, in) {
			u.idioms |= sampledBuffers
		}
	case spirv.OpTypeArray:
		if isOpenArray(u.module, in) {
			u.idioms |= unrolledCopies
		}
	case spirv.OpTypeImage:
		if isFormatless(in) {
			u.idioms |= formatlessImages
		}
	}
}

func isSampledBuffer(m *spirv.Module, typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypeSampledImage && spirv.Dim(m.Def(typ.ID(2)).Word(3)) == spirv.DimBuffer
}

// upgrade settles the output's version, and swaps each contributing unit that
// has idioms unfit for it for a rewritten one. It reports whether it swapped any.
func (l *linker) upgrade() (swapped bool, err error) {
	swapped, err = l.shareWorkgroupSize()
	if swapped || err != nil {
		return swapped, err
	}
	var unfit idioms
	for _, in := range l.contributors {
		l.version = max(l.version, in.unit.module.Version())
		if in.unit.idioms&storageClass != 0 {
			unfit |= bufferBlocks // the two spellings of one buffer must match
		}
		if _, memory := in.unit.models(); memory == spirv.MemoryModelVulkan {
			unfit |= oldMemoryModel
		}
	}
	if l.version >= spirv.Version1_4 {
		unfit |= bufferBlocks
	}
	if l.version >= spirv.Version1_6 {
		unfit |= sampledBuffers | twinBranches
	}
	var late idioms
	for _, in := range l.contributors {
		if l.version >= spirv.Version1_5 {
			late |= in.unit.lateIdioms() | in.unit.removed
		}
	}
	for _, in := range l.contributors {
		remove := in.unit.idioms&unfit | l.wanted&^in.unit.removed
		if late&laidOutLocals != 0 && in.unit.lateIdioms() != 0 {
			remove |= laidOutLocals &^ in.unit.removed
		}
		if in.unit.idioms&unrolledCopies != 0 && in.unit.mayCopyInPart() {
			remove |= unrolledCopies
		}
		if remove != 0 {
			if in.unit, err = in.unit.without(remove); err != nil {
				return false, err
			}
			swapped = true
		}
	}
	if swapped {
		return true, nil
	}
	return l.carryModes()
}

// variant says how a unit has been rewritten.
type variant struct {
	removed idioms
	detail  string // what the rewrite depends on besides the unit
}

// variant returns a rewritten u, which it makes once. Its ids are kept.
func (u *Unit) variant(v variant, change func(*spirv.Module) (*spirv.Module, error)) (*Unit, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if done := u.upgrades[v]; done != nil {
		return done, nil
	}
	m, err := change(u.module)
	if err != nil {
		return nil, err
	}
	done, err := index(m, u.added)
	if err != nil {
		return nil, err
	}
	done.removed = u.removed | v.removed
	done.idioms &^= done.removed // even a malformed module must not be sent round again
	if u.upgrades == nil {
		u.upgrades = map[variant]*Unit{}
	}
	u.upgrades[v] = done
	return done, nil
}

// without returns u rewritten to do without some idioms.
func (u *Unit) without(remove idioms) (*Unit, error) {
	return u.variant(variant{removed: remove}, func(m *spirv.Module) (*spirv.Module, error) {
		for _, step := range []struct {
			idiom   idioms
			rewrite func(*rewriter)
		}{
			{unrolledCopies, toWholeCopies}, {bufferBlocks, toStorageClass}, {laidOutLocals, toPlainLocals},
			{sampledBuffers, toPlainTexelBuffers}, {twinBranches, toDistinctBranches},
			{oldMemoryModel, toVulkanSemantics}, {oldMemoryModel, toVulkanMemoryModel},
			{builtInSpellings, toLooseBuiltIns}, {builtInSpellings, toUnsignedBuiltIns},
		} {
			if remove&step.idiom == 0 {
				continue
			}
			var err error
			m, err = rewrite(m, step.rewrite)
			if err != nil {
				return nil, err
			}
		}
		return m, nil
	})
}

// rewriter makes a changed copy of a module.
type rewriter struct {
	*spirv.Module
	out   []uint32
	bound uint32
	err   error // why the change cannot be made
}

func rewrite(m *spirv.Module, change func(*rewriter)) (*spirv.Module, error) {
	w := rewriter{Module: m, out: slices.Clone(m.Words()[:spirv.HeaderWords]), bound: uint32(m.Bound())}
	change(&w)
	if w.err != nil {
		return nil, w.err
	}
	w.out[3] = w.bound
	return spirv.FromWords(m.Name(), w.out)
}

func (w *rewriter) newID() uint32 {
	w.bound++
	return w.bound - 1
}

// keep copies an instruction, and returns the copy for changes.
func (w *rewriter) keep(in spirv.Inst) spirv.Inst {
	w.out = append(w.out, in...)
	return w.out[len(w.out)-len(in):]
}

func (w *rewriter) put(op spirv.Op, operands ...uint32) {
	w.out = spirv.AppendInst(w.out, op, operands...)
}

// toStorageClass gives every Uniform pointer type a StorageBuffer twin, and
// moves the storage buffers and all pointers into them over to the twins.
func toStorageClass(w *rewriter) {
	isBuffer := make([]bool, w.Bound()) // a storage block, an array of them, or a pointer into one
	twins := map[uint32]uint32{}
	for at, in := range w.Insts(w.All()) {
		out := w.keep(in)
		switch op := in.Op(); {
		case op == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationBufferBlock:
			isBuffer[in[1]], out[2] = true, uint32(spirv.DecorationBlock)
		case op == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationArrayStride:
			if def := w.Def(in.ID(1)); def.Op() == spirv.OpTypePointer && spirv.StorageClass(def[2]) == spirv.StorageClassUniform && twins[in[1]] == 0 {
				twins[in[1]] = w.newID()
				w.put(spirv.OpDecorate, twins[in[1]], in[2], in[3])
			}
		case op == spirv.OpTypeArray || op == spirv.OpTypeRuntimeArray:
			isBuffer[in[1]] = isBuffer[in[2]]
		case op == spirv.OpTypePointer && spirv.StorageClass(in[2]) == spirv.StorageClassUniform:
			if isBuffer[in[3]] {
				isBuffer[in[1]], out[2] = true, uint32(spirv.StorageClassStorageBuffer)
				break
			}
			if twins[in[1]] == 0 {
				twins[in[1]] = w.newID()
			}
			w.put(spirv.OpTypePointer, twins[in[1]], uint32(spirv.StorageClassStorageBuffer), in[3])
		case in.Type() != 0 && isBuffer[in[1]] && w.Def(in.Type()).Op() == spirv.OpTypePointer:
			if isBuffer[in[2]] = true; op == spirv.OpVariable {
				out[3] = uint32(spirv.StorageClassStorageBuffer)
			}
		case in.Type() != 0 && twins[in[1]] != 0:
			for i := range w.IDs(spirv.Span{Start: at + 3, End: at + len(in)}) {
				if isBuffer[w.Words()[i]] {
					isBuffer[in[2]], out[1] = true, twins[in[1]]
				}
			}
		}
	}
}

// toPlainTexelBuffers replaces each sampled-image type over a buffer with its image type.
func toPlainTexelBuffers(w *rewriter) {
	for at, in := range w.Insts(w.All()) {
		switch op := in.Op(); {
		case isSampledBuffer(w.Module, in), op == spirv.OpName && isSampledBuffer(w.Module, w.Def(in.ID(1))):
			continue
		case op == spirv.OpImage && isSampledBuffer(w.Module, w.Def(w.Def(in.ID(3)).Type())):
			w.put(spirv.OpCopyObject, in[1:]...)
		case op == spirv.OpSampledImage && isSampledBuffer(w.Module, w.Def(in.Type())):
			w.put(spirv.OpCopyObject, w.Def(in.Type())[2], in[2], in[3])
		default:
			out := w.keep(in)
			for i := range w.IDs(spanOf(at, in)) {
				if typ := w.Def(spirv.ID(out[i-at])); isSampledBuffer(w.Module, typ) {
					out[i-at] = typ[2]
				}
			}
		}
	}
}

// scalars are the constants that a rewrite may need. Types that repeat the
// module's own do no harm, since a link interns them.
type scalars struct{ zero, workgroup, queueFamily, outputs uint32 }

// each calls visit for every instruction, and declares the scalars on the way.
func (w *rewriter) each(visit func(in spirv.Inst, s scalars)) {
	uint32Type := w.newID()
	s := scalars{w.newID(), w.newID(), w.newID(), w.newID()}
	for at, in := range w.Insts(w.All()) {
		if at == w.Section(globals).Start {
			w.declare(uint32Type, s)
		}
		visit(in, s)
	}
}

func (w *rewriter) declare(uint32Type uint32, s scalars) {
	w.put(spirv.OpTypeInt, uint32Type, 32, 0)
	w.put(spirv.OpConstant, uint32Type, s.zero, 0)
	w.put(spirv.OpConstant, uint32Type, s.workgroup, uint32(spirv.ScopeWorkgroup))
	w.put(spirv.OpConstant, uint32Type, s.queueFamily, uint32(spirv.ScopeQueueFamily))
	w.put(spirv.OpConstant, uint32Type, s.outputs, uint32(spirv.MemorySemanticsOutputMemory|spirv.MemorySemanticsAcquireRelease))
}

// toDistinctBranches replaces each conditional branch whose two targets are the same.
func toDistinctBranches(w *rewriter) {
	previous := spirv.OpNop
	w.each(func(in spirv.Inst, s scalars) {
		switch {
		case in.Op() != spirv.OpBranchConditional || in[2] != in[3]:
			w.keep(in)
		case previous == spirv.OpSelectionMerge: // which a plain branch may not follow
			w.put(spirv.OpSwitch, s.zero, in[2])
		default:
			w.put(spirv.OpBranch, in[2])
		}
		previous = in.Op()
	})
}
