package shaderlink

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// MaxCallDepth is the longest chain of calls that a link follows.
const MaxCallDepth = 1 << 15

// entry is an entry point, or the main module's exports taken together.
type entry struct {
	inst      spirv.Inst // the OpEntryPoint; nil for exports
	function  ref
	number    uint32 // counts from 1
	id        uint32 // of its function in the output
	stage     stageSet
	stageName string
	traits    traits // of all its functions
	// derivatives is set where neighbouring invocations give derivatives.
	derivatives  bool
	variables    []ref
	initializers []ref // in the order that they run
	varyings     []varying
}

// reach finds everything that the entry points need.
func (l *linker) reach() {
	main := l.instances[0].unit
	l.checkLayers()
	l.indexEntryPoints()
	for _, in := range main.module.Insts(main.module.Section(spirv.SectionEntryPoints)) {
		if in.Op() == spirv.OpEntryPoint {
			l.reachEntryPoint(in)
		}
	}
	if l.opts.KeepExports {
		e := entry{number: uint32(len(l.entries) + 1), derivatives: true}
		for _, slot := range main.exports {
			l.visit(&e, ref{0, slot})
		}
		l.complete(&e)
	}
	if len(l.entries) == 0 && len(l.errs) == 0 {
		l.fail(BadModule, ref{}, "it has no entry point; the main module must come first, and libraries after it")
	}
	l.checkSharedGlobals()
	l.placeResources()
	l.accountForVariables()
}

func (l *linker) reachEntryPoint(in spirv.Inst) {
	main := l.instances[0].unit
	stage := stageOfModel[spirv.ExecutionModel(in[1])]
	e := entry{inst: in, function: l.global(ref{}, in.ID(2)), number: uint32(len(l.entries) + 1), stage: stage.stage, stageName: stage.name}
	name, next := in.Text(3)
	if stage.stage == 0 || !main.isFunction(e.function.slot) {
		l.fail(BadModule, ref{}, "entry point %q is not a function of a Vulkan stage", name)
		return
	}
	e.derivatives = e.stage == fragment ||
		l.mode(&e, spirv.ExecutionModeDerivativeGroupQuadsKHR) != nil || l.mode(&e, spirv.ExecutionModeDerivativeGroupLinearKHR) != nil
	// What the stage shares with its neighbours stays, whether it is used or not.
	for _, id := range in[next:] {
		if v := l.global(ref{}, spirv.ID(id)); main.isVariable(v.slot) && sharedWithNeighbours(main.variable(v.slot).class) {
			l.visit(&e, v)
		}
	}
	l.visit(&e, e.function)
	l.visitKept(&e)
	l.findVaryings(&e)
	l.complete(&e)
}

func (l *linker) complete(e *entry) {
	l.chooseInitializers(e)
	l.mergeInterface(e)
	l.entries = append(l.entries, *e)
}

func sharedWithNeighbours(class spirv.StorageClass) bool {
	switch class {
	case spirv.StorageClassInput, spirv.StorageClassOutput, spirv.StorageClassIncomingRayPayloadKHR, spirv.StorageClassHitAttributeKHR,
		spirv.StorageClassIncomingCallableDataKHR, spirv.StorageClassTaskPayloadWorkgroupEXT:
		return true
	}
	return false
}

// indexEntryPoints notes the link's stages, and sorts the execution modes by function.
func (l *linker) indexEntryPoints() {
	m := l.instances[0].unit.module
	for _, in := range m.Insts(m.Section(spirv.SectionEntryPoints)) {
		l.stages |= stageOfModel[spirv.ExecutionModel(in[1])].stage
	}
	l.modes = l.modes[:0]
	for at := range m.Insts(m.Section(spirv.SectionExecutionModes)) {
		l.modes = append(l.modes, at)
	}
	slices.SortStableFunc(l.modes, func(a, b int) int { return cmp.Compare(m.At(a)[1], m.At(b)[1]) })
}

// modesOf returns the offsets of an entry point's execution modes.
func (l *linker) modesOf(e *entry) []int {
	m := l.instances[0].unit.module
	first := func(function uint32) int {
		return sort.Search(len(l.modes), func(i int) bool { return m.At(l.modes[i])[1] >= function })
	}
	return l.modes[first(e.inst[2]):first(e.inst[2]+1)]
}

// mode returns one of an entry point's execution modes, or nil.
func (l *linker) mode(e *entry, mode spirv.ExecutionMode) spirv.Inst {
	for _, at := range l.modesOf(e) {
		if in := l.instances[0].unit.module.At(at); spirv.ExecutionMode(in[2]) == mode {
			return in
		}
	}
	return nil
}

