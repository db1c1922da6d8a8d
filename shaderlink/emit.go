package shaderlink

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// output is the state of emitting. Ids are handed out as live code first needs
// them, so nothing dead can affect them.
type output struct {
	bound      uint32
	internUsed int
	depth      int
	tooDeep    bool
	// levelZero is set while emitting for stages that have no derivatives.
	levelZero  bool
	flatInputs map[ref]uint32  // see rememberFlatInputs
	hasModes   map[uint32]bool // by entry function, if there are several
	debug      []ref           // debug instructions that are needed, their operands perhaps not yet
}

const (
	sources     = spirv.SectionSources
	names       = spirv.SectionNames
	annotations = spirv.SectionAnnotations
	globals     = spirv.SectionGlobals
	code        = spirv.SectionFunctions
)

func (l *linker) newID() uint32 {
	l.bound++
	return l.bound - 1
}

func (l *linker) put(section spirv.Section, op spirv.Op, operands ...uint32) {
	if len(operands) >= 0xffff {
		l.fail(BadModule, ref{}, "%v would have more operands than an instruction can hold", op)
		return
	}
	l.streams[section] = spirv.AppendInst(l.streams[section], op, operands...)
}

func (l *linker) putName(id uint32, name string) {
	if !l.opts.StripDebug {
		l.put(names, spirv.OpName, spirv.AppendText([]uint32{id}, name)...)
	}
}

// emit fills the streams with everything that is live.
func (l *linker) emit() {
	l.reserve()
	l.numberConstants()
	for _, levelZero := range [...]bool{false, true} {
		l.levelZero = levelZero
		for i := range l.entries {
			if e := &l.entries[i]; e.derivatives != levelZero {
				l.emitEntry(e)
			}
		}
		l.forgetSamplingFunctions()
	}
	for i := range l.entries {
		l.declareEntry(&l.entries[i])
	}
	l.checkWorkgroupSizes()
	if size := l.sizeOwner(); size.slot != 0 {
		l.resolve(size)
	}
	l.emitDebugInfo()
	if !l.opts.StripDebug {
		l.emitSources()
	}
	if l.opts.KeepExports {
		l.emitLibraryNotes()
	}
}

// reserve sizes the streams and the table of interned globals for what is live.
func (l *linker) reserve() {
	l.bound = 1
	var sizes [spirv.SectionCount]int
	count := 0
	for _, in := range l.contributors {
		u, live := in.unit, 0
		for f := range u.functions {
			if in.nodes[f+1].reachedBy != 0 {
				live += u.functions[f].span.End - u.functions[f].span.Start
			}
		}
		sizes[code] += live
		for _, s := range [...]spirv.Section{names, annotations, globals} {
			sizes[s] += min(u.module.Section(s).End-u.module.Section(s).Start, live)
		}
		count += min(len(u.globals), live)
	}
	for s := range l.streams {
		l.streams[s] = slices.Grow(l.streams[s][:0], sizes[s]+sizes[s]/32)
	}
	l.queue = l.queue[:0]
	l.internTable = zeroed(l.internTable, max(64, 1<<bits.Len(uint(min(count, 1024)))))
}

// forgetSamplingFunctions lets functions that sample be emitted a second time,
// for stages that must sample at level 0. So too the inputs that differ by stage.
func (l *linker) forgetSamplingFunctions() {
	if l.levelZero || !slices.ContainsFunc(l.entries, func(e entry) bool { return !e.derivatives }) {
		return
	}
	l.rememberFlatInputs()
	for i, in := range l.contributors {
		for slot := uint32(1); int(slot) < len(in.unit.symbols); slot++ {
			if l.node(l.find(ref{i, slot})).flags&samples != 0 {
				in.table[slot] = 0
			}
		}
	}
}

// copy appends a span of an instance's words to a section, with the ids that
// they have in the output. It must not meet a global that would be emitted
// into the same section.
func (l *linker) copy(section spirv.Section, in uint32, span spirv.Span) []uint32 {
	u, table := l.instances[in].unit, l.instances[in].table
	words, slots := u.words, u.slots
	start := len(l.streams[section])
	l.streams[section] = append(l.streams[section], words[span.Start:span.End]...)
	out := l.streams[section][start:]
	for at := range u.module.IDs(span) {
		slot := slots[words[at]]
		id := table[slot]
		if id == 0 {
			id = l.resolve(ref{in, slot})
		}
		out[at-span.Start] = id
	}
	return out
}

// resolveOperands emits the globals that the ids in a span name.
func (l *linker) resolveOperands(in uint32, span spirv.Span) {
	u, table := l.instances[in].unit, l.instances[in].table
	for at := range u.module.IDs(span) {
		if slot := u.slots[u.words[at]]; table[slot] == 0 {
			l.resolve(ref{in, slot})
		}
	}
}

// finish joins the streams into a module.
func (l *linker) finish() (Result, error) {
	l.declareCapabilities()
	l.noteLinkedIDs()
	size := spirv.HeaderWords
	for _, stream := range l.streams {
		size += len(stream)
	}
	main := l.instances[0].unit.module
	if l.bound > spirv.MaxBound {
		return Result{}, l.instances[0].unit.errorf("the result has %d ids, over the limit of %d", l.bound, spirv.MaxBound)
	}
	words := append(make([]uint32, 0, size), spirv.Magic, uint32(l.version), main.Generator(), l.bound, 0)
	for _, stream := range l.streams {
		words = append(words, stream...)
	}
	var err error
	if l.result.Module, err = spirv.FromWords(main.Name(), words); err != nil {
		return Result{}, fmt.Errorf("%s: the linked module is malformed, so an input is invalid; check the inputs with spirv-val: %w", main.Name(), err)
	}
	for _, in := range l.contributors {
		if in.unit.idioms&formatlessImages != 0 {
			l.result.Module, err = withImageFormats(l.result.Module, l.opts, l.result.LinkedIDs)
			break
		}
	}
	return l.result, err
}

// noteLinkedIDs fills in Result.LinkedIDs, once everything has been emitted.
func (l *linker) noteLinkedIDs() {
	l.result.LinkedIDs = make([]spirv.ID, len(l.result.Variables))
	in := 0 // the variables are in the order of the instances
	for i := range l.result.Variables {
		v := &l.result.Variables[i]
		for l.instances[in].source != v.Unit || l.instances[in].layer != v.Layer {
			in++
		}
		r := l.find(l.global(ref{in: uint32(in)}, v.ID))
		if l.node(r).flags&packed == 0 {
			l.result.LinkedIDs[i] = spirv.ID(l.instances[r.in].table[r.slot])
		}
	}
}
