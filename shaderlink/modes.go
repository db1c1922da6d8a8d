package shaderlink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/shaderlink/internal/upgrade"
	"github.com/sinter/sinter/spirv"
)

// An execution mode holds for a whole entry point, whichever module declares it.
// Those of the libraries and layers that contribute are written into a copy of
// the main module, and the link starts again.

// rivals lists the modes of which an entry point may have only one.
var rivals = [][]spirv.ExecutionMode{
	depthPromises,
	{spirv.ExecutionModeEarlyFragmentTests, spirv.ExecutionModeEarlyAndLateFragmentTestsAMD},
	{spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR},
	{spirv.ExecutionModeStencilRefUnchangedFrontAMD, spirv.ExecutionModeStencilRefGreaterFrontAMD, spirv.ExecutionModeStencilRefLessFrontAMD},
	{spirv.ExecutionModeStencilRefUnchangedBackAMD, spirv.ExecutionModeStencilRefGreaterBackAMD, spirv.ExecutionModeStencilRefLessBackAMD},
	{
		spirv.ExecutionModePixelInterlockOrderedEXT, spirv.ExecutionModePixelInterlockUnorderedEXT,
		spirv.ExecutionModeSampleInterlockOrderedEXT, spirv.ExecutionModeSampleInterlockUnorderedEXT,
		spirv.ExecutionModeShadingRateInterlockOrderedEXT, spirv.ExecutionModeShadingRateInterlockUnorderedEXT,
	},
	{spirv.ExecutionModeSpacingEqual, spirv.ExecutionModeSpacingFractionalEven, spirv.ExecutionModeSpacingFractionalOdd},
	{spirv.ExecutionModeVertexOrderCw, spirv.ExecutionModeVertexOrderCcw},
	{
		spirv.ExecutionModeInputPoints, spirv.ExecutionModeInputLines, spirv.ExecutionModeInputLinesAdjacency, spirv.ExecutionModeTriangles,
		spirv.ExecutionModeInputTrianglesAdjacency, spirv.ExecutionModeQuads, spirv.ExecutionModeIsolines,
	},
	{
		spirv.ExecutionModeOutputPoints, spirv.ExecutionModeOutputLineStrip, spirv.ExecutionModeOutputTriangleStrip,
		spirv.ExecutionModeOutputLinesEXT, spirv.ExecutionModeOutputTrianglesEXT,
	},
}

var depthPromises = []spirv.ExecutionMode{spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged}

// contradicts reports whether one entry point cannot have both modes.
func contradicts(a, b notes.Mode) bool {
	if a.Mode == b.Mode {
		isPerWidth := a.Mode >= spirv.ExecutionModeDenormPreserve && a.Mode <= spirv.ExecutionModeRoundingModeRTZ
		return !isPerWidth && !slices.Equal(a.Operands, b.Operands)
	}
	return slices.ContainsFunc(rivals, func(group []spirv.ExecutionMode) bool {
		return slices.Contains(group, a.Mode) && slices.Contains(group, b.Mode)
	})
}

func spellMode(m notes.Mode) string {
	return strings.TrimSpace(m.Mode.String() + " " + strings.Trim(fmt.Sprint(m.Operands), "[]"))
}

// indexModeNote records what a note says of the entry points that u may serve.
func (u *Unit) indexModeNote(n notes.Note) error {
	u.hasFixedSize = u.hasFixedSize || n.Key == notes.FixedSize
	if n.Key != notes.ExecutionMode {
		return nil
	}
	const mostModes = 256 // more than there are
	mode, ok := notes.ParseMode(n.Value)
	if !ok || len(u.modes) == mostModes {
		return u.errorf("its note %q is malformed, or one too many; compile it again", notes.ExecutionMode)
	}
	u.modes = append(u.modes, mode)
	return nil
}

// libraryModes returns the modes that u asks for when it is not the main module.
// Of its own entry points' modes, only those count that no compiler supplies
// unasked and that its functions may rely on.
func (u *Unit) libraryModes() []notes.Mode {
	m, modes := u.module, u.modes
	for _, in := range m.Insts(m.Section(spirv.SectionExecutionModes)) {
		var model spirv.ExecutionModel
		mode := spirv.ExecutionMode(in[2])
		switch mode {
		case spirv.ExecutionModeEarlyFragmentTests, spirv.ExecutionModePostDepthCoverage, spirv.ExecutionModeEarlyAndLateFragmentTestsAMD,
			spirv.ExecutionModeDepthGreater, spirv.ExecutionModeDepthLess, spirv.ExecutionModeDepthUnchanged:
			model = spirv.ExecutionModelFragment
		case spirv.ExecutionModeDerivativeGroupQuadsKHR, spirv.ExecutionModeDerivativeGroupLinearKHR:
			model = spirv.ExecutionModelGLCompute
		default:
			continue
		}
		if !slices.ContainsFunc(modes, func(have notes.Mode) bool { return have.Mode == mode }) {
			modes = append(slices.Clip(modes), notes.Mode{Model: model, Mode: mode})
		}
	}
	return modes
}

