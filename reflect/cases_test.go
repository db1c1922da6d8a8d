package reflect_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

func stored(t *testing.T, name string) *spirv.Module {
	t.Helper()
	return oracle.Load(t, oracle.Testdata(t, "cases", name))
}

// sharedCase runs a test, which follows the folder's expect.md, on the stored
// module and on its source as each glslang compiles it.
func sharedCase(t *testing.T, source string, test func(*testing.T, *spirv.Module), flags ...string) {
	t.Parallel()
	text, err := os.ReadFile(oracle.Testdata(t, "cases", source))
	if err != nil {
		t.Fatal(err)
	}
	test(t, stored(t, strings.TrimSuffix(source, filepath.Ext(source))+".spv"))
	eachCompiler(t, source, string(text), test, flags...)
}

func TestAliasesThatAgree(t *testing.T) {
	sharedCase(t, "aliased-bindings/agree.comp", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, resources(r), "0.2 asQuads STORAGE_BUFFER x1 write 48B", "0.2 asWords STORAGE_BUFFER x1 read 16B",
			"0.2 neverUsed COMBINED_IMAGE_SAMPLER x1 read unused")
		same(t, merged(t, &r.EntryPoints[0]), "0.2 STORAGE_BUFFER x1 compute read-write 48B")
	})
}

func TestAliasesThatClash(t *testing.T) {
	sharedCase(t, "aliased-bindings/clash.comp", func(t *testing.T, m *spirv.Module) {
		_, err := reflect.Merge(&of(t, m).EntryPoints[0])
		refused(t, err, "set 1 binding 5", "sink (STORAGE_BUFFER)", "picture (STORAGE_IMAGE)")
		if _, ok := errors.AsType[*reflect.ConflictError](err); !ok {
			t.Errorf("%T is no ConflictError", err)
		}
	})
}

func TestArraysOfArrays(t *testing.T) {
	sharedCase(t, "arrays-of-arrays/shader.comp", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, resources(r), "0.0 wide STORAGE_BUFFER x1 read-write 356B", "0.1 tight STORAGE_BUFFER x1 read-write 188B")
		wide, tight := typeAt(t, r, 0, 0), typeAt(t, r, 0, 1)
		same(t, members(wide), "grid@0 Cell[4][3] 192B /48 /16", "ramp@192 float[2][5] 160B /80 /16", "last@352 uint 4B")
		same(t, members(tight), "grid@0 Cell[4][3] 144B /36 /12", "ramp@144 float[2][5] 40B /20 /4", "last@184 uint 4B")
		for block, want := range map[*reflect.Type][2]uint32{wide: {168, 336}, tight: {128, 180}} {
			grid, ramp := block.Members[0], block.Members[1]
			cell := grid.Type.Innermost()
			same(t, members(cell), "heat@0 float 4B", "age@4 uint 4B", "kind@8 uint 4B")
			equal(t, "grid[3][1].kind", grid.Offset+3*grid.Type.Stride+grid.Type.Elem.Stride+cell.Members[2].Offset, want[0])
			equal(t, "ramp[1][4]", ramp.Offset+ramp.Type.Stride+4*ramp.Type.Elem.Stride, want[1])
		}
	})
}

func TestBufferReferenceCycle(t *testing.T) {
	sharedCase(t, "buffer-reference-cycle/shader.comp", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, resources(r))
		same(t, merged(t, &r.EntryPoints[0]), "push compute 0+24")
		walk := r.PushBlocks[0].Type
		same(t, members(walk), "turn@0 uint 4B", "start@8 Room* 8B", "goal@16 Room* 8B")
		room := walk.Members[1].Type.Elem
		same(t, members(room), "visits@0 uint 4B", "doors@8 Door*[3] 24B /8", "parent@32 Room* 8B")
		door := room.Members[1].Type.Elem.Elem
		same(t, members(door), "leadsTo@0 Room* 8B", "width@8 float 4B")
		equal(t, "sizes", [2]uint64{room.Size, door.Size}, [2]uint64{40, 12})
		equal(t, "Room.parent's target", room.Members[2].Type.Elem, room)
		equal(t, "Door.leadsTo's target", door.Members[0].Type.Elem, room)
		equal(t, "the type by id", r.Type(walk.Members[1].Type.ID), walk.Members[1].Type)
		equal(t, "a scalar by id", r.Type(m.Def(door.ID).ID(3)), door.Members[1].Type)
		equal(t, "the variable's type", r.Type(r.PushBlocks[0].ID), walk)
	}, "--target-env", "vulkan1.2")
}

