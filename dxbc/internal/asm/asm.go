// Package asm assembles DXBC from listings, for tests and benchmarks. It checks little.
//
// A listing starts with its profile, such as ps_5_0, and is then much as fxc prints
// one. What fxc spells in words is a number in brackets, which goes from bit 11 of
// the instruction: dcl_resource[3] t0, 0x5555 declares a 2D texture of floats. Lines
// that start with # fill the other chunks: see chunks.go.
package asm

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/dxbc/internal/tokens"
)

// Assemble returns a signed container.
func Assemble(listing string) (file []byte, err error) {
	var a assembler
	var line string
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%q: %v", line, problem)
		}
	}()
	for line = range strings.Lines(listing) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case line[0] == '#':
			a.directive(strings.Fields(line[1:]))
		case a.code == nil:
			a.profile(line)
		default:
			a.instruction(line)
		}
	}
	return a.file(), nil
}

type assembler struct {
	code []uint32
	chunks
}

func (a *assembler) profile(line string) {
	parts := strings.Split(line, "_")
	stage := uint32(slices.Index([]string{"ps", "vs", "gs", "hs", "ds", "cs"}, parts[0]))
	if parts[0] == "lib" {
		stage = uint32(tokens.Library)
	}
	a.code = []uint32{stage<<16 | number(parts[1])<<4 | number(parts[2]), 0}
}

// number reads an integer, or the bits of a float if it has a point.
func number(text string) uint32 {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint32(n)
	}
	f, err := strconv.ParseFloat(text, 32)
	if err != nil {
		panic(err)
	}
	return math.Float32bits(float32(f))
}

var head = regexp.MustCompile(`^(\w+?)(_sat)?(_nz|_z)?(?:\[(\w+)\])?(?:\((-?\d),(-?\d),(-?\d)\))?(?:\s+(.*))?$`)

func opcodeNamed(name string) int {
	return slices.IndexFunc(tokens.Shapes[:], func(s tokens.Shape) bool { return s.Name == name })
}

func (a *assembler) instruction(line string) {
	match := head.FindStringSubmatch(line)
	name, test, control, offsets, operands := match[1], match[3], match[4], match[5:8], split(match[8])
	if name == "round" {
		name, test = name+test, ""
	}
	opcode := opcodeNamed(name)
	shape := tokens.Shapes[opcode]
	words := []uint32{uint32(opcode)}
	if match[2] != "" {
		words[0] |= 1 << 13
	}
	if test == "_nz" {
		words[0] |= 1 << 18
	}
	if control != "" {
		words[0] |= number(control) << 11
	}
	if offsets[0] != "" {
		words[0] |= 1 << 31
		words = append(words, 1|number(offsets[0])&15<<9|number(offsets[1])&15<<13|number(offsets[2])&15<<17)
	}
	for i, text := range operands {
		if i >= int(shape.Destinations+shape.Sources) {
			words = append(words, number(text))
		} else {
			words = append(words, operand(text, i < int(shape.Destinations) || strings.HasPrefix(name, "dcl_"))...)
		}
	}
	if tokens.Opcode(opcode) == tokens.Customdata {
		words = slices.Insert(words, 1, uint32(len(words)+1))
	} else {
		words[0] |= uint32(len(words)) << 24
	}
	a.code = append(a.code, words...)
}

// split divides a list at its commas, but not at those in brackets.
func split(list string) (items []string) {
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0 && i > start:
			items = append(items, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return items
}

var (
	registerSyntax  = regexp.MustCompile(`^([A-Za-z]+)(\d+)?((?:\[[^\]]*\])*)(?:\.([xyzw]+))?$`)
	subscriptSyntax = regexp.MustCompile(`\[([^\]]*)\]`)
)

// operand encodes a register or an immediate. A leading ! marks an index that is not uniform.
func operand(text string, takesMask bool) []uint32 {
	var modifiers uint32
	for _, m := range []struct {
		sign string
		bit  uint32
	}{{"!", 1 << 17}, {"-", 1 << 6}, {"|", 1 << 7}} {
		if strings.HasPrefix(text, m.sign) {
			text = strings.Trim(text, m.sign)
			modifiers |= m.bit
		}
	}
	var words []uint32
	if strings.HasPrefix(text, "l(") {
		words = []uint32{uint32(tokens.Immediate32)<<12 | 1}
		for _, item := range split(text[2 : len(text)-1]) {
			words = append(words, number(item))
		}
		if len(words) > 2 {
			words[0]++ // four components
		}
	} else {
		words = register(text, takesMask)
	}
	if modifiers != 0 {
		words[0] |= 1 << 31
		words = slices.Insert(words, 1, 1|modifiers)
	}
	return words
}

func register(text string, takesMask bool) []uint32 {
	match := registerSyntax.FindStringSubmatch(text)
	file := slices.Index(tokens.FileNames[:], match[1])
	if file < 0 {
		panic("unknown register " + text)
	}
	words := []uint32{uint32(file)<<12 | selection(match[4], takesMask)}
	var subscripts []string
	if match[2] != "" {
		subscripts = append(subscripts, match[2])
	}
	for _, subscript := range subscriptSyntax.FindAllStringSubmatch(match[3], -1) {
		subscripts = append(subscripts, subscript[1])
	}
	words[0] |= uint32(len(subscripts)) << 20
	for i, subscript := range subscripts {
		relative, offset, isRelative := strings.Cut(subscript, " + ")
		if !isRelative {
			words = append(words, number(subscript))
			continue
		}
		words[0] |= 3 << (22 + 3*i)
		words = append(append(words, number(offset)), register(relative, false)...)
	}
	return words
}

func maskOf(letters string) (mask uint32) {
	for _, letter := range letters {
		mask |= 1 << strings.IndexRune("xyzw", letter)
	}
	return mask
}

func selection(letters string, takesMask bool) uint32 {
	switch {
	case letters == "":
		return 0
	case takesMask:
		return 2 | maskOf(letters)<<4
	case len(letters) == 1:
		return 2 | 2<<2 | uint32(strings.Index("xyzw", letters))<<4
	}
	bits := uint32(2 | 1<<2)
	for i := range 4 {
		bits |= uint32(strings.IndexByte("xyzw", letters[min(i, len(letters)-1)])) << (4 + 2*i)
	}
	return bits
}
