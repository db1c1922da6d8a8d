package shaderlink

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// varying is a Private variable that is carried from the vertex stage to the
// fragment stage.
type varying struct {
	variable ref
	location uint32
	class    spirv.StorageClass // Input or Output
	id       uint32             // of that input or output
}

// findVaryings lists e's varyings. A vertex stage outputs them all, since the
// fragment stage may read one that the vertex stage never touches.
func (l *linker) findVaryings(e *entry) {
	if len(l.opts.Layout.Varyings) == 0 {
		return
	}
	for i := range l.instances {
		u := l.instances[i].unit
		for slot := uint32(1 + len(u.functions)); int(slot) < len(u.symbols); slot++ {
			r := ref{uint32(i), slot}
			location, ok := l.opts.Layout.Varyings[l.public(r)]
			if !ok || e.stage != vertex && l.node(r).reachedBy != e.number {
				continue
			}
			isNumber := func(in spirv.Inst) bool { return in.Op() == spirv.OpTypeInt || in.Op() == spirv.OpTypeFloat }
			switch {
			case u.variable(slot).class != spirv.StorageClassPrivate ||
				u.holds(u.pointee(slot), map[spirv.ID]bool{}, func(in spirv.Inst) bool { return !isNumber(in) }):
				l.fail(BadLayer, r, "%q cannot be a varying: it must be a plain global that holds only numbers, and it is %s", l.name(r), u.index.Spell(u.pointee(slot)))
			case e.stage == vertex:
				e.varyings = append(e.varyings, varying{variable: r, location: location, class: spirv.StorageClassOutput})
			case e.stage == fragment:
				e.varyings = append(e.varyings, varying{variable: r, location: location, class: spirv.StorageClassInput})
			default:
				l.fail(WrongStage, r, "varying %q is used in a %s shader, but varyings pass only from the vertex to the fragment stage", l.name(r), e.stageName)
			}
		}
	}
	slices.SortStableFunc(e.varyings, func(a, b varying) int { return cmp.Compare(a.location, b.location) })
	for _, v := range e.varyings {
		l.visit(e, v.variable)
	}
}

// emitEntry emits an entry's functions.
func (l *linker) emitEntry(e *entry) {
	switch {
	case e.inst == nil:
		for _, r := range e.initializers {
			l.resolve(r)
		}
		for _, slot := range l.instances[0].unit.exports {
			l.resolve(ref{0, slot})
		}
	case len(e.initializers)+len(e.varyings) > 0:
		e.id = l.emitWrapper(e)
	default:
		e.id = l.resolve(e.function)
	}
	l.emitKept()
	l.emitQueued()
}

// emitWrapper emits a new entry function that runs initialisers and copies
// varyings around the old one, which may return from anywhere.
func (l *linker) emitWrapper(e *entry) uint32 {
	void, typ := l.resolve(l.typeOf(e.function)), l.resolve(l.global(e.function, l.def(e.function).ID(4)))
	id := l.newID()
	name, _ := e.inst.Text(3)
	l.putName(id, name)
	l.put(code, spirv.OpFunction, void, id, 0, typ)
	l.put(code, spirv.OpLabel, l.newID())
	for _, r := range e.initializers {
		call := l.newID()
		l.put(code, spirv.OpFunctionCall, void, call, l.resolve(r))
		l.noteInitializer(r, call)
	}
	if e.stage == fragment {
		l.copyVaryings(e)
	}
	l.put(code, spirv.OpFunctionCall, void, l.newID(), l.resolve(e.function))
	if e.stage == vertex {
		l.copyVaryings(e)
	}
	l.put(code, spirv.OpReturn)
	l.put(code, spirv.OpFunctionEnd)
	return id
}

func (l *linker) copyVaryings(e *entry) {
	for i := range e.varyings {
		v := &e.varyings[i]
		u := l.unit(v.variable)
		typ := l.resolve(l.global(v.variable, u.pointee(v.variable.slot)))
		pointer := l.typeID(spirv.OpTypePointer, uint32(v.class), typ)
		v.id = l.newID()
		l.put(globals, spirv.OpVariable, pointer, v.id, uint32(v.class))
		l.put(annotations, spirv.OpDecorate, v.id, uint32(spirv.DecorationLocation), v.location)
		l.putName(v.id, l.name(v.variable))
		if u.mustBeFlat(u.pointee(v.variable.slot)) {
			l.put(annotations, spirv.OpDecorate, v.id, uint32(spirv.DecorationFlat))
		}
		from, to := l.resolve(v.variable), v.id
		if v.class == spirv.StorageClassInput {
			from, to = to, from
		}
		value := l.newID()
		l.put(code, spirv.OpLoad, typ, value, from)
		l.put(code, spirv.OpStore, to, value)
	}
}

