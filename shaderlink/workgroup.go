package shaderlink

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/shaderlink/internal/upgrade"
	"github.com/sinter/sinter/spirv"
)

// A library's gl_WorkGroupSize is the main module's. Our compiler leaves it open
// where it can, as a vector of three specialisation constants. Such a library is
// rewritten for each size that it meets, so that its types match the main
// module's. Any other must have the same size.

func (u *Unit) hasOpenSize() bool {
	size := u.def(u.workgroupSize)
	if !u.hasNotes || size.Op() != spirv.OpSpecConstantComposite || len(size) != 6 || u.removed&openSize != 0 {
		return false
	}
	return !slices.ContainsFunc(size[3:], func(id uint32) bool { return u.module.Def(spirv.ID(id)).Op() != spirv.OpSpecConstant })
}

// sizeOwner returns the WorkgroupSize built-in that the result keeps, if any. A
// result that is a library keeps one of its libraries' for a later link.
func (l *linker) sizeOwner() ref {
	for i, in := range l.contributors {
		if in.unit.workgroupSize != 0 && (i == 0 || l.stages == 0) {
			return ref{i, in.unit.workgroupSize}
		}
	}
	return ref{}
}

// mainSize returns the size of the workgroup, if there is one and it is made of plain numbers and constant ids.
func (l *linker) mainSize() (size []upgrade.Axis) {
	owner := l.sizeOwner()
	u := l.unit(owner)
	var parts []uint32
	if owner.slot != 0 {
		def := l.def(owner)
		if def.Op() != spirv.OpConstantComposite && def.Op() != spirv.OpSpecConstantComposite {
			return nil
		}
		parts = def[3:]
	}
	for i := 0; i < len(l.entries) && parts == nil; i++ {
		e := &l.entries[i]
		if e.inst == nil {
			continue
		}
		if mode := l.mode(e, spirv.ExecutionModeLocalSize); mode != nil {
			return []upgrade.Axis{{Value: mode[3]}, {Value: mode[4]}, {Value: mode[5]}}
		}
		if mode := l.mode(e, spirv.ExecutionModeLocalSizeId); mode != nil {
			parts = mode[3:]
		}
	}
	for _, part := range parts {
		def := u.module.Def(spirv.ID(part))
		id, isOpen := u.index.Decoration(spirv.ID(part), spirv.DecorationSpecId)
		switch {
		case isOpen && def.Op() == spirv.OpSpecConstant:
			size = append(size, upgrade.Axis{Value: def[3], IsOpen: true, ConstantID: id})
		case def.Op() == spirv.OpConstant:
			size = append(size, upgrade.Axis{Value: def[3]})
		}
	}
	return size
}

// shareWorkgroupSize gives the libraries that are open to it the main module's
// size, and reports whether there were any.
func (l *linker) shareWorkgroupSize() (swapped bool, err error) {
	for i, in := range l.contributors {
		u := in.unit
		if i == 0 || u.workgroupSize == 0 || !u.hasOpenSize() || l.sizeOwner().in == i {
			continue
		}
		size := l.mainSize()
		if len(size) != 3 {
			continue
		}
		in.unit, err = u.variant(variant{openSize, fmt.Sprint(size)}, func(*spirv.Module) (*spirv.Module, error) { return u.withSize(size) })
		if err != nil {
			return false, err
		}
		swapped = true
	}
	return swapped, nil
}

func (u *Unit) withSize(size []upgrade.Axis) (*spirv.Module, error) {
	m, err := upgrade.WorkgroupSize(u.module, u.def(u.workgroupSize)[3:], size)
	if err != nil {
		return nil, err
	}
	// An override that matches no constant fixes just what follows from the numbers.
	return Specialize(m, Specialization{Overrides: spirv.Overrides{none: 0}})
}

// checkWorkgroupSizes checks the libraries whose size may be folded into their code.
func (l *linker) checkWorkgroupSizes() {
	for i, in := range l.contributors {
		u := in.unit
		entries := u.module.Section(spirv.SectionEntryPoints)
		isOurLibrary := u.hasNotes && entries.Start == entries.End // which keeps a size only if it uses it
		if i != 0 && u.workgroupSize != 0 && (u.hasFixedSize || isOurLibrary) {
			l.libraryWorkgroupSize(ref{i, u.workgroupSize})
		}
	}
}

// libraryWorkgroupSize checks a library's gl_WorkGroupSize against the main
// module's. It returns the constant that should stand for it, if there is one.
func (l *linker) libraryWorkgroupSize(r ref) (twin ref) {
	owner := l.sizeOwner()
	if owner == r {
		return ref{}
	}
	l.node(r).flags |= dropBuiltIn
	agrees := false
	if owner.slot != 0 {
		l.beginComparison()
		agrees = l.unit(r).hasOpenSize() || l.unit(r).removed&openSize != 0 || l.compare(owner, r, 0) == nil
	} else if len(l.def(r)) == 6 {
		agrees = !slices.ContainsFunc(l.entries, func(e entry) bool { return e.inst != nil && !l.hasWorkgroupSize(&e, r) })
	}
	if !agrees {
		l.fail(Conflict, r, "it is compiled for a workgroup size that differs from the one in %s; declare the same local_size in both", l.place(owner))
	}
	return owner
}

// hasWorkgroupSize reports whether an entry point's modes agree with a library's vector of three.
func (l *linker) hasWorkgroupSize(e *entry, size ref) bool {
	literals, ids := l.mode(e, spirv.ExecutionModeLocalSize), l.mode(e, spirv.ExecutionModeLocalSizeId)
	for i := 3; i < 6; i++ {
		part := l.global(size, l.def(size).ID(i))
		l.beginComparison()
		if literals != nil && (l.def(part).Op() != spirv.OpConstant || l.def(part)[3] != literals.Word(i)) ||
			ids != nil && l.compare(l.global(ref{}, ids.ID(i)), part, 0) != nil {
			return false
		}
	}
	return true
}
