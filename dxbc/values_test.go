//go:build cgo

package dxbc_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

func link(t *testing.T, modules ...*spirv.Module) *spirv.Module {
	t.Helper()
	var units []*shaderlink.Unit
	for _, m := range modules {
		unit, err := shaderlink.Prepare(m)
		must(t, err)
		units = append(units, unit)
	}
	linked, err := shaderlink.Link(units[0], units[1:]...)
	must(t, err)
	oracle.Validate(t, linked)
	return linked
}

// compute runs a listing with buffers at the bindings from 0, in the order
// declared, and returns what they then hold.
func compute(t *testing.T, d *vulkan.Device, listing string, c gputest.Compute, buffers ...[]uint32) [][]uint32 {
	t.Helper()
	c.Module = link(t, translate(t, assemble(t, listing), dxbc.Options{}))
	c.Buffers = gputest.Buffers{}
	for i, words := range buffers {
		c.Buffers[gputest.Slot{Binding: uint32(i)}] = vulkan.Bytes(words)
	}
	after := gputest.Run(t, d, c)
	results := make([][]uint32, len(buffers))
	for i := range results {
		results[i] = vulkan.Values[uint32](after[gputest.Slot{Binding: uint32(i)}])
	}
	return results
}

// edge is some code, with the contents of r1 before it and of r0 after it.
type edge struct {
	code    string
	in, out []uint32
}

type words = []uint32