// declaredMode is a mode and the instance that asks for it.
type declaredMode struct {
	notes.Mode
	in uint32
}

// carryModes gives the main module the modes that it lacks, and reports whether there were any.
func (l *linker) carryModes() (swapped bool, err error) {
	var asked []declaredMode
	for i, in := range l.contributors {
		if i == 0 {
			continue
		}
		for _, mode := range in.unit.libraryModes() {
			asked = append(asked, declaredMode{mode, i})
		}
	}
	main := &l.instances[0]
	if len(asked) == 0 || main.unit.removed&lacksModes != 0 {
		return false, nil
	}
	var added []upgrade.Mode
	errorsBefore := len(l.errs)
	done := map[uint32]bool{} // entry points may share a function
	for i := range l.entries {
		if e := &l.entries[i]; e.inst != nil && !done[e.inst[2]] {
			size := len(added)
			added = l.appendMissingModes(added, e, asked)
			done[e.inst[2]] = len(added) > size
		}
	}
	if len(added) == 0 || len(l.errs) > errorsBefore {
		return false, nil
	}
	main.unit, err = main.unit.variant(variant{lacksModes, fmt.Sprint(added)}, func(m *spirv.Module) (*spirv.Module, error) {
		return upgrade.AddModes(m, added)
	})
	return true, err
}

// appendMissingModes appends each mode that an entry point lacks.
func (l *linker) appendMissingModes(added []upgrade.Mode, e *entry, asked []declaredMode) []upgrade.Mode {
	var have []declaredMode
	for _, at := range l.modesOf(e) {
		in := l.instances[0].unit.module.At(at)
		have = append(have, declaredMode{Mode: notes.Mode{Mode: spirv.ExecutionMode(in[2]), Operands: in[3:]}})
	}
	for _, want := range asked {
		mode := want.Mode.Mode
		isPresent := slices.ContainsFunc(have, func(other declaredMode) bool {
			return other.Mode.Mode == mode && slices.Equal(other.Operands, want.Operands)
		})
		if want.Model != spirv.ExecutionModel(e.inst[1]) || isPresent {
			continue
		}
		if i := slices.IndexFunc(have, func(other declaredMode) bool { return contradicts(other.Mode, want.Mode) }); i >= 0 {
			l.fail(Conflict, ref{in: want.in}, "its layout asks for the execution mode %s, but %s has %s; declare the same in both",
				spellMode(want.Mode), l.place(ref{in: have[i].in}), spellMode(have[i].Mode))
			continue
		}
		have = append(have, want)
		if !slices.Contains(depthPromises, mode) || l.allKeepPromise(e, mode) {
			l.checkDerivativeGroup(e, want)
			added = append(added, upgrade.Mode{Function: e.inst.ID(2), Mode: mode, Operands: want.Operands})
		}
	}
	return added
}

// allKeepPromise reports whether every module that uses gl_FragDepth makes a
// promise about it. Leaving a promise out costs only speed.
func (l *linker) allKeepPromise(e *entry, promise spirv.ExecutionMode) bool {
	kept := false
	for _, r := range e.variables {
		u := l.unit(r)
		if spirv.BuiltIn(u.variable(r.slot).builtIn) != spirv.BuiltInFragDepth {
			continue
		}
		kept = slices.ContainsFunc(u.libraryModes(), func(m notes.Mode) bool { return m.Mode == promise })
		if !kept {
			return false
		}
	}
	return kept
}

// checkDerivativeGroup refuses a workgroup that cannot be divided into a library's groups of four.
func (l *linker) checkDerivativeGroup(e *entry, want declaredMode) {
	size := l.mode(e, spirv.ExecutionModeLocalSize)
	if size == nil || l.unit(ref{}).def(l.unit(ref{}).workgroupSize).Op() == spirv.OpSpecConstantComposite {
		return
	}
	x, y, z := size[3], size[4], size[5]
	if mode := want.Mode.Mode; mode == spirv.ExecutionModeDerivativeGroupQuadsKHR && (x%2 != 0 || y%2 != 0) ||
		mode == spirv.ExecutionModeDerivativeGroupLinearKHR && x*y*z%4 != 0 {
		l.fail(Conflict, ref{in: want.in}, "it takes derivatives with %v, which the workgroup size of %s, %d by %d by %d, does not divide into",
			mode, l.place(ref{}), x, y, z)
	}
}
