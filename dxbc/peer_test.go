//go:build cgo

package dxbc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// randomProgram mixes types, masks and swizzles across branches and loops, which is what
// the tracking of registers could get wrong. Each method writes a listing, and returns the same in Go.
type randomProgram struct {
	*rand.Rand
	strings.Builder
}

const randomTemps = 4

type (
	registers [randomTemps][4]uint32
	step      func(*registers)
)

func (p *randomProgram) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *randomProgram) source() (string, func(r *registers, position int) uint32) {
	if p.IntN(6) == 0 {
		n := [4]uint32{p.Uint32N(9), p.Uint32N(99), p.Uint32(), p.Uint32N(2)}
		return fmt.Sprintf("l(%d, %d, %d, %d)", n[0], n[1], n[2], n[3]), func(_ *registers, i int) uint32 { return n[i] }
	}
	number, swizzle := p.IntN(randomTemps), [4]int{p.IntN(4), p.IntN(4), p.IntN(4), p.IntN(4)}
	text := fmt.Sprintf("r%d.", number)
	for _, component := range swizzle {
		text += "xyzw"[component : component+1]
	}
	return text, func(r *registers, i int) uint32 { return r[number][swizzle[i]] }
}

func all(condition bool) uint32 {
	if condition {
		return ones
	}
	return 0
}

// operations have a listing of a destination and three sources. r4 is theirs to use.
var operations = []struct {
	listing string
	model   func(a, b, c uint32) uint32
}{
	{"mov %[1]s, %[2]s", func(a, _, _ uint32) uint32 { return a }},
	{"iadd %[1]s, %[2]s, %[3]s", func(a, b, _ uint32) uint32 { return a + b }},
	{"xor %[1]s, %[2]s, %[3]s", func(a, b, _ uint32) uint32 { return a ^ b }},
	{"imin %[1]s, %[2]s, %[3]s", func(a, b, _ uint32) uint32 { return uint32(min(int32(a), int32(b))) }},
	{"uge %[1]s, %[2]s, %[3]s", func(a, b, _ uint32) uint32 { return all(a >= b) }},
	{"imad %s, %s, %s, %s", func(a, b, c uint32) uint32 { return a*b + c }},
	{"movc %s, %s, %s, %s", func(a, b, c uint32) uint32 { return b&all(a != 0) | c&all(a == 0) }},
	{"ushr r4.xyzw, %[2]s, l(20, 20, 20, 20)\nutof r4.xyzw, r4.xyzw\nadd %[1]s, -r4.xyzw, l(0.5, 0.5, 0.5, 0.5)",
		func(a, _, _ uint32) uint32 { return math.Float32bits(0.5 - float32(a>>20)) }},
}

func (p *randomProgram) operation() step {
	number, mask := p.IntN(randomTemps), 1+p.IntN(15)
	destination := fmt.Sprintf("r%d.", number)
	for i := range 4 {
		destination += "xyzw"[i : i+mask>>i&1]
	}
	op := operations[p.IntN(len(operations))]
	aText, a := p.source()
	bText, b := p.source()
	cText, c := p.source()
	p.line(op.listing, destination, aText, bText, cText)
	return func(r *registers) {
		before := *r
		for i := range 4 {
			if mask>>i&1 != 0 {
				r[number][i] = op.model(a(&before, i), b(&before, i), c(&before, i))
			}
		}
	}
}

// test writes an instruction that depends on a bit of some register.
func (p *randomProgram) test(instruction string) func(*registers) bool {
	number := p.IntN(randomTemps)
	p.line("and r4.x, r%d.y, l(2)\n%s r4.x", number, instruction)
	return func(r *registers) bool { return r[number][1]&2 != 0 }
}

func (p *randomProgram) branch(depth int) step {
	holds := p.test("if_nz")
	then := p.block(depth - 1)
	p.line("else")
	otherwise := p.block(depth - 1)
	p.line("endif")
	return func(r *registers) {
		if holds(r) {
			then(r)
		} else {
			otherwise(r)
		}
	}
}

func (p *randomProgram) loop(depth int) step {
	const rounds = 3
	p.line("mov r5.%c, l(%d)\nloop\nbreakc_z r5.%[1]c\niadd r5.%[1]c, r5.%[1]c, l(-1)", "xyzw"[depth], rounds)
	first := p.block(depth - 1)
	continues := p.test("continuec_nz")
	second := p.block(depth - 1)
	p.line("endloop")
	return func(r *registers) {
		for range rounds {
			first(r)
			if !continues(r) {
				second(r)
			}
		}
	}
}

func (p *randomProgram) block(depth int) step {
	steps := make([]step, 2+p.IntN(5))
	for i := range steps {
		switch choice := p.IntN(6); {
		case depth == 0 || choice > 1:
			steps[i] = p.operation()
		case choice == 0:
			steps[i] = p.branch(depth)
		default:
			steps[i] = p.loop(depth)
		}
	}
	return func(r *registers) {
		for _, s := range steps {
			s(r)
		}
	}
}

// TestRandomPrograms runs vkd3d's translation too, which shows that the Go and the assembler mean what Direct3D does.
func TestRandomPrograms(t *testing.T) {
	const threads, seeds = 64, 12
	peer := oracle.Path(t, "vkd3d-compiler")
	d := gputest.Device(t)
	for seed := range uint64(seeds) {
		p := &randomProgram{Rand: rand.New(rand.NewPCG(seed, 7))}
		p.line("cs_5_0\ndcl_globalflags[1]\ndcl_uav_structured u0, %d\ndcl_input vThreadID.x\ndcl_temps 6\ndcl_thread_group %d, 1, 1", 16*randomTemps, threads)
		for i := range randomTemps {
			p.line("ld_structured r%d.xyzw, vThreadID.x, l(%d), u0.xyzw", i, 16*i)
		}
		model := p.block(2)
		for i := range randomTemps {
			p.line("store_structured u0.xyzw, vThreadID.x, l(%d), r%d.xyzw", 16*i, i)
		}
		file := assemble(t, p.String()+"ret")
		in, out := filepath.Join(t.TempDir(), "in.dxbc"), filepath.Join(t.TempDir(), "out.spv")
		must(t, os.WriteFile(in, file, 0o600))
		_, err := oracle.Run(t, nil, peer, "--buffer-uav=storage-buffer", "-o", out, in)
		must(t, err)

		data := make(words, 4*randomTemps*threads)
		for i := range data {
			data[i] = p.Uint32() >> p.IntN(32)
		}
		want := slices.Clone(vulkan.Values[registers](vulkan.Bytes(data)))
		for i := range want {
			model(&want[i])
		}
		isRight := func(m *spirv.Module) bool {
			after := gputest.Run(t, d, gputest.Compute{Module: m, Buffers: gputest.Buffers{{}: vulkan.Bytes(data)}})
			return slices.Equal(after[gputest.Slot{}], vulkan.Bytes(want))
		}
		if !isRight(link(t, translate(t, file, dxbc.Options{}))) {
			t.Errorf("seed %d gives wrong values:\n%s", seed, p.String())
		}
		if !isRight(oracle.Load(t, out)) {
			t.Errorf("seed %d gives other values through vkd3d:\n%s", seed, p.String())
		}
	}
}
