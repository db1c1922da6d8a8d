package glsl

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// editor turns the compiler's module into a linkable one. It writes the
// functions first, which tells what of the rest to keep.
type editor struct {
	*unit
	*standIns
	m     *spirv.Module
	main  spirv.Span
	spans map[spirv.ID]spirv.Span // of each function

	index *spv.Index
	// libraryAxes are the constants that stand for a library's open workgroup size.
	libraryAxes []spirv.ID

	live    []bool                // by id
	initial map[spirv.ID]spirv.ID // the constant that a Private variable starts with
	// bindings holds the bindings chosen for resources that name none.
	bindings map[spirv.ID]uint32
	notes    []notes.Note

	edit    *spv.Editor
	globals []uint32 // those that are kept
	// needsLink is set if the module has linkage or initialisers to run.
	needsLink, linksOnce bool
	hasOpenStructs       bool
}

func (u *unit) makeLinkable(m *spirv.Module, s *standIns) (*spirv.Module, error) {
	e := &editor{
		unit: u, standIns: s, m: m, edit: spv.NewEditor(m), needsLink: s.isLibrary,
		live: make([]bool, m.Bound()), initial: map[spirv.ID]spirv.ID{}, bindings: map[spirv.ID]uint32{},
	}
	e.indexModule()
	symbols, err := e.matchFunctions()
	if err != nil {
		return nil, err
	}
	e.writeFunctions(symbols)
	e.keepWorkgroupSize()
	e.writeGlobals()
	e.describeModes()
	e.describeVariables()
	e.describeLibraries()
	e.describeOpenStructs()
	e.describeDirections()
	e.writeDescriptions()
	e.writeSources()
	if err := e.writeNotes(); err != nil {
		return nil, err
	}
	e.writePreamble()
	linkable, err := e.edit.Finish()
	if err != nil || !e.hasOpenStructs {
		return linkable, err
	}
	return e.startAtDefaults(linkable)
}

func (e *editor) indexModule() {
	m := e.m
	e.index = spv.NewIndex(m)
	e.spans = make(map[spirv.ID]spirv.Span, len(m.Functions()))
	for _, span := range m.Functions() {
		e.spans[m.At(span.Start).Result()] = span
	}
	e.main = e.spans[m.At(m.Section(spirv.SectionEntryPoints).Start).ID(2)]
}

// isSpecConstant reports whether the source gives id a constant_id.
func (e *editor) isSpecConstant(id spirv.ID) bool {
	return e.index.Has(id, spirv.DecorationSpecId) && !slices.Contains(e.libraryAxes, id)
}

func (e *editor) isStandIn(id spirv.ID) bool {
	return strings.HasPrefix(e.index.Name(id), standInPrefix)
}

// symbol is an import or an export.
type symbol struct {
	*scan.Function
	id spirv.ID
}

// matchFunctions pairs the module's functions with the source's. Both are in
// the order of their bodies.
func (e *editor) matchFunctions() ([]symbol, error) {
	symbols := make([]symbol, 0, len(e.functions))
	for _, span := range e.m.Functions() {
		head := e.m.At(span.Start)
		if span == e.main || e.isStandIn(head.Result()) {
			continue
		}
		name := e.index.SourceName(head.Result())
		if len(symbols) == len(e.functions) {
			return nil, e.errorAt(scan.Pos{}, "'%s' : this function is declared in a form that Sinter does not know", name)
		}
		const wordsBeforeParams = 3
		if n := len(symbols); e.functions[n].Name != name ||
			len(e.functions[n].Params) != len(e.m.Def(head.ID(4)))-wordsBeforeParams {
			break
		}
		symbols = append(symbols, symbol{e.functions[len(symbols)], head.Result()})
	}
	if n := len(symbols); n < len(e.functions) {
		return nil, e.errorAt(e.functions[n].Pos, "'%s' : this function cannot be linked: its overloads cannot be told apart", e.functions[n].Name)
	}
	return symbols, nil
}