func TestInterfaceListOfEitherVersion(t *testing.T) {
	for _, name := range []string{"shader-1.3.spv", "shader-1.4.spv"} {
		r := of(t, stored(t, "interface-list-1-4/"+name))
		e := &r.EntryPoints[0]
		same(t, variables(e.Inputs), "1+1 vec2", "FragCoord vec4")
		same(t, variables(e.Outputs), "0+1 vec4")
		same(t, resources(r), "0.0 tone UNIFORM_BUFFER x1 read 16B", "0.1 declaredOnly COMBINED_IMAGE_SAMPLER x1 read unused")
		same(t, merged(t, e), "0.0 UNIFORM_BUFFER x1 fragment read 16B", "push fragment 0+4")
	}
}

func TestPushConstantRanges(t *testing.T) {
	vs := &of(t, stored(t, "push-constant-ranges/vs.spv")).EntryPoints[0]
	same(t, members(vs.PushBlock.Type), "shift@0 vec4 16B", "zoom@16 float 4B")
	sharedCase(t, "push-constant-ranges/fs.frag", func(t *testing.T, m *spirv.Module) {
		fs := &of(t, m).EntryPoints[0]
		same(t, members(fs.PushBlock.Type), "tint@32 vec3 12B", "mode@24 uint 4B")
		same(t, merged(t, fs, vs), "push vertex 0+20", "push fragment 24+20")
	})
}

func TestRowMajorMatrices(t *testing.T) {
	sharedCase(t, "row-major-matrices/shader.comp", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, members(typeAt(t, r, 0, 0)), "byColumn@0 mat2x4 32B matrix/16", "uvMap@32 mat3x2 32B matrix/16 row-major",
			"bones@64 mat4x3[2] 96B /48 matrix/16 row-major")
		equal(t, "a matrix by id", r.Type(m.Def(r.PushBlocks[0].Type.ID).ID(2)).String(), "mat4x2")
		same(t, members(r.PushBlocks[0].Type), "warp@0 mat4x2 32B matrix/16 row-major")
		same(t, merged(t, &r.EntryPoints[0]), "0.0 STORAGE_BUFFER x1 compute read-write 160B", "push compute 0+32")
	})
}

func TestRuntimeArrayTail(t *testing.T) {
	sharedCase(t, "runtime-array-tail/shader.comp", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, resources(r), "0.0 pool STORAGE_BUFFER x1 read 16B", "0.1 totals STORAGE_BUFFER x1 read-write 20B", "0.2 points STORAGE_BUFFER x1 write 0B")
		pool := typeAt(t, r, 0, 0)
		same(t, members(pool), "live@0 uint 4B", "sparks@16 Spark[] 0B /32")
		same(t, members(pool.Members[1].Type.Elem), "at@0 vec3 12B", "life@12 float 4B", "drift@16 vec2 8B")
		same(t, members(typeAt(t, r, 0, 1)), "centre@0 vec3 12B", "seen@12 uint 4B", "peak@16 float 4B")
		same(t, members(typeAt(t, r, 0, 2)), "points@0 vec3[] 0B /16")
	})
}

