package spv

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/writer"
	"github.com/sinter/sinter/spirv"
)

// Editor makes a changed copy of a module. The module itself stays as it is, so
// a pass can read it, by its own offsets and ids, while it edits in any order.
// Whatever is not edited is kept, and keeps its id.
//
// Code goes where a [Cursor] says. Types, constants, variables, names,
// decorations and whole functions go through [Editor.Add].
type Editor struct {
	// Module is the original.
	Module *spirv.Module

	core    writer.Writer
	patches []patch
	memory  []uint32 // holds the patches' words

	hasAdopted bool
	added      map[spirv.ID]int // offsets in the core's globals; see [Editor.Def]
	addedEnd   int
}

// patch puts words in place of a span of the original, which may be empty.
type patch struct {
	spirv.Span
	rank  rank
	words []uint32
}

// rank orders the patches that start at one offset.
type rank uint8

const (
	afterPrevious rank = iota
	endOfSection
	beforeNext
	inPlace
)

// NewEditor starts to edit m.
func NewEditor(m *spirv.Module) *Editor {
	e := new(Editor)
	e.Reset(m)
	return e
}

// Reset starts to edit m, in the memory that e already has.
func (e *Editor) Reset(m *spirv.Module) {
	e.Forget()
	e.Module = m
	e.core.Reset(uint32(m.Version()), uint32(m.Bound()))
}

// Forget lets go of the module and the edits, and keeps the memory for the next [Editor.Reset].
func (e *Editor) Forget() {
	clear(e.patches)
	e.Module = nil
	e.patches = e.patches[:0]
	e.memory = e.memory[:0]
	e.hasAdopted = false
	e.added = nil
	e.addedEnd = 0
}

// NewID reserves an id.
func (e *Editor) NewID() spirv.ID { return spirv.ID(e.core.NewID()) }

// Bound returns a number above every id so far.
func (e *Editor) Bound() int { return int(e.core.Bound()) }

// Add returns a builder whose output joins the end of each section. It answers
// with the module's own types, constants, capabilities and imports where there
// are any, so do not ask it for one that has been dropped. Use [Editor.Finish]
// in place of its Build, and [Editor.Replace] in place of its MemoryModel.
func (e *Editor) Add() *spirv.Builder {
	if !e.hasAdopted {
		e.hasAdopted = true
		e.adopt()
	}
	return (*spirv.Builder)(&e.core)
}

// AddCopy adds a copy of an instruction to the end of a section.
func (e *Editor) AddCopy(section spirv.Section, in spirv.Inst) {
	e.core.Append(grammar.Place(section), in)
}

// Def is [spirv.Module.Def] that also knows the globals from [Editor.Add].
func (e *Editor) Def(id spirv.ID) spirv.Inst {
	if int(id) < e.Module.Bound() {
		return e.Module.Def(id)
	}
	if e.added == nil {
		e.added = map[spirv.ID]int{}
	}
	globals := e.core.Stream(grammar.Globals)
	for ; e.addedEnd < len(globals); e.addedEnd += int(globals[e.addedEnd] >> 16) {
		e.added[spirv.Inst(globals[e.addedEnd:]).Result()] = e.addedEnd
	}
	at, ok := e.added[id]
	if !ok {
		return e.Module.Def(0)
	}
	return globals[at : at+int(globals[at]>>16)]
}

// Before returns the place before the instruction at an offset.
func (e *Editor) Before(at int) Cursor { return Cursor{e, spirv.Span{Start: at, End: at}, beforeNext} }

// After returns the place after the instruction at an offset.
func (e *Editor) After(at int) Cursor {
	end := e.spanAt(at).End
	return Cursor{e, spirv.Span{Start: end, End: end}, afterPrevious}
}

// Replace drops the instruction at an offset, and returns its place.
func (e *Editor) Replace(at int) Cursor {
	e.Drop(at)
	return Cursor{e, e.spanAt(at), inPlace}
}

// Change returns a copy of the instruction at an offset, which replaces it and
// may be written to until [Editor.Finish]. Call it once for an instruction.
func (e *Editor) Change(at int) spirv.Inst {
	return Cursor{e, e.spanAt(at), inPlace}.Copy(e.Module.At(at))
}

// Drop leaves out the instruction at an offset.
func (e *Editor) Drop(at int) { e.ReplaceSpan(e.spanAt(at), nil) }