// The answers are from the rules of the Direct3D 11.3 functional specification. They are model-labelled.
var edges = []edge{
	{"min r0.xy, r1.xyxx, r1.yxxx", words{nan, f32(2)}, words{f32(2), f32(2)}},
	{"max r0.xy, r1.xyxx, r1.yxxx", words{nan, f32(-2)}, words{f32(-2), f32(-2)}},
	{"mov_sat r0.xyzw, r1.xyzw", words{nan, infinity, f32(-3), f32(0.5)}, words{0, f32(1), 0, f32(0.5)}},
	{"ne r0.xy, r1.xyxx, r1.xyxx", words{nan, f32(1)}, words{ones, 0}},
	{"eq r0.x, r1.x, r1.x; ge r0.y, r1.x, r1.y; lt r0.z, r1.x, r1.y; eq r0.w, r1.y, r1.z", words{nan, 0, negative}, words{0, 0, 0, ones}},
	{"ftoi r0.xyzw, r1.xyzw", words{nan, infinity, f32(-3e9), f32(-1.9)}, words{0, math.MaxInt32, negative, ones}},
	{"ftoi r0.xyz, r1.xyzw", words{f32(1 << 31), f32(1<<31 - 128), negative | infinity}, words{math.MaxInt32, 1<<31 - 128, negative}},
	{"ftou r0.xyzw, r1.xyzw", words{nan, f32(5e9), f32(-7), f32(3e9)}, words{0, ones, 0, 3e9}},
	{"f32tof16 r0.xyzw, r1.xyzw", words{f32(1e9), f32(-65520), infinity, f32(1 + 1.75/1024)}, words{0x7bff, 0xfbff, 0x7c00, 0x3c01}},
	{"f32tof16 r0.xyzw, r1.xyzw", words{f32(3.9 / (1 << 24)), negative, nan, f32(1.0 / (1 << 14))}, words{3, 0x8000, 0x7fff, 0x400}},
	{"f16tof32 r0.xyzw, r1.xyzw", words{0xabcd3c00, 1, 0xfc00, 0x7e00}, words{f32(1), f32(1.0 / (1 << 24)), negative | infinity, nan}},
	{"udiv r0.x, r0.y, r1.x, r1.y; udiv r0.z, r0.w, r1.x, r1.z", words{7, 0, 2}, words{ones, ones, 3, 1}},
	{"udiv r1.x, r1.y, r1.x, r1.y; mov r0.xy, r1.xyxx", words{17, 5}, words{3, 2}},
	{"div r0.xy, r1.xyxx, r1.zzzz; rcp r0.z, r1.z; rsq r0.w, r1.z", words{f32(1), f32(-1), 0}, words{infinity, negative | infinity, infinity, infinity}},
	{"ishl r0.x, r1.x, r1.y; ushr r0.y, r1.z, r1.y; ishr r0.z, r1.z, l(35); ishl r0.w, r1.x, l(32)", words{1, 33, negative}, words{2, 1 << 30, 0xf0000000, 1}},
	{"ubfe r0.xyzw, r1.xyzz, r1.yzyw, l(0xf0000ab0)", words{32, 8, 4, 30}, words{0, 0xab, 0xa, 3}},
	{"ibfe r0.xyzw, r1.xyzy, r1.yzzw, l(0xa0000ab0)", words{0, 8, 4, 28}, words{0, i32(-0x55), i32(-5), i32(-6)}},
	{"bfi r0.xyz, r1.xyxx, r1.zzww, l(0xff), l(0x1234)", words{36, 0, 4, 30}, words{0x12f4, 0x1234, 0xc0001234}},
	{"firstbit_hi r0.xy, r1.xyxx; firstbit_lo r0.zw, r1.xxxy", words{0, 0x110}, words{ones, 23, ones, 4}},
	{"firstbit_shi r0.xyzw, r1.xyzw", words{0, ones, i32(-3), 1}, words{ones, ones, 30, 31}},
	{"countbits r0.x, r1.x; bfrev r0.y, r1.x", words{0x13}, words{3, 0xc8000000}},
	{"imul r0.x, r0.y, r1.x, r1.y; umul r0.z, r0.w, r1.x, r1.y", words{i32(-2), 3}, words{ones, i32(-6), 2, i32(-6)}},
	{"uaddc r0.x, r0.y, r1.x, r1.y; usubb r0.z, r0.w, r1.y, r1.x", words{ones, 2}, words{1, 1, 3, 1}},
	{"iadd r0.x, r1.x, -r1.y; imin r0.y, r1.x, r1.z; umin r0.z, r1.x, r1.z; imad r0.w, r1.x, r1.y, r1.z", words{5, 7, ones}, words{i32(-2), ones, 5, 34}},
	{"round_ne r0.xy, r1.xyxx; round_z r0.z, r1.y; round_ni r0.w, r1.y", words{f32(2.5), f32(-3.5)}, words{f32(2), f32(-4), f32(-3), f32(-4)}},
	{"movc r0.xy, r1.xyxx, r1.z, -|r1.w|", words{negative, 0, 1, f32(2)}, words{1, f32(-2)}},
	{"swapc r1.y, r1.z, r1.x, r1.y, r1.z; mov r0.xy, r1.yzxx", words{1, 2, 3}, words{3, 2}},
	{"msad r0.x, r1.x, r1.y, r1.z", words{0x00ff0105, 0x77000309, 10}, words{10 + 255 + 2 + 4}},
	{"lt r0.x, r1.x, r1.y; and r0.y, r0.x, l(1.0); mov r0.zw, r2.xxxy", words{0, f32(1)}, words{ones, f32(1), 0, 0}},
	{"dp3 r0.xy, r1.xyzx, r1.zyxx; dp2_sat r0.z, r1.xyxx, r1.xyxx", words{f32(1), f32(2), f32(3)}, words{f32(10), f32(10), f32(1)}},
	{"mul[0x100] r2.w, r1.x, r1.x; add[0x100] r0.x, r2.w, r1.y; mad[0x200] r0.y, r1.x, r1.x, r1.y", words{f32(1 + 1.0/4096), f32(-1 - 2.0/4096)}, words{0, 0}},
	{"mov x0[r1.x + 0].xy, l(7); mov x0[r1.y + 1].y, l(9); mov r0.xy, x0[2].xyxx; mov r0.z, x0[r1.x + 0].x; mov r0.w, x0[r1.z + 0].x", words{4, 1, ones}, words{0, 9, 0, 0}},
	{"mov r0.xy, icb[r1.x + 0].ywxx; mov r0.z, icb[r1.x + 1].x", words{1}, words{6, 8, 0}},
}

var doubleEdges = []edge{
	{"dadd r0.zw, r1.xyxy, -r1.zwzw; dmov r0.xy, |r1.zwzw|", words{0, 0x40000000, 0, 0xbff00000}, words{0, 0x3ff00000, 0, 0x40080000}},
	{"dmin r0.xyzw, r1.xyzw, r1.zwxy", words{0, 0x7ff80000, 0, 0x40000000}, words{0, 0x40000000, 0, 0x40000000}},
	{"dne r0.xz, r1.xyzw, r1.xyzw; dlt r0.w, r1.zwzw, l(0, 0x40080000, 0, 0)", words{0, 0x7ff80000, 0, 0x40000000}, words{ones, 0, 0, ones}},
	{"dtoi r0.xy, r1.xyzw; dtou r0.zw, r1.xyzw", words{0, 0x7ff80000, 0, 0x42000000}, words{0, math.MaxInt32, 0, ones}},
	{"ftod r2.xyzw, r1.xyxy; dmul_sat r2.xyzw, r2.xyzw, r2.xyzw; dtof r0.yz, r2.xyzw; itod r2.zw, r1.z; dtof r0.w, r2.zwzw", words{f32(0.5), f32(3), ones}, words{0, f32(0.25), f32(1), f32(-1)}},
}