// differsByStage reports whether a variable is an integer built-in input in a
// link for both the fragment stage, where it must be Flat, and the vertex stage,
// where it may not be. It is emitted once for each, as are the functions that use it.
func (l *linker) differsByStage(r ref) bool {
	if l.stages&(vertex|fragment) != vertex|fragment {
		return false
	}
	u := l.unit(r)
	v := u.variable(r.slot)
	return v.builtIn != none && v.class == spirv.StorageClassInput && u.mustBeFlat(u.pointee(r.slot))
}

// rememberFlatInputs notes the ids that such inputs have in the fragment stage.
func (l *linker) rememberFlatInputs() {
	l.flatInputs = map[ref]uint32{}
	for i := range l.entries {
		for _, r := range l.entries[i].variables {
			if r = l.find(r); l.entries[i].derivatives && l.differsByStage(r) {
				l.flatInputs[r] = l.resolve(r)
			}
		}
	}
}

// declareEntry emits an entry point with its interface and execution modes.
func (l *linker) declareEntry(e *entry) {
	if e.inst == nil {
		return
	}
	_, next := e.inst.Text(3)
	operands := append(make([]uint32, 0, next+len(e.variables)+len(e.varyings)), e.inst[1:next]...)
	operands[1] = e.id
	var implied []spirv.ExecutionMode
	l.stamp++
	for _, r := range e.variables {
		v := l.unit(r).variable(r.slot)
		if r = l.find(r); l.node(r).flags&packed != 0 {
			r = l.packed.members[0].variable
		}
		// Before 1.4 an interface holds only inputs and outputs.
		if n := l.node(r); n.stamp != l.stamp && (l.version >= spirv.Version1_4 || spv.IsStageClass(v.class)) {
			n.stamp = l.stamp
			if id, ok := l.flatInputs[r]; ok && e.derivatives {
				operands = append(operands, id)
			} else {
				operands = append(operands, l.resolve(r))
			}
		}
		if mode, ok := modeOfBuiltIn[spirv.BuiltIn(v.builtIn)]; ok && r.in != 0 && l.mode(e, mode) == nil {
			implied = append(implied, mode)
		}
	}
	for _, v := range e.varyings {
		operands = append(operands, v.id)
	}
	l.put(spirv.SectionEntryPoints, spirv.OpEntryPoint, operands...)

	const modes = spirv.SectionExecutionModes
	if l.hasModes[e.id] {
		return // modes belong to the function, which has them already
	} else if len(l.entries) > 1 {
		if l.hasModes == nil {
			l.hasModes = map[uint32]bool{}
		}
		l.hasModes[e.id] = true
	}
	for _, at := range l.modesOf(e) {
		in := l.instances[0].unit.module.At(at)
		l.streams[modes] = append(l.streams[modes], in[0], e.id)
		l.copy(modes, 0, spirv.Span{Start: at + 2, End: at + len(in)})
	}
	if e.traits&interlocks != 0 {
		implied = l.appendInterlockMode(implied, e)
	}
	for _, mode := range slices.Compact(implied) {
		l.put(modes, spirv.OpExecutionMode, e.id, uint32(mode))
	}
}

// modeOfBuiltIn gives the mode that an entry point needs if a library writes a built-in.
var modeOfBuiltIn = map[spirv.BuiltIn]spirv.ExecutionMode{
	spirv.BuiltInFragDepth:         spirv.ExecutionModeDepthReplacing,
	spirv.BuiltInFragStencilRefEXT: spirv.ExecutionModeStencilRefReplacingEXT,
}

// appendInterlockMode appends the mode that a library's critical section needs,
// unless the entry point has one. Ordered is safe whichever the library asked for.
func (l *linker) appendInterlockMode(modes []spirv.ExecutionMode, e *entry) []spirv.ExecutionMode {
	for mode := spirv.ExecutionModePixelInterlockOrderedEXT; mode <= spirv.ExecutionModeShadingRateInterlockUnorderedEXT; mode++ {
		if l.mode(e, mode) != nil {
			return modes
		}
	}
	switch declared, _ := l.declarations(); {
	case slices.Contains(declared, spirv.CapabilityFragmentShaderShadingRateInterlockEXT):
		return append(modes, spirv.ExecutionModeShadingRateInterlockOrderedEXT)
	case slices.Contains(declared, spirv.CapabilityFragmentShaderPixelInterlockEXT):
		return append(modes, spirv.ExecutionModePixelInterlockOrderedEXT)
	}
	return append(modes, spirv.ExecutionModeSampleInterlockOrderedEXT)
}