// visit marks a function or a variable live in an entry, with all that it
// uses, and returns the definition that stands for it.
func (l *linker) visit(e *entry, r ref) ref {
	if s := l.symbol(r); s.linkage == imported || s.linkage == linkOnce {
		r = l.bind(r)
	}
	in := &l.instances[r.in]
	n := &in.nodes[r.slot]
	if n.reachedBy == e.number {
		if n.flags&busy != 0 {
			cycle := append(slices.Clone(l.path[slices.Index(l.path, r):]), r)
			l.fail(Recursion, r, "%q calls itself, and shaders cannot recurse: %s", l.name(r), l.spellPath(cycle))
		}
		return r
	}
	n.reachedBy, in.reachedBy = e.number, e.number
	switch {
	case in.unit.isVariable(r.slot):
		e.variables = append(e.variables, r)
		if l.differsByStage(r) {
			n.flags |= samples
		}
		if r.in != 0 && e.stage != 0 {
			l.checkVariableStage(e, r)
		}
		if initial := l.global(r, l.def(r).ID(4)); in.unit.isVariable(initial.slot) { // it holds a pointer
			l.node(l.visit(e, initial)).access |= reads | writes
		}
	case len(l.path) >= MaxCallDepth:
		l.fail(BadModule, ref{in: r.in}, "calls nest deeper than the limit of %d", MaxCallDepth)
	default:
		n.flags |= busy
		l.path = append(l.path, r)
		l.visitBody(e, r)
		l.path = l.path[:len(l.path)-1]
		n.flags &^= busy
	}
	return r
}

func (l *linker) visitBody(e *entry, r ref) {
	u, n := l.unit(r), l.node(r)
	if u.symbols[r.slot].linkage == imported {
		for _, callee := range l.adapters[r] {
			n.flags |= l.node(l.visit(e, callee)).flags & samples
		}
		return
	}
	f := u.function(r.slot)
	if f.barred&e.stage != 0 || f.traits&hasDerivative != 0 && !e.derivatives {
		l.failStage(e, r)
	}
	if e.traits |= f.traits; f.traits&hasImplicitLod != 0 {
		n.flags |= samples
	}
	initializing := e.initializers != nil
	for _, use := range u.usesOf(f) {
		used := l.node(l.visit(e, ref{r.in, use.slot}))
		n.flags |= used.flags & samples
		if !initializing {
			used.access |= use.access
		} else if use.access&writes != 0 {
			used.flags |= initialized
		}
	}
}

// spellPath names a chain of calls, shortened in the middle if it is long.
func (l *linker) spellPath(path []ref) string {
	const ends = 6
	var names []string
	for i, r := range path {
		switch {
		case i > 0 && i < len(path)-1 && l.symbol(r).linkage == imported: // an adapter, named as its callee is
		case i < ends || i >= len(path)-ends:
			names = append(names, fmt.Sprintf("%s (%s)", l.name(r), l.unit(r).module.Name()))
		case i == ends:
			names = append(names, "...")
		}
	}
	return strings.Join(names, " -> ")
}

// glslWords gives the source's word for the instructions that authors meet.
var glslWords = map[spirv.Op]string{
	spirv.OpKill: "discard", spirv.OpTerminateInvocation: "discard", spirv.OpDemoteToHelperInvocation: "discard or demote",
	spirv.OpImageQueryLod: "textureQueryLod", spirv.OpControlBarrier: "barrier()", spirv.OpMemoryBarrier: "a workgroup memory barrier",
	spirv.OpExtInst: "an interpolateAt function",
}

func (l *linker) failStage(e *entry, r ref) {
	u := l.unit(r)
	for _, in := range u.module.Insts(u.function(r.slot).span) {
		derivative := infoOf(in.Op()).traits&hasDerivative != 0
		if u.barredStages(in)&e.stage == 0 && (!derivative || e.derivatives) {
			continue
		}
		what := in.Op().String()
		if word, ok := glslWords[in.Op()]; ok {
			what = word + " (" + what + ")"
		} else if derivative {
			what = "a derivative (" + what + ")"
		}
		l.failInStage(e, r, what)
		return
	}
}

func (l *linker) failInStage(e *entry, function ref, what string) {
	l.fail(WrongStage, function, "function %q uses %s, which a %s shader may not; it is reached by %s",
		l.name(function), what, e.stageName, l.spellPath(l.path))
}

