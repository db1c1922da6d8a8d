// Package notes carries what SPIR-V cannot say about a module's GLSL source
// inside the module, so that a .spv file is a whole library.
//
// A note is an instruction of the non-semantic set [SetName], placed after the
// last function. Its two operands are the id that it is about and an OpString
// that holds "KEY VALUE", or "MEMBER KEY VALUE" for instruction 2, a note on a
// struct's member. Readers ignore keys that they do not know. This is a stored
// format: a change that old readers would misread needs a new set name.
package notes

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// SetName names the instruction set; its last part is the format's version.
const SetName = setFamily + "1"

const setFamily = "NonSemantic.Sinter."

// The set's instructions.
const (
	OnID     = 1
	OnMember = 2
)

// Key says what a note states. An annotation from a comment, such as
// "// @range 0 1", has the key "@range" and the value "0 1".
type Key string

// The keys that are not annotations.
const (
	// Signature is on an imported or exported function. See [Function].
	Signature Key = "signature"
	// Initializer is on a void function without parameters that sets Private
	// variables. If any that it may write is live, the linker runs it before
	// the entry point. A module's initialisers run in the order of their notes.
	Initializer Key = "initializer"
	// NoSet is on a resource whose source names no descriptor set.
	NoSet Key = "no-set"
	// NoBinding is on a resource whose source names no binding.
	NoBinding Key = "no-binding"
	// Library is on the void type, once for each @library: the path as written,
	// in Go's quotes, and then "FILE:LINE" of the comment.
	Library Key = "library"
	// Semantic is on each input and output of a shader from Direct3D, but for built-ins: "TEXCOORD0".
	Semantic Key = "semantic"
	// Bool is on a member that the source declares as bool or bvec. In a block, SPIR-V has only uint for it.
	Bool Key = "bool"
	// Source is "FILE:LINE" of a function, variable, constant or block member.
	Source Key = "source"
)

// Note is one statement about an id, or about a member of a struct type.
type Note struct {
	Target spirv.ID
	Member int // -1 when the note is about Target itself
	Key    Key
	Value  string
}

// Encode returns the note's instruction number and the text of its OpString.
func (n Note) Encode() (instruction uint32, text string) {
	instruction, bytes := n.AppendText(make([]byte, 0, 64))
	return instruction, string(bytes)
}

// AppendText is Encode for a caller that need not keep the text.
func (n Note) AppendText(text []byte) (instruction uint32, _ []byte) {
	instruction = OnID
	if n.Member >= 0 {
		instruction = OnMember
		text = append(strconv.AppendInt(text, int64(n.Member), 10), ' ')
	}
	text = append(text, n.Key...)
	if n.Value != "" {
		text = append(append(text, ' '), strings.TrimSuffix(n.Value, " ")...)
	}
	return instruction, text
}

// All yields a module's notes in order. An error is the last thing that it yields.
func All(m *spirv.Module) iter.Seq2[Note, error] {
	return func(yield func(Note, error) bool) {
		err := each(m, func(_ int, note Note) bool { return yield(note, nil) })
		if err != nil {
			yield(Note{}, err)
		}
	}
}

// Placed yields each note with the offset of its instruction. It stops at an
// error, so it is for modules whose notes have been read before.
func Placed(m *spirv.Module) iter.Seq2[int, Note] {
	return func(yield func(int, Note) bool) { _ = each(m, yield) }
}

// Read returns a module's notes in order.
func Read(m *spirv.Module) ([]Note, error) {
	var list []Note
	for note, err := range All(m) {
		if err != nil {
			return nil, err
		}
		if list == nil {
			const noteWords = 7
			span := place(m)
			list = make([]Note, 0, (span.End-span.Start)/noteWords)
		}
		list = append(list, note)
	}
	return list, nil
}

// Initializers returns the functions that have an [Initializer] note, in the
// order that they run.
func Initializers(m *spirv.Module) ([]spirv.ID, error) {
	var functions []spirv.ID
	for note, err := range All(m) {
		if err != nil {
			return nil, err
		}
		if note.Key == Initializer {
			functions = append(functions, note.Target)
		}
	}
	return functions, nil
}

func each(m *spirv.Module, yield func(int, Note) bool) error {
	set, err := importedSet(m)
	if set == 0 {
		return err
	}
	for at, in := range m.Insts(place(m)) {
		if in.Op() != spirv.OpExtInst || in.ID(3) != set {
			continue
		}
		note, ok := decode(m, in)
		if !ok {
			return fmt.Errorf("%s: at byte %d: malformed %s instruction", m.Name(), 4*at, SetName)
		}
		if !yield(at, note) {
			break
		}
	}
	return nil
}

// importedSet returns the id under which m imports [SetName], or 0.
func importedSet(m *spirv.Module) (spirv.ID, error) {
	var set spirv.ID
	for _, in := range m.Insts(m.Section(spirv.SectionImports)) {
		name, _ := in.Text(2)
		switch {
		case name == SetName:
			set = in.Result()
		case strings.HasPrefix(name, setFamily):
			return 0, fmt.Errorf("%s: it uses %s, from a newer Sinter; compile it again or upgrade", m.Name(), name)
		}
	}
	return set, nil
}

// place returns where notes stand: after the last function, or among the globals
// if there is none.
func place(m *spirv.Module) spirv.Span {
	span := spirv.Span{Start: m.Section(spirv.SectionGlobals).Start, End: m.All().End}
	if functions := m.Functions(); len(functions) > 0 {
		span.Start = functions[len(functions)-1].End
	}
	return span
}

func decode(m *spirv.Module, in spirv.Inst) (Note, bool) {
	str := m.Def(in.ID(6))
	if str.Op() != spirv.OpString {
		return Note{}, false
	}
	text, _ := str.Text(2)
	note := Note{Target: in.ID(5), Member: -1}
	if in[4] == OnMember {
		number, rest, _ := strings.Cut(text, " ")
		member, err := strconv.ParseUint(number, 10, 16)
		if err != nil {
			return Note{}, false
		}
		note.Member, text = int(member), rest
	}
	key, value, _ := strings.Cut(text, " ")
	note.Key, note.Value = Key(key), value
	return note, true
}