// Unlist takes some variables out of the list of the entry point at an offset.
// Call it once for an entry point.
func (e *Editor) Unlist(at int, isUnlisted func(variable uint32) bool) {
	in := e.Module.At(at)
	_, list := in.Text(3)
	if slices.ContainsFunc(in[list:], isUnlisted) {
		kept := slices.DeleteFunc(slices.Clone(in[list:]), isUnlisted)
		e.Replace(at).Emit(in.Op(), slices.Concat(in[1:list], kept)...)
	}
}

// ReplaceSpan puts whole instructions, or none, in place of a run of them. The
// editor holds on to the words until [Editor.Finish].
func (e *Editor) ReplaceSpan(span spirv.Span, words []uint32) {
	if last := len(e.patches) - 1; last >= 0 && words == nil && e.patches[last].words == nil && e.patches[last].End == span.Start {
		e.patches[last].End = span.End // most of what is dropped comes in runs
		return
	}
	order := inPlace
	if span.Start == span.End {
		order = afterPrevious // what is added to an empty section follows it
	}
	e.patches = append(e.patches, patch{span, order, words})
}

func (e *Editor) spanAt(at int) spirv.Span { return SpanOf(at, e.Module.At(at)) }

// Finish returns the edited module, checked as [spirv.Parse] checks one. It
// declares no capability unasked, as [DeclareNeeds] does, and leaves the entry
// points' lists of variables to the linker.
func (e *Editor) Finish() (*spirv.Module, error) {
	m := e.Module
	if err := e.core.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name(), err)
	}
	if len(e.patches) == 0 && e.core.Size() == 0 {
		return m, nil
	}
	if !slices.IsSortedFunc(e.patches, comparePatches) {
		slices.SortStableFunc(e.patches, comparePatches)
	}
	var buffer [spirv.SectionCount + 4]patch
	additions := e.appendAdditions(buffer[:0])

	original := m.Words()
	size := len(original) + growth(e.patches) + growth(additions)
	words, copied := make([]uint32, 0, size), 0
	for edits := e.patches; len(edits)+len(additions) > 0; {
		next := &edits
		if len(edits) == 0 || len(additions) > 0 && comparePatches(additions[0], edits[0]) < 0 {
			next = &additions
		}
		p := &(*next)[0]
		*next = (*next)[1:]
		if p.Start > copied {
			words = append(words, original[copied:p.Start]...)
		}
		words = append(words, p.words...)
		copied = max(copied, p.End)
	}
	words = append(words, original[copied:]...)
	const boundWord = 3
	words[boundWord] = e.core.Bound()
	return spirv.FromWords(m.Name(), words)
}

// growth returns how many more words some sorted patches put in than they take out.
func growth(patches []patch) (words int) {
	end := 0
	for i := range patches {
		p := &patches[i]
		words += len(p.words) - max(p.End-max(p.Start, end), 0)
		end = max(end, p.End)
	}
	return words
}

func comparePatches(a, b patch) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Compare(a.rank, b.rank)
}

// appendAdditions appends what the core holds, in the order of the module.
func (e *Editor) appendAdditions(patches []patch) []patch {
	m := e.Module
	add := func(at int, words []uint32) {
		if len(words) > 0 {
			patches = append(patches, patch{spirv.Span{Start: at, End: at}, endOfSection, words})
		}
	}
	for section := range spirv.SectionGlobals {
		add(m.Section(section).End, e.core.Stream(grammar.Place(section)))
	}
	if e.core.Size() == 0 {
		return patches
	}
	globalsEnd := e.globalsEnd()
	definitionsEnd := globalsEnd
	if functions := m.Functions(); len(functions) > 0 {
		definitionsEnd = functions[len(functions)-1].End
	}
	add(globalsEnd, e.core.Stream(grammar.Globals))
	add(globalsEnd, e.core.AppendDeclarations(nil))
	add(definitionsEnd, e.core.AppendDefinitions(nil))
	add(m.All().End, e.core.Stream(grammar.Functions))
	return patches
}

// globalsEnd returns where new globals go: before the line of the first
// function or, in a module without functions, before the notes.
func (e *Editor) globalsEnd() int {
	m := e.Module
	section := m.Section(spirv.SectionGlobals)
	end := section.Start
	for at, in := range m.Insts(section) {
		if in.Op() != spirv.OpLine && !isNote(m, in) {
			end = at + len(in)
		}
	}
	return end
}
