package spirv

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/sinter/sinter/internal/grammar"
)

// Limits on a module. Parse refuses anything past them.
const (
	// MaxBytes is the size of the largest module.
	MaxBytes = 256 << 20
	// MaxBound is the largest id bound, and the least that the specification
	// asks of every consumer.
	MaxBound = 4_194_303
	// MaxNesting is how deep types and constants may be built on each other.
	MaxNesting = 1024
)

// ParseError reports why data is not a well-formed module.
type ParseError struct {
	Module string
	Offset int // in bytes, of the instruction or header word at fault
	Reason string
}

func (e *ParseError) Error() string {
	if e.Offset == 0 {
		return fmt.Sprintf("%s: %s", e.Module, e.Reason)
	}
	return fmt.Sprintf("%s: at byte %d: %s", e.Module, e.Offset, e.Reason)
}

// Parse checks a SPIR-V file of either byte order and returns it as a module
// that errors will call name. It keeps no reference to data.
//
// Decoration groups, which SPIR-V has deprecated, are replaced by the plain
// decorations that they stand for. That may make a module up to 64 times larger;
// one that would grow more is refused. All other words stay as they are.
func Parse(name string, data []byte) (*Module, error) {
	refuse := func(format string, args ...any) (*Module, error) {
		return nil, &ParseError{Module: name, Reason: fmt.Sprintf(format, args...)}
	}
	switch {
	case len(data) == 0:
		return refuse("not SPIR-V: the file is empty")
	case !HasMagic(data):
		return refuse("not SPIR-V: it starts with %q, not the magic number %#08x", data[:min(len(data), 8)], Magic)
	case len(data) > MaxBytes:
		return refuse("%d bytes is over the limit of %d MiB", len(data), MaxBytes>>20)
	case len(data)%4 != 0:
		return refuse("cut off: %d bytes is not a whole number of words", len(data))
	}
	// One allocation holds the words and, if the header is believable, their
	// index. It is aligned for words, and what is copied into is not cleared first.
	count, spare := len(data)/4, 0
	if count >= HeaderWords {
		if bound := binary.LittleEndian.Uint32(data[12:]); uint(bound) <= uint(count) {
			spare = indexWords(int(bound), count)
		}
	}
	memory := make([]byte, 4*(count+spare))
	copy(memory, data)
	all := unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(memory))), count+spare)
	words := all[:count:count]
	if words[0] != Magic {
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	}
	return parse(name, words, all[count:])
}

func indexWords(bound, words int) int { return bound + words/32 + 2 }

// HasMagic reports whether data starts as a SPIR-V file of either byte order does.
func HasMagic(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == Magic || binary.BigEndian.Uint32(data) == Magic)
}

// FromWords is [Parse] for words in memory. The module takes them over, so the
// caller must not change them afterwards.
func FromWords(name string, words []uint32) (*Module, error) { return parse(name, words, nil) }

// parse keeps the module's index in spare, which is zeroed, if that has the right size.
func parse(name string, words, spare []uint32) (*Module, error) {
	p := parser{Module: &Module{name: name, words: words}}
	if err := p.header(spare); err != nil {
		return nil, err
	}
	if err := p.instructions(); err != nil {
		if p.declaresGraphs() {
			return nil, p.errorf(0, "it uses SPV_ARM_graph: data graphs are not supported, only shaders")
		}
		return nil, err
	}
	if err := p.references(); err != nil {
		return nil, err
	}
	if !p.hasGroups {
		return p.Module, nil
	}
	expanded, err := p.withoutGroups()
	if err != nil {
		return nil, err
	}
	return parse(name, expanded, nil)
}

type parser struct {
	*Module
	section       Section
	here          grammar.Place // where an instruction needs no check of its place
	results       int           // in this section so far
	globalResults int
	hasForward    bool        // there is an OpTypeForwardPointer
	hasGroups     bool        // there are decoration groups
	function      int         // offset of the OpFunction that is open, or 0
	onlyIDsSet    uint32      // an imported set whose instructions take only ids
	forwardDecl   map[ID]bool // pointer types that may be used before they are defined
}

func (p *parser) errorf(offset int, format string, args ...any) error {
	return &ParseError{Module: p.name, Offset: 4 * offset, Reason: fmt.Sprintf(format, args...)}
}

func (p *parser) header(index []uint32) error {
	words := p.words
	switch {
	case len(words) == 0 || words[0] != Magic:
		return p.errorf(0, "not SPIR-V: the magic number is missing")
	case len(words) < HeaderWords:
		return p.errorf(0, "cut off inside the header")
	case len(words) > MaxBytes/4:
		return p.errorf(0, "over the limit of %d MiB", MaxBytes>>20)
	case p.Version() < Version1_0 || p.Version() > Version1_6 || words[1]&0xff != 0:
		return p.errorf(1, "version word %#08x is not one of SPIR-V 1.0 to 1.6", words[1])
	case words[3] > MaxBound:
		return p.errorf(3, "id bound %d is over the limit of %d", words[3], MaxBound)
	}
	bound := int(words[3])
	if bound > len(words) {
		bound = min(bound, highestResult(words)+1) // do not let the header alone size the tables
	}
	if n := indexWords(bound, len(words)); n != len(index) {
		index = make([]uint32, n)
	}
	p.defs, p.idBits = index[:bound:bound], index[bound:]
	p.functions = p.firstTwo[:0]
	p.starts[0] = HeaderWords
	return nil
}