// checkVariableStage checks a library's variable, which may have been compiled
// for another stage than the one that it finds itself in.
func (l *linker) checkVariableStage(e *entry, r ref) {
	u := l.unit(r)
	v, id := u.variable(r.slot), l.def(r).Result()
	allowed, detail := stagesOfClass(v.class), ""
	element := u.module.Def(u.element(u.pointee(r.slot)))
	switch builtIns := u.builtIns(r.slot); {
	case len(builtIns) > 0:
		allowed &= stagesOfBuiltIn(spirv.BuiltIn(builtIns[0]), v.class == spirv.StorageClassOutput)
		detail = ", the built-in " + spirv.BuiltIn(builtIns[0]).String()
		if b := spirv.BuiltIn(v.builtIn); (b == spirv.BuiltInLayer || b == spirv.BuiltInViewportIndex) && e.stage&(vertex|tessEvaluation) != 0 {
			l.writesLayerEarly = l.writesLayerEarly || !u.declares(spirv.CapabilityShaderLayer) && !u.declares(spirv.CapabilityShaderViewportIndex)
		}
	case element.Op() == spirv.OpTypeStruct && (v.class == spirv.StorageClassInput && e.stage == vertex || v.class == spirv.StorageClassOutput && e.stage == fragment):
		allowed, detail = 0, ", a block or a struct"
	case v.class == spirv.StorageClassInput:
		allowed = beforeRaster | fragment
		if slices.ContainsFunc(interpolation, func(d spirv.Decoration) bool { return u.index.Has(id, d) }) {
			allowed &^= vertex
		} else if element.Op() != spirv.OpTypeStruct && u.mustBeFlat(u.pointee(r.slot)) {
			allowed &^= fragment
			detail = ", an integer that is not flat"
		}
	case v.class == spirv.StorageClassOutput:
		if slices.ContainsFunc(interpolation, func(d spirv.Decoration) bool { return u.index.Has(id, d) }) {
			allowed &^= fragment
		}
	case element.Op() == spirv.OpTypeImage && spirv.Dim(element[3]) == spirv.DimSubpassData:
		allowed, detail = fragment, ", an input attachment"
	}
	if allowed&e.stage != 0 && spv.IsStageClass(v.class) {
		if fault := u.shapeFault(e.stage, r.slot); fault != "" {
			allowed, detail = 0, detail+fault
		}
	}
	if allowed&e.stage == 0 && len(l.path) > 0 {
		l.failInStage(e, l.path[len(l.path)-1], fmt.Sprintf("the %v variable %q%s", v.class, l.name(r), detail))
	}
}

var interpolation = []spirv.Decoration{spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample}

// accountForVariables lists the live variables, and refuses those that only a
// library's ignored entry point would have set.
func (l *linker) accountForVariables() {
	for i, in := range l.contributors {
		u := in.unit
		var unset map[uint32]bool
		if i != 0 {
			unset = u.setByEntryPoints()
		}
		for slot := uint32(len(u.functions) + 1); int(slot) < len(u.symbols); slot++ {
			r, n := ref{i, slot}, &in.nodes[slot]
			if n.reachedBy == 0 {
				continue
			}
			use := n.access
			if n.flags&joined != 0 {
				use |= l.node(l.find(r)).access
			}
			isInput := int(l.def(r).Result()) < in.source.module.Bound() // not one that a rewrite added
			if l.account && isInput && (n.flags&joined == 0 || !slices.Contains(l.standIns, r)) {
				l.result.Variables = append(l.result.Variables, Variable{l.public(r), use&reads != 0, use&writes != 0})
			}
			if use == reads && n.flags&initialized == 0 && unset[slot] {
				l.fail(BadModule, r, "%q is read, but only this library's own entry point sets it, and that is not linked; give it a constant initial value", l.name(r))
			}
		}
	}
}

// setByEntryPoints returns the slots of the Private variables that have no
// initial value and that an entry point's own function writes.
func (u *Unit) setByEntryPoints() (set map[uint32]bool) {
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionEntryPoints)) {
		f := u.slots[in[2]]
		if in.Op() != spirv.OpEntryPoint || !u.isFunction(f) {
			continue
		}
		for _, x := range u.usesOf(u.function(f)) {
			if x.access&writes != 0 && u.isVariable(x.slot) && u.variable(x.slot).class == spirv.StorageClassPrivate && u.initialValue(x.slot) == 0 {
				if set == nil {
					set = map[uint32]bool{}
				}
				set[x.slot] = true
			}
		}
	}
	return set
}