// mark keeps all that a span refers to.
func (e *editor) mark(span spirv.Span) {
	words := e.m.Words()
	for at := range e.m.IDs(span) {
		e.live[words[at]] = true
	}
}

// appendLive copies the instruction at an offset, unless it is a line of the
// stand-ins, and keeps all that it refers to.
func (e *editor) appendLive(words []uint32, at int) []uint32 {
	in := e.m.At(at)
	if in.Op() == spirv.OpLine {
		if label, _ := e.m.Def(in.ID(1)).Text(2); label == standInLabel {
			return words
		}
	}
	e.mark(spirv.Span{Start: at, End: at + len(in)})
	return append(words, in...)
}

// appendLineBefore copies the OpLine that precedes a function, if there is one.
func (e *editor) appendLineBefore(words []uint32, function spirv.Span) []uint32 {
	const lineWords = 4
	at := function.Start - lineWords
	if e.debug && e.m.Words()[at] == lineWords<<16|uint32(spirv.OpLine) && e.m.Def(e.m.At(at).ID(1)).Op() == spirv.OpString {
		return e.appendLive(words, at)
	}
	return words
}

func (e *editor) writeFunctions(symbols []symbol) {
	m := e.m
	initializers, own := e.splitMain()
	definitions := make([]uint32, 0, m.All().End-m.Section(spirv.SectionFunctions).Start)
	head := m.At(e.main.Start)
	if !e.isLibrary {
		own.function, own.entry = head.Result(), e.edit.NewID()
		e.live[own.function] = true
		definitions = e.appendPiece(e.appendLineBefore(definitions, e.main), own)
	}
	imported := map[spirv.ID]bool{}
	for _, s := range symbols {
		imported[s.id] = !s.HasBody
	}
	for _, span := range m.Functions() {
		if id := m.At(span.Start).Result(); span != e.main && !imported[id] && e.index.Name(id) != standInCaller+"(" {
			definitions = e.appendLineBefore(definitions, span)
			for at := range m.Insts(span) {
				definitions = e.appendLive(definitions, at)
			}
		}
	}
	for _, p := range initializers {
		p.function, p.entry = e.edit.NewID(), e.edit.NewID()
		definitions = e.appendPiece(definitions, p)
		e.needsLink = true
		e.note(p.function, notes.Initializer, "")
		e.edit.Add().Name(p.function, "init_"+e.index.Name(p.variable))
	}
	e.live[head.Type()] = true // void, which notes have as their type
	if !e.isLibrary || len(initializers) > 0 {
		e.live[head[4]] = true
	}
	var declarations []uint32
	for _, s := range symbols {
		if !e.live[s.id] {
			continue // an overload that nothing calls
		}
		e.link(s)
		if !s.HasBody {
			declarations = e.appendDeclaration(declarations, e.spans[s.id])
		}
	}
	e.edit.ReplaceSpan(m.Section(spirv.SectionFunctions), append(declarations, definitions...))
}

func (e *editor) appendDeclaration(words []uint32, function spirv.Span) []uint32 {
	for at, in := range e.m.Insts(function) {
		if op := in.Op(); op == spirv.OpFunction || op == spirv.OpFunctionParameter || op == spirv.OpFunctionEnd {
			words = e.appendLive(words, at)
		}
	}
	return words
}

func (e *editor) link(s symbol) {
	linkage := spirv.LinkageTypeExport
	if !s.HasBody {
		linkage = spirv.LinkageTypeImport
	} else if f := e.files.byLabel[s.Pos.RealFile()]; f != nil && f != e.files.root() {
		linkage, e.linksOnce = spirv.LinkageTypeLinkOnceODR, true
	}
	e.needsLink = true
	e.edit.Add().Linkage(s.id, s.Name, linkage)
	e.note(s.id, notes.Signature, string(e.signature(s)))
	e.note(s.id, notes.Source, e.place(s.Pos))
}

