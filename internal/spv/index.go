package spv

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// Index finds the attachments of an id: the instructions that name or decorate
// it or its members. Once built, it may be read by many goroutines.
//
// A question takes time in step with the id's attachments. To ask about every
// member of a struct, use [Index.Members].
type Index struct {
	module *spirv.Module
	words  []uint32
	slots  []uint32 // by id; see [Index.BuildBySlot]
	first  []uint32 // by id, or else by slot: the start of its list, as an index in links
	locals []uint32 // the same by function
	links  []link   // links[0] ends every list
}

// link is one attachment in a list.
type link struct{ offset, next uint32 }

// NewIndex indexes m.
func NewIndex(m *spirv.Module) *Index {
	x := new(Index)
	x.Build(m)
	return x
}

// Build makes x the index of m, in the memory that x already has if that is enough.
func (x *Index) Build(m *spirv.Module) {
	x.slots = nil
	const shortest = 3 // words in an attachment
	length := m.Section(spirv.SectionAnnotations).End - m.Section(spirv.SectionNames).Start
	x.collect(m, m.Bound(), 0, length/shortest)
	words, first, links := x.words, x.first, x.links
	for i := len(links) - 1; i > 0; i-- { // backwards, so that lists are in the module's order
		start := &first[words[links[i].offset+1]]
		links[i].next = *start
		*start = uint32(i)
	}
}

// BuildBySlot is [Index.Build] for the linker, which keeps many indexes and copies
// functions whole. slots gives each id a number: below globals for a result outside
// functions, globals or more for one inside, and 0 for one to leave out. What is
// attached to a result inside a function is found by [Index.Locals], and not under its id.
func (x *Index) BuildBySlot(m *spirv.Module, slots []uint32, globals int) {
	functions := m.Functions()
	x.slots = slots
	count := countInsts(m.Words(), m.Section(spirv.SectionNames)) + countInsts(m.Words(), m.Section(spirv.SectionAnnotations))
	x.collect(m, globals, len(functions), count)
	words, first, links := x.words, x.first, x.links
	owner := 0 // of the last local; its neighbours mostly share it
	for i := len(links) - 1; i > 0; i-- {
		target := words[links[i].offset+1]
		var start *uint32
		switch slot := slots[target]; {
		case slot == 0:
			continue
		case int(slot) < len(first):
			start = &first[slot]
		default:
			at := m.Offset(spirv.ID(target))
			if at < functions[owner].Start || at >= functions[owner].End {
				owner = sort.Search(len(functions), func(f int) bool { return functions[f].End > at })
			}
			start = &x.locals[owner]
		}
		links[i].next = *start
		*start = uint32(i)
	}
}

// collect makes empty lists for a number of targets and of functions, and a link
// for each attachment. room is at least the number of those.
func (x *Index) collect(m *spirv.Module, targets, functions, room int) {
	x.module, x.words = m, m.Words()
	lists := x.first[:0]
	if count := targets + functions; count <= cap(lists) {
		lists = lists[:count]
		clear(lists)
	} else {
		lists = make([]uint32, count)
	}
	x.first, x.locals = lists[:targets], lists[targets:]

	words := x.words
	names, decorations := m.Section(spirv.SectionNames), m.Section(spirv.SectionAnnotations)
	x.links = slices.Grow(x.links[:0], 1+room)
	x.links = appendLinks(x.links[:1], words, names)
	x.links = appendLinks(x.links, words, decorations)
}

func countInsts(words []uint32, s spirv.Span) (count int) {
	for at := s.Start; at < s.End; at += int(words[at] >> 16) {
		count++
	}
	return count
}

func appendLinks(links []link, words []uint32, s spirv.Span) []link {
	for at := s.Start; at < s.End; at += int(words[at] >> 16) {
		links = append(links, link{offset: uint32(at)})
	}
	return links
}

// Forget lets go of the module, and keeps the memory for the next [Index.Build].
func (x *Index) Forget() { x.module, x.words = nil, nil }

// Module returns the module that x indexes.
func (x *Index) Module() *spirv.Module { return x.module }

// start returns where the list of id starts. An id that an editor has added to
// the module since has none.
func (x *Index) start(id spirv.ID) uint32 {
	target := uint(id)
	if target < uint(len(x.slots)) {
		target = uint(x.slots[target])
	}
	if target < uint(len(x.first)) {
		return x.first[target]
	}
	return 0
}