// checkEdges runs them all in one shader, with inputs that the driver cannot see.
func checkEdges(t *testing.T, d *vulkan.Device, list []edge) {
	listing := "cs_5_0\ndcl_globalflags[1]\ncustomdata[3] 1, 2, 3, 4, 5, 6, 7, 8\ndcl_uav_raw u0\ndcl_temps 3\ndcl_indexabletemp 0, 3, 4\ndcl_thread_group 1, 1, 1\n"
	data := make([]uint32, 4*len(list))
	for i, e := range list {
		copy(data[4*i:], e.in)
		listing += fmt.Sprintf("ld_raw r1.xyzw, l(%d), u0.xyzw\nmov r0.xyzw, l(0)\n%s\nstore_raw u0.xyzw, l(%[1]d), r0.xyzw\n", 16*i, strings.ReplaceAll(e.code, ";", "\n"))
	}
	got := compute(t, d, listing+"ret", gputest.Compute{}, data)[0]
	for i, e := range list {
		if out := got[4*i:][:len(e.out)]; !slices.Equal(out, e.out) {
			t.Errorf("%s with %#x gives %#x, want %#x", e.code, e.in, out, e.out)
		}
	}
}

func TestEdgeCases(t *testing.T) { checkEdges(t, gputest.Device(t), edges) }

func TestEdgeCasesOfDoubles(t *testing.T) {
	gputest.WithFeatures(t, []string{"shaderFloat64"}, func(d *vulkan.Device) { checkEdges(t, d, doubleEdges) })
}

// TestRandomInputs compares with the specification's own pseudo-code, written in Go.
func TestRandomInputs(t *testing.T) {
	models := map[string]func(a, b, c, d uint32) uint32{
		"ibfe r0.x, r1.x, r1.y, r1.z": func(width, offset, v, _ uint32) uint32 {
			width, offset = width&31, offset&31
			switch {
			case width == 0:
				return 0
			case width+offset < 32:
				return uint32(int32(v<<(32-width-offset)) >> (32 - width))
			}
			return uint32(int32(v) >> offset)
		},
		"bfi r0.x, r1.x, r1.y, r1.z, r1.w": func(width, offset, v, base uint32) uint32 {
			field := uint32(1<<(width&31)-1) << (offset & 31)
			return v<<(offset&31)&field | base&^field
		},
		"umul r0.x, null, r1.x, r1.y": func(a, b, _, _ uint32) uint32 {
			high, _ := bits.Mul32(a, b)
			return high
		},
		"ftoi r0.x, r1.x": func(a, _, _, _ uint32) uint32 {
			f := float64(math.Float32frombits(a))
			if math.IsNaN(f) {
				return 0
			}
			return uint32(int32(max(min(f, math.MaxInt32), math.MinInt32)))
		},
		"f16tof32 r0.x, r1.x; f32tof16 r0.x, r0.x": func(a, _, _, _ uint32) uint32 {
			if a&0x7fff > 0x7c00 {
				return a&0x8000 | 0x7fff
			}
			return a & 0xffff
		},
	}
	d := gputest.Device(t)
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]uint32, 4*4096)
	for i := range data {
		data[i] = random.Uint32()
	}
	for code, model := range models {
		listing := "cs_5_0\ndcl_uav_structured u0, 16\ndcl_temps 2\ndcl_thread_group 64, 1, 1\nld_structured r1.xyzw, vThreadID.x, l(0), u0.xyzw\n" +
			strings.ReplaceAll(code, ";", "\n") + "\nstore_structured u0.x, vThreadID.x, l(0), r0.x\nret"
		got := compute(t, d, listing, gputest.Compute{Groups: [3]int{64}}, data)[0]
		for i := 0; i < len(data); i += 4 {
			if want := model(data[i], data[i+1], data[i+2], data[i+3]); got[i] != want {
				t.Fatalf("%s with %#x gives %#x, want %#x", code, data[i:i+4], got[i], want)
			}
		}
	}
}