// markGlobals keeps every variable and specialisation constant that the source
// declares, used or not, and all that the kept instructions are built on.
func (e *editor) markGlobals() {
	m := e.m
	var offsets []int
	for at, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		id := in.Result()
		if e.isSpecConstant(id) || in.Op().IsVariable() && !e.isStandIn(id) {
			e.live[id] = true
		}
		if id != 0 {
			offsets = append(offsets, at)
		}
	}
	for _, constant := range e.initial {
		e.live[constant] = true
	}
	for at, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		e.mark(spirv.Span{Start: at + 2, End: at + len(in)}) // operands, not the target
	}
	if !e.isLibrary {
		e.mark(m.Section(spirv.SectionExecutionModes))
		for id := range spv.Decorated(m, spirv.DecorationBuiltIn) {
			e.live[id] = true // the workgroup size
		}
	}
	todo := slices.DeleteFunc(offsets, func(at int) bool { return !e.live[m.At(at).Result()] })
	for ; len(todo) > 0; todo = todo[1:] {
		for at := range m.IDs(spirv.Span{Start: todo[0], End: todo[0] + len(m.At(todo[0]))}) {
			if id := spirv.ID(m.Words()[at]); !e.live[id] {
				e.live[id] = true
				todo = append(todo, m.Offset(id))
			}
		}
	}
}

func (e *editor) writeGlobals() {
	e.markGlobals()
	var globals, initialised []uint32 // a variable must follow its initial value
	for at, in := range e.m.Insts(e.m.Section(spirv.SectionGlobals)) {
		switch id := in.Result(); {
		case e.initial[id] != 0:
			initialised = spirv.AppendInst(initialised, spirv.OpVariable, in[1], in[2], in[3], uint32(e.initial[id]))
		case e.live[id], in.Op() == spirv.OpTypeForwardPointer && e.live[in[1]]:
			globals = e.appendLive(globals, at)
		}
	}
	e.globals = append(globals, initialised...)
	e.edit.ReplaceSpan(e.m.Section(spirv.SectionGlobals), e.globals)
}

// specialisedLength matches an array length in a function's name, for which
// glslang may write an address in its own memory.
var specialisedLength = lazy.Regexp(`\[s\w+\]`)

// writeDescriptions drops the names and decorations of what is not kept, and mends the others.
func (e *editor) writeDescriptions() {
	for _, section := range []spirv.Section{spirv.SectionNames, spirv.SectionAnnotations} {
		for at, in := range e.m.Insts(e.m.Section(section)) {
			id := in.ID(1)
			binding, chosen := e.bindings[id]
			switch {
			case !e.live[id] || e.isStandIn(id) || e.isAxisID(in):
				e.edit.Drop(at)
			case in.Op() == spirv.OpName && strings.Contains(e.index.Name(id), "[s"):
				name := specialisedLength().ReplaceAllString(e.index.Name(id), "[s]")
				e.edit.Replace(at).Emit(spirv.OpName, spirv.AppendText([]uint32{in[1]}, name)...)
			case chosen && spv.Decorates(in, spirv.DecorationBinding):
				e.edit.Change(at)[3] = binding
			}
		}
	}
}

// writePreamble edits the sections up to the execution modes.
func (e *editor) writePreamble() {
	m := e.m
	entryPoints := m.Section(spirv.SectionEntryPoints)
	if e.isLibrary {
		e.edit.ReplaceSpan(entryPoints, nil)
		e.edit.ReplaceSpan(m.Section(spirv.SectionExecutionModes), nil)
	} else {
		e.edit.Unlist(entryPoints.Start, func(id uint32) bool { return !e.live[id] })
	}
	if e.needsLink {
		e.edit.Add().Capability(spirv.CapabilityLinkage)
	}
	if e.linksOnce {
		e.edit.Add().Extension("SPV_KHR_linkonce_odr")
	}
	if len(e.notes) > 0 && m.Version() < spirv.Version1_6 {
		e.edit.Add().Extension("SPV_KHR_non_semantic_info")
	}
}
