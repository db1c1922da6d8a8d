// Package glslgen generates GLSL compute programs from a seed, for tests and
// benchmarks. A program comes both whole and split into a main module and
// libraries that call each other.
//
// A program is one workgroup. It reads no resource, has no undefined behaviour,
// and writes [OutputBytes] to the storage buffer at set 0, binding 0. Integers
// never depend on computed floats, so they are exact on every implementation.
// Floats stay within [-1, 1] and their errors do not grow. [Compare] compares
// two outputs accordingly.
package glslgen

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Invocations is the workgroup's size. The output is a uvec4 for each
// invocation, and then a vec4 for each.
const (
	Invocations = 16
	OutputBytes = 2 * 16 * Invocations
)

// Size says how much to generate.
type Size struct {
	Libraries  int
	Functions  int     // in all, spread at random over the modules
	Statements int     // in a function, roughly
	Live       float64 // the share of functions that main reaches
	Constants  int     // specialisation constants
	// NoOverloads gives each function its own name, as the standard linker needs.
	NoOverloads bool
	// OpenStructs gives each library its own version of the structs: with fewer
	// members, with one more, and in another order.
	OpenStructs bool
}

// Small compiles to about 15 KB in 2 modules.
func Small() Size { return Size{Libraries: 1, Functions: 4, Statements: 4, Live: 0.5, Constants: 4} }

// Typical compiles to about 144 KB in 5 modules, a third of it live.
func Typical() Size {
	return Size{Libraries: 4, Functions: 44, Statements: 6, Live: 1.0 / 3, Constants: 8}
}

// Large compiles to about 2.8 MB in 17 modules, a third of it live.
func Large() Size {
	return Size{Libraries: 16, Functions: 900, Statements: 6, Live: 1.0 / 3, Constants: 16}
}

// File is one module's source.
type File struct{ Name, Source string }

// Program is a generated program. It never changes, so goroutines may share it.
type Program struct {
	// Files are the main module and then the libraries.
	Files []File
	// Constants are the specialisation constants. Every module declares them all.
	Constants []Constant

	body string // of the whole program, after its constants
}

// Constant is a specialisation constant. Its id is its index.
type Constant struct {
	Name string
	// Default is a bool, int32, uint32 or float32.
	Default any
}

// Pick returns a value that the program is defined for, of the default's type.
func (c Constant) Pick(r *rand.Rand) any {
	switch c.Default.(type) {
	case bool:
		return r.IntN(2) == 0
	case int32:
		return r.Int32N(6) - 1
	case uint32:
		return r.Uint32N(4) + 1 // these are the array lengths
	}
	return float32(r.IntN(9)) / 8
}

// Whole returns the program as one source file. A constant that values names
// becomes an ordinary constant with that value.
func (p *Program) Whole(values map[string]any) string { return p.header(values) + p.body }

func (p *Program) header(values map[string]any) string {
	var s strings.Builder
	s.WriteString("#version 450\n")
	for id, c := range p.Constants {
		value, fixed := values[c.Name]
		if !fixed {
			value = c.Default
			fmt.Fprintf(&s, "layout(constant_id = %d) ", id)
		}
		text := fmt.Sprint(value)
		switch v := value.(type) {
		case uint32:
			text += "u"
		case float32:
			text = strconv.FormatFloat(float64(v), 'f', 3, 32)
		}
		fmt.Fprintf(&s, "const %s %s = %s;\n", strings.TrimSuffix(fmt.Sprintf("%T", value), "32"), c.Name, text)
	}
	return s.String()
}

// Compare returns an error that describes the first difference between two
// outputs of a program, or nil if they agree.
func Compare(got, want []byte) error {
	if len(got) != OutputBytes || len(want) != OutputBytes {
		return fmt.Errorf("outputs of %d and %d bytes, want %d", len(got), len(want), OutputBytes)
	}
	for at := 0; at < OutputBytes; at += 4 {
		g, w := binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:])
		gf, wf := math.Float32frombits(g), math.Float32frombits(w)
		switch {
		case at < OutputBytes/2 && g != w:
			return fmt.Errorf("word %d is %#x, want %#x", at/4, g, w)
		case at >= OutputBytes/2 && !(math.Abs(float64(gf-wf)) <= 2e-3): // Vulkan allows sin an error of 5e-4
			return fmt.Errorf("word %d is %g, want %g", at/4, gf, wf)
		}
	}
	return nil
}