func TestSinesHoldForFiftyTurns(t *testing.T) {
	data := words{f32(314), f32(-200.5), f32(0.25), f32(7), 0, 0, 0, 0}
	got := compute(t, nil, `cs_5_0
		dcl_uav_raw u0
		dcl_temps 2
		dcl_thread_group 1, 1, 1
		ld_raw r0.xyzw, l(0), u0.xyzw
		sincos r0.xyzw, r1.xyzw, r0.xyzw
		store_raw u0.xyzw, l(0), r0.xyzw
		store_raw u0.xyzw, l(16), r1.xyzw`, gputest.Compute{}, data)[0]
	for i := range 4 {
		sine, cosine := math.Sincos(float64(math.Float32frombits(data[i])))
		if max(math.Abs(float64(math.Float32frombits(got[i]))-sine), math.Abs(float64(math.Float32frombits(got[4+i]))-cosine)) > 0.0008 {
			t.Errorf("angle %d gives %#x and %#x", i, got[i], got[4+i])
		}
	}
}

func wantWords(t *testing.T, got, want []uint32) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %d\nwant %d", got, want)
	}
}

func TestControlFlow(t *testing.T) {
	got := compute(t, nil, `cs_5_0
		dcl_uav_structured u0, 4
		dcl_temps 2
		dcl_thread_group 6, 1, 1
		loop // adds the odd numbers up to the thread's
		  iadd r0.y, r0.y, l(1)
		  ult r0.z, vThreadID.x, r0.y
		  breakc_nz r0.z
		  and r0.z, r0.y, l(1)
		  continuec_z r0.z
		  iadd r0.x, r0.x, r0.y
		endloop
		switch vThreadID.x
		  case l(0)
		  case l(1)
		    call label0
		    break
		    mov r0.x, l(999)
		  default
		    ieq r1.x, vThreadID.x, l(3)
		    if_nz r1.x
		      break
		    else
		      iadd r0.x, r0.x, l(20)
		    endif
		    callc_z r0.w, label0
		    break
		  case l(4)
		    ret
		endswitch
		store_structured u0.x, vThreadID.x, l(0), r0.x
		ret
		label label0
		retc_z r0.x
		iadd r0.x, r0.x, l(100)
		ret`, gputest.Compute{}, words{7, 7, 7, 7, 7, 7})
	wantWords(t, got[0], words{0, 101, 121, 4, 7, 129})
}

func TestBuffersOutOfRange(t *testing.T) {
	got := compute(t, nil, `cs_5_0
		dcl_resource_raw t0
		dcl_resource_structured t1, 8
		dcl_uav_raw u0
		dcl_temps 2
		dcl_thread_group 1, 1, 1
		ld_raw r0.xyzw, l(4), t0.yxzw
		store_raw u0.xyzw, l(0), r0.xyzw
		ld_structured r1.x, l(0), l(4), t1.xxxx
		ld_structured r1.y, l(1), l(0), t1.xxxx // half of this element is there
		ld_structured r1.z, l(0x80000000), l(0), t1.xxxx // whose address wraps round to 0
		imm_atomic_iadd r1.w, u0, l(4000), l(1)
		store_raw u0.xyzw, l(16), r1.xyzw
		store_raw u0.xy, l(32), l(5, 6, 0, 0)`, gputest.Compute{}, words{1, 2, 3}, words{4, 5, 6}, words{9, 9, 9, 9, 9, 9, 9, 9, 9})
	wantWords(t, got[2], words{3, 2, 0, 0, 5, 0, 0, 0, 5})
}

func TestSharedMemoryAtomicsAndCounters(t *testing.T) {
	got := compute(t, nil, `cs_5_0
		dcl_uav_raw u0
		dcl_uav_structured u1, 4
		dcl_temps 1
		dcl_tgsm_structured g0, 4, 8
		dcl_thread_group 8, 1, 1
		store_structured g0.x, vThreadIDInGroupFlattened, l(0), vThreadIDInGroupFlattened
		sync[3]
		iadd r0.x, -vThreadIDInGroup.x, l(7)
		ld_structured r0.x, r0.x, l(0), g0.xxxx
		imul null, r0.x, r0.x, vThreadID.x
		atomic_iadd u0, l(0), r0.x
		atomic_imin u0, l(4), -r0.x
		atomic_cmp_store u0, l(8), l(3), l(4)
		imm_atomic_alloc r0.y, u1
		store_structured u1.x, r0.y, l(0), l(1)`, gputest.Compute{}, words{0, 0, 3}, make(words, 11), words{2})
	wantWords(t, slices.Concat(got...), words{56, i32(-12), 4, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 10})
}