func TestSeveralEntryPoints(t *testing.T) {
	r := of(t, stored(t, "several-entry-points/shader.spv"))
	pick := func(name string, stage reflect.Stage) *reflect.EntryPoint {
		e, err := r.EntryPoint(name, stage)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	_, err := r.EntryPoint("main", 0)
	refused(t, err, "ambiguous", "Vertex", "Fragment")
	_, err = r.EntryPoint("wiep", 0)
	refused(t, err, `did you mean "wipe"`)
	vertex, fragment, wipe := pick("main", reflect.StageVertex), pick("main", reflect.StageFragment), pick("wipe", 0)
	same(t, merged(t, vertex), "push vertex 0+16")
	same(t, merged(t, fragment), "0.0 UNIFORM_BUFFER x1 fragment read 16B", "push fragment 16+4")
	same(t, merged(t, wipe), "0.0 STORAGE_BUFFER x1 compute read-write 16B")
	equal(t, "the workgroup", wipe.WorkgroupSize, [3]uint32{16, 2, 1})
	same(t, merged(t, vertex, fragment), "0.0 UNIFORM_BUFFER x1 fragment read 16B", "push vertex 0+16", "push fragment 16+4")
}

func TestSpecialisedArrayBeforeAMember(t *testing.T) {
	sharedCase(t, "spec-array-overlap/plain.comp", func(t *testing.T, m *spirv.Module) {
		same(t, constants(of(t, m)), "1 TAPS uint 6")
		same(t, members(typeAt(t, of(t, m), 0, 0)), "weight@0 float[6] 24B /4", "gain@24 float 4B")
		r := of(t, m, "TAPS=4")
		same(t, members(typeAt(t, r, 0, 0)), "weight@0 float[4] 16B /4", "gain@24 float 4B")
		same(t, resources(r), "0.0 kernel STORAGE_BUFFER x1 read-write 28B")
		_, err := with(t, m, "TAPS=7")
		refused(t, err, "weight (ends at 28) overlaps gain (offset 24)")
	})
}

func TestDerivedLengthThatOverlapsByDefault(t *testing.T) {
	m := stored(t, "spec-array-overlap/derived.spv")
	_, err := reflect.Of(m)
	refused(t, err, "set 0 binding 0", "weight (ends at 48) overlaps gain (offset 4)")
	refused(t, reflect.CheckOverrides(m, nil), err.Error())
	list, err := reflect.Constants(m)
	equal(t, "the error of Constants", err, nil)
	same(t, constants(&reflect.Module{Constants: list}), "1 TAPS uint 6")
}

func TestLengthsFromExpressions(t *testing.T) {
	sharedCase(t, "spec-op-array-size/shader.frag", func(t *testing.T, m *spirv.Module) {
		same(t, constants(of(t, m)), "3 LAMPS int 5", "8 SHADOWS bool true", "9 BIAS int -7")
		for settings, want := range map[string][6]uint32{
			"":               {11, 7, 6, 2, 2, 48},
			"LAMPS=9 BIAS=6": {19, 13, 13, 3, 3, 64},
			"SHADOWS=false":  {1, 7, 6, 2, 2, 48},
		} {
			r := of(t, m, strings.Fields(settings)...)
			counts := map[uint32]uint32{}
			for _, res := range r.Resources {
				counts[res.Binding] = res.Count
				equal(t, res.Name+" being a specialised array of samplers",
					res.Descriptor == reflect.CombinedImageSampler && res.Sizing == reflect.Specialized, res.Binding != 1)
			}
			lamps := typeAt(t, r, 0, 1)
			equal(t, settings, [6]uint32{counts[0], counts[2], counts[3], counts[4], lamps.Members[1].Type.Len, uint32(lamps.Size)}, want)
		}
		_, err := with(t, m, "BIAS=-20")
		refused(t, err, "set 0 binding 2 (halves)", "length 0")
	})
}

func TestStrippedNames(t *testing.T) {
	sharedCase(t, "stripped-names/shader.frag", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		equal(t, "the entry point", r.EntryPoints[0].Name+" "+r.EntryPoints[0].Stage.String(), "main fragment")
		same(t, resources(r), "0.0 UNIFORM_BUFFER x1 read 16B", "1.0 UNIFORM_BUFFER x1 read 16B", "1.3 COMBINED_IMAGE_SAMPLER x1 read")
		for set := range uint32(2) {
			same(t, members(typeAt(t, r, set, 0)), "@0 vec3 12B", "@12 float 4B")
		}
		equal(t, "the image", typeAt(t, r, 1, 3).Image.Dim, spirv.DimCube)
		same(t, variables(r.EntryPoints[0].Outputs), "2+1 vec4")
		same(t, constants(r), "4 float 2.5")
	}, "-g0")
}

func TestUnboundedDescriptorArray(t *testing.T) {
	sharedCase(t, "unbounded-descriptor-array/shader.frag", func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, resources(r), "0.0 filters SAMPLER x1 read", "0.1 decals SAMPLED_IMAGE x3 read", "2.4 atlas SAMPLED_IMAGE x0 read unbounded")
		same(t, merged(t, &r.EntryPoints[0]), "0.0 SAMPLER x1 fragment read", "0.1 SAMPLED_IMAGE x3 fragment read", "1 empty",
			"2.4 SAMPLED_IMAGE x0 fragment read unbounded")
	}, "--target-env", "vulkan1.2")
}

func TestWideVertexInputs(t *testing.T) {
	sharedCase(t, "wide-vertex-inputs/shader.vert", func(t *testing.T, m *spirv.Module) {
		e := &of(t, m).EntryPoints[0]
		same(t, variables(e.Inputs), "0+2 dvec3", "12+1 float .2", "12+1 vec2", "2+1 dvec2", "3+3 mat3x2", "6+2 uvec2[2]", "8+4 dmat2x4", "VertexIndex int")
		same(t, attributes(t, e), "0 world R64G64B64_SFLOAT", "2 geo R64G64_SFLOAT",
			"3 uvMap R32G32_SFLOAT", "4 uvMap R32G32_SFLOAT", "5 uvMap R32G32_SFLOAT", "6 joints R32G32_UINT", "7 joints R32G32_UINT",
			"8 frame R64G64B64A64_SFLOAT", "10 frame R64G64B64A64_SFLOAT", "12 low R32G32B32_SFLOAT")
	})
}