// Attachments yields the offset and the words of each attachment of id, in the
// module's order.
func (x *Index) Attachments(id spirv.ID) iter.Seq2[int, spirv.Inst] { return x.list(x.start(id)) }

// SlotHasAttachments reports whether anything names or decorates the global in a
// slot. It needs [Index.BuildBySlot].
func (x *Index) SlotHasAttachments(slot uint32) bool { return x.first[slot] != 0 }

// SlotAttachments is [Index.Attachments] for the global in a slot.
func (x *Index) SlotAttachments(slot uint32) iter.Seq2[int, spirv.Inst] { return x.list(x.first[slot]) }

// Locals yields the attachments of the results inside a function, which is given
// by its place in [spirv.Module.Functions]. It needs [Index.BuildBySlot].
func (x *Index) Locals(function int) iter.Seq2[int, spirv.Inst] {
	return x.list(x.locals[function])
}

func (x *Index) list(start uint32) iter.Seq2[int, spirv.Inst] {
	return func(yield func(int, spirv.Inst) bool) {
		for i := start; i != 0; {
			link := x.links[i]
			rest := x.words[link.offset:]
			length := rest[0] >> 16
			if !yield(int(link.offset), rest[:length:length]) {
				return
			}
			i = link.next
		}
	}
}

// Name returns the name of id, or "".
func (x *Index) Name(id spirv.ID) string {
	for _, in := range x.Attachments(id) {
		if in.Op() == spirv.OpName {
			name, _ := in.Text(2)
			return name
		}
	}
	return ""
}

// SourceName is [Index.Name] without the parameter types that glslang appends to a function's.
func (x *Index) SourceName(id spirv.ID) string {
	name, _, _ := strings.Cut(x.Name(id), "(")
	return name
}

// MemberName returns the name of a member of a struct type, or "".
func (x *Index) MemberName(structure spirv.ID, member uint32) string {
	for _, in := range x.Attachments(structure) {
		if in.Op() == spirv.OpMemberName && in[2] == member {
			name, _ := in.Text(3)
			return name
		}
	}
	return ""
}

// Operands returns the operands of a decoration on id, and whether id has it.
func (x *Index) Operands(id spirv.ID, d spirv.Decoration) (operands spirv.Inst, ok bool) {
	for _, in := range x.Attachments(id) {
		if Decorates(in, d) {
			return in[3:], true
		}
	}
	return nil, false
}

// Decoration returns the first operand of a decoration on id, and whether id has it.
func (x *Index) Decoration(id spirv.ID, d spirv.Decoration) (operand uint32, ok bool) {
	operands, ok := x.Operands(id, d)
	return operands.Word(0), ok
}

// Has reports whether id has a decoration.
func (x *Index) Has(id spirv.ID, d spirv.Decoration) bool {
	_, ok := x.Operands(id, d)
	return ok
}

// MemberDecoration is [Index.Decoration] for a member of a struct type.
func (x *Index) MemberDecoration(structure spirv.ID, member uint32, d spirv.Decoration) (operand uint32, ok bool) {
	for _, in := range x.Attachments(structure) {
		if DecoratesMember(in, d) && in[2] == member {
			return in.Word(4), true
		}
	}
	return 0, false
}

// Member is what a module says about a member of a struct type.
type Member struct {
	Name        string
	Type        spirv.ID
	decorations []spirv.Inst
}

// Decoration returns the first operand of a decoration on m, and whether m has it.
func (m *Member) Decoration(d spirv.Decoration) (operand uint32, ok bool) {
	for _, in := range m.decorations {
		if DecoratesMember(in, d) {
			return in.Word(4), true
		}
	}
	return 0, false
}

// Members returns the members of a struct type, or nil for any other id.
func (x *Index) Members(structure spirv.ID) []Member {
	def := x.module.Def(structure)
	if def.Op() != spirv.OpTypeStruct {
		return nil
	}
	members := make([]Member, len(def)-2)
	for i := range members {
		members[i].Type = def.ID(2 + i)
	}
	for _, in := range x.Attachments(structure) {
		if uint(in[2]) >= uint(len(members)) {
			continue
		}
		switch member := &members[in[2]]; {
		case in.Op() == spirv.OpMemberName && member.Name == "":
			member.Name, _ = in.Text(3)
		case in.Op() == spirv.OpMemberDecorate:
			member.decorations = append(member.decorations, in)
		}
	}
	return members
}
