package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// The instructions of NonSemantic.Shader.DebugInfo that nothing refers to, and
// that so must be kept for their own sake.
const (
	debugGlobalVariable  = 18
	debugSourceContinued = 102
	debugBuildIdentifier = 105
	debugStoragePath     = 106
	debugEntryPoint      = 107
)

// emitDebugInfo emits the module-scope debug instructions that describe live
// code. They keep their order, since some continue or refer ahead to others.
// Other non-semantic instructions that code refers to come with them, even when stripping.
func (l *linker) emitDebugInfo() {
	for i, in := range l.contributors {
		if len(in.unit.debugSets) > 0 && !l.opts.StripDebug {
			l.keepDebugRoots(i)
		}
	}
	if len(l.debug) == 0 {
		return
	}
	for i := 0; i < len(l.debug); i++ {
		r := l.debug[i]
		l.resolveUsed(r, l.def(r))
		if next := (ref{r.in, r.slot + 1}); l.unit(r).debugSet(l.def(next)) != nil && l.def(next)[4] == debugSourceContinued {
			l.resolve(next)
		}
	}
	l.emitQueued() // refuses any function that only they name
	slices.SortFunc(l.debug, compareRefs)
	for _, r := range l.debug {
		l.define(globals, r, l.resolve(r))
	}
}

func compareRefs(a, b ref) int {
	if a.in != b.in {
		return int(a.in) - int(b.in)
	}
	return int(a.slot) - int(b.slot)
}

func (l *linker) keepDebugRoots(i uint32) {
	in := &l.instances[i]
	emitted := func(id spirv.ID) bool {
		r := l.find(l.global(ref{in: i}, id))
		return l.instances[r.in].table[r.slot] != 0 && l.node(r).flags&packed == 0
	}
	for slot := uint32(len(in.unit.symbols)); int(slot) < len(in.nodes); slot++ {
		def := in.unit.def(slot)
		if set := in.unit.debugSet(def); set == nil || set.foreign {
			continue
		}
		keep := false
		switch def[4] {
		case debugGlobalVariable:
			keep = emitted(def.ID(12))
		case debugEntryPoint:
			keep = i == 0 && emitted(def.ID(5))
		case debugBuildIdentifier, debugStoragePath:
			keep = i == 0
		}
		if keep {
			l.resolve(ref{i, slot})
		}
	}
}

// emitSources emits the source text of each module that contributes, once.
func (l *linker) emitSources() {
	var short []spirv.Inst // those without text, which modules repeat
	copied := map[*Unit]bool{}
	for i, in := range l.contributors {
		if copied[in.unit] {
			continue
		}
		copied[in.unit] = true
		m := in.unit.module
		for at, inst := range m.Insts(m.Section(sources)) {
			if inst.Op() == spirv.OpSourceExtension || inst.Op() == spirv.OpSource && len(inst) == 3 {
				if slices.ContainsFunc(short, func(other spirv.Inst) bool { return slices.Equal(other, inst) }) {
					continue
				} else if len(short) < 64 {
					short = append(short, inst)
				}
			}
			if inst.Op() != spirv.OpString {
				l.resolveOperands(i, spv.SpanOf(at, inst))
				l.copy(sources, i, spv.SpanOf(at, inst))
			}
		}
	}
	l.copy(spirv.SectionProcesses, 0, l.instances[0].unit.module.Section(spirv.SectionProcesses))
}

// emitLibraryNotes makes the output a library: it exports what the main module
// did, and carries the notes on all that is live.
func (l *linker) emitLibraryNotes() {
	main := l.instances[0].unit
	for _, slot := range main.exports {
		operands := spirv.AppendText([]uint32{l.resolve(ref{0, slot}), uint32(spirv.DecorationLinkageAttributes)}, main.symbols[slot].name)
		l.put(annotations, spirv.OpDecorate, append(operands, uint32(spirv.LinkageTypeExport))...)
	}
	put := func(target uint32, note notes.Note) {
		instruction, text := note.Encode()
		str := l.newID()
		l.put(sources, spirv.OpString, spirv.AppendText([]uint32{str}, text)...)
		void, set := l.typeID(spirv.OpTypeVoid), l.importSet(notes.SetName)
		l.put(code, spirv.OpExtInst, void, l.newID(), set, instruction, target, str)
	}
	for _, r := range l.entries[len(l.entries)-1].initializers {
		put(l.resolve(r), notes.Note{Member: -1, Key: notes.Initializer})
	}
	for i, in := range l.contributors {
		for note := range notes.All(in.unit.module) { // Prepare has seen any error
			r := l.global(ref{in: i}, note.Target)
			if note.Key == notes.ExecutionMode {
				put(l.typeID(spirv.OpTypeVoid), note)
			} else if id := in.table[r.slot]; id != 0 && l.find(r) == r && note.Key != notes.Initializer {
				put(id, note)
			}
		}
	}
}
