package shaderlink

import (
	"errors"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/shaderlink/internal/upgrade"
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
		if upgrade.IsSampledBuffer(u.module, in) {
			u.idioms |= sampledBuffers
		}
	case spirv.OpTypeArray:
		if spv.IsOpenArray(u.module, in) {
			u.idioms |= unrolledCopies
		}
	case spirv.OpTypeImage:
		if upgrade.IsFormatless(in) {
			u.idioms |= formatlessImages
		}
	}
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
		return nil, asBadModule(u.module, err)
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

// rewrites lists what removes each idiom, in the order to run them.
var rewrites = [...]struct {
	idiom   idioms
	rewrite func(*spirv.Module) (*spirv.Module, error)
}{
	{unrolledCopies, upgrade.WholeCopies},
	{bufferBlocks, upgrade.StorageClass},
	{laidOutLocals, upgrade.PlainLocals},
	{sampledBuffers, upgrade.PlainTexelBuffers},
	{twinBranches, upgrade.DistinctBranches},
	{oldMemoryModel, upgrade.VulkanMemoryModel},
	{builtInSpellings, upgrade.LooseBuiltIns},
	{builtInSpellings, upgrade.UnsignedBuiltIns},
}

// without returns u rewritten to do without some idioms.
func (u *Unit) without(remove idioms) (*Unit, error) {
	return u.variant(variant{removed: remove}, func(m *spirv.Module) (*spirv.Module, error) {
		for _, step := range rewrites {
			if remove&step.idiom == 0 {
				continue
			}
			var err error
			m, err = step.rewrite(m)
			if err != nil {
				return nil, err
			}
		}
		return m, nil
	})
}

// asBadModule turns a rewrite's refusal of m into an [Error].
func asBadModule(m *spirv.Module, err error) error {
	if refusal, ok := errors.AsType[upgrade.Refusal](err); ok {
		return &Error{Kind: BadModule, Module: m.Name(), Message: string(refusal)}
	}
	return err
}

// lateIdioms returns the idioms that few links care about, and so are looked
// for only when one does.
func (u *Unit) lateIdioms() idioms {
	u.lookOnce.Do(func() {
		onLocals, onSignatures := upgrade.FindLayouts(u.module)
		if onLocals {
			u.late |= laidOutLocals
		}
		if onSignatures {
			u.late |= laidOutSignatures
		}
	})
	return u.late
}

// mayCopyInPart reports whether any code holds a whole open array as a value.
// Most modules only index theirs, and are spared the rewrite.
func (u *Unit) mayCopyInPart() bool {
	u.copiesOnce.Do(func() { u.copies = spv.UseOfOpenArrays(u.module) == spv.HoldsOpenArrays })
	return u.copies
}

// withImageFormats returns a link's result with each image parameter given its
// arguments' format, which only the whole program shows. It renumbers variables to match.
func withImageFormats(m *spirv.Module, opts *Options, variables []spirv.ID) (*spirv.Module, error) {
	if !upgrade.PassesFormats(m) {
		return m, nil
	}
	formatted, err := upgrade.FormattedParameters(m)
	if err != nil {
		return nil, asBadModule(m, err)
	}
	if len(opts.Keep) > 0 || opts.Alternatives {
		return formatted, nil // a second link would drop what is kept, and renumber the calls to choose among
	}
	// A second link drops the functions that were copied, and the device feature
	// that they alone needed.
	u, err := Prepare(formatted)
	if err != nil {
		return nil, err
	}
	u.idioms &^= formatlessImages
	u.removed |= formatlessImages
	result, err := link(&Options{StripDebug: opts.StripDebug, KeepExports: opts.KeepExports}, true, u, nil)
	renumbered := map[spirv.ID]spirv.ID{}
	for i, v := range result.Variables {
		renumbered[v.ID] = result.LinkedIDs[i]
	}
	for i, id := range variables {
		variables[i] = renumbered[id]
	}
	return result.Module, err
}