// TestConstantBuffersReadAsRegisters reads each register, by a number and by a variable, through the members of the source.
func TestConstantBuffersReadAsRegisters(t *testing.T) {
	const members = `#bind Scene b 0
		#var a 0 4 float
		#var b 4 12 int3
		#var columns 16 28 float3x2
		#var rows 48 40 row_float3x2
		#var tight 96 20 float[2]
		#var intruder 116 8 uint2
		#var lights 128 88 {at:0:float3;on:12:bool;m:16:float2x2}[2]
		#var wide 224 8 double
		`
	layouts := map[string]struct {
		declarations string
		holes        []int
	}{
		"no names": {"", nil},
		"members":  {members, []int{7, 11, 14, 15, 18, 19, 22, 23, 31, 38, 39, 42, 43, 50, 51, 54, 55, 58, 59}},
	}
	constants := make(words, 4*17)
	for i := range constants {
		constants[i] = f32(float64(i + 1))
	}
	d := gputest.Device(t)
	for name, layout := range layouts {
		want := slices.Clone(constants)
		clear(want[4*16:]) // past the size that is declared
		for _, word := range layout.holes {
			want[word] = 0
		}
		listing := "cs_5_0\n" + layout.declarations + `dcl_constantbuffer[1] cb0[16]
			dcl_uav_structured u0, 16
			dcl_uav_structured u1, 16
			dcl_temps 1
			dcl_thread_group 17, 1, 1
			mov r0.x, vThreadID.x
			store_structured u0.xyzw, r0.x, l(0), cb0[r0.x + 0].xyzw
			`
		for i := range 17 {
			listing += fmt.Sprintf("store_structured u1.xyzw, l(%d), l(0), cb0[%[1]d].xyzw\n", i)
		}
		t.Run(name, func(t *testing.T) {
			got := compute(t, d, listing, gputest.Compute{}, constants, make(words, 4*17), make(words, 4*17))
			wantWords(t, got[1], want)
			wantWords(t, got[2], want)
		})
	}
}

func TestTexelsAndSizes(t *testing.T) {
	d := gputest.Device(t)
	levels := [][]byte{{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255}, {255, 255, 0, 0}}
	texture := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 2, Height: 2, Levels: levels}))(t)
	got := compute(t, d, `cs_5_0
		dcl_uav_structured u0, 16
		dcl_resource[3] t0, 0x5555
		dcl_temps 1
		dcl_thread_group 1, 1, 1
		ld(1,0,0) r0.xyzw, l(0, 0, 0, 0), t0.yxzw
		store_structured u0.xyzw, l(0), l(0), r0.xyzw
		ld r0.xyzw, l(0, 0, 0, 1), t0.xyzw
		store_structured u0.xyzw, l(1), l(0), r0.xyzw
		ld r0.x, l(2, 0, 0, 0), t0.wwww
		ld r0.y, l(0, -1, 0, 0), t0.wwww
		ld r0.z, l(0, 0, 0, 2), t0.xxxx
		ld r0.w, l(1, 0, 0, 1), t0.xxxx
		store_structured u0.xyzw, l(2), l(0), r0.xyzw
		resinfo[2] r0.xyzw, l(1), t0.xyzw
		store_structured u0.xyzw, l(3), l(0), r0.xyzw
		resinfo[2] r0.xw, l(2), t0.xyzw
		resinfo[1] r0.yz, l(0), t0.xxwx
		store_structured u0.xyzw, l(4), l(0), r0.xyzw`,
		gputest.Compute{Resources: map[gputest.Slot]vulkan.Resource{{Binding: 1}: texture.With(0)}}, make(words, 20))
	one := f32(1)
	wantWords(t, got[0], words{one, 0, 0, one, one, one, 0, 0, 0, 0, 0, 0, 1, 1, 0, 2, 0, f32(0.5), f32(2), 2})
}
