package shaderlink_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"path/filepath"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// TestLinkCases holds each link-* folder to its expect.md.
func TestLinkCases(t *testing.T) {
	list := gputest.Slot{Set: 9}
	pushAddress := func(c *gputest.Compute, of map[gputest.Slot]uint64) {
		c.Push = binary.LittleEndian.AppendUint64(nil, of[list])
		binary.LittleEndian.PutUint64(c.Buffers[list][8:], of[list]+16)
	}
	for _, c := range []struct {
		folder, lib string
		run         gputest.Compute
		want        uint32
		counts      map[string]int
	}{
		{"link-addressing-models", "lib", gputest.Compute{Buffers: gputest.Buffers{list: wordBytes(4, 0, 0, 0)}, Addresses: pushAddress}, 4,
			map[string]int{"OpMemoryModel PhysicalStorageBuffer64 GLSL450": 1, "OpCapability PhysicalStorageBufferAddresses": 1}},
		{"link-array-types", "lib", gputest.Compute{}, 33, map[string]int{"OpTypeArray": 1}},
		{"link-forward-pointer", "lib", gputest.Compute{Buffers: gputest.Buffers{list: wordBytes(4, 0, 0, 0, 77, 0, 0, 0)}, Addresses: pushAddress}, 77,
			map[string]int{"OpTypeForwardPointer": 1, " Aliased\n": 1}},
		{"link-ext-inst-sets", "lib", gputest.Compute{}, 50,
			map[string]int{"OpExtInstImport": 2, `"SPV_KHR_non_semantic_info"`: 1, " UMax ": 1, " UMin ": 1, `OpString "limit %u"`: 1}},
		{"link-glslang-library", "lib", gputest.Compute{}, 42, nil},
		{"link-glslang-library", "lib-overloads", gputest.Compute{}, 42, map[string]int{"OpTypeFloat": 0}},
		{"link-interface-growth", "lib", gputest.Compute{Buffers: gputest.Buffers{{Binding: 1}: wordBytes(100)}}, 140,
			map[string]int{`"main" %lane %seed %table %`: 1, "spare": 0, "DescriptorSet 0": 2}},
		{"link-shared-push-constant", "lib", gputest.Compute{Push: wordBytes(5, 9)}, 14, map[string]int{" PushConstant\n": 1}},
		{"link-spec-constants", "lib", gputest.Compute{}, 9, map[string]int{"SpecId 5": 1, "OpSpecConstantOp": 1}},
		{"link-struct-decorations", "lib", gputest.Compute{Buffers: gputest.Buffers{
			{Binding: 1}: wordBytes(1, 101), {Binding: 2}: wordBytes(2, 0, 0, 0, 204), {Binding: 3}: wordBytes(3, 301),
		}}, 606, map[string]int{`%Extent 1 "height"`: 1, `%Spaced 1 "second"`: 1, `%Clock 1 "tick"`: 1, "%Spaced 1 Offset 16": 1}},
		{"link-version-mix", "lib", gputest.Compute{Buffers: gputest.Buffers{{Binding: 1}: wordBytes(100)}}, 101,
			map[string]int{"BufferBlock": 0, "Uniform": 0, " StorageBuffer\n": 2}},
	} {
		t.Run(c.folder+"/"+c.lib, func(t *testing.T) {
			c.run.Module = linked(t, caseUnit(t, c.folder, "main"), caseUnit(t, c.folder, c.lib))
			expectCounts(t, c.run.Module, map[string]int{"Linkage": 0})
			expectCounts(t, c.run.Module, c.counts)
			expectWords(t, c.run, c.want)
		})
	}
}

func TestLinkCasesThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		folder, lib string
		parts       []string
	}{
		{"link-array-types", "lib-longer", []string{`"pick"`, "uint[3]", "uint[4]", "lib-longer.spv"}},
		{"link-glslang-library", "main", []string{`main.spv: unresolved import "scale"`}},
		{"link-shared-push-constant", "lib-clash", []string{"push constant block", "main.spv", "lib-clash.spv", "member 1 (offset 4): uint against float"}},
		{"link-spec-id-clash", "lib", []string{"constant id 5", "main.spv", "lib.spv", "uint", "float"}},
	} {
		t.Run(c.folder, func(t *testing.T) {
			refused(t, caseUnit(t, c.folder, "main"), caseUnit(t, c.folder, c.lib), c.parts...)
		})
	}
}

func workloadUnits(t testing.TB, size, pattern string, load func(path string) *spirv.Module) (units []*shaderlink.Unit) {
	paths, err := filepath.Glob(oracle.Testdata(t, "workloads", size, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", pattern, size, err)
	}
	for _, path := range paths {
		units = append(units, prepared(t, load(path)))
	}
	return units
}

func TestWorkloadsComputeWhatTheWholeProgramDoes(t *testing.T) {
	compiler, err := linkCompiler()
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	parse := func(path string) *spirv.Module { return oracle.Load(t, path) }
	compile := func(path string) *spirv.Module {
		m, err := compiler.CompileFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	device := gputest.Device(t)
	run := func(m *spirv.Module) []byte {
		return gputest.Run(t, device, gputest.Compute{Module: m, Buffers: gputest.Buffers{{}: make([]byte, 64*16)}})[gputest.Slot{}]
	}
	for _, size := range []string{"small", "typical"} {
		want := run(parse(oracle.Testdata(t, "workloads", size, "whole.spv")))
		if first := math.Float32frombits(binary.LittleEndian.Uint32(want)); first == 0 || first != first {
			t.Fatalf("%s: the whole program wrote %v", size, first)
		}
		fromModules := linked(t, workloadUnits(t, size, "main.spv", parse)[0], workloadUnits(t, size, "lib*.spv", parse)...)
		fromSource := linked(t, workloadUnits(t, size, "main.comp", compile)[0], workloadUnits(t, size, "lib*.glsl", compile)...)
		if !bytes.Equal(run(fromModules), want) || !bytes.Equal(run(fromSource), want) {
			t.Errorf("%s: a linked module writes other values", size)
		}
	}
}

func TestSharedUnitsGiveIdenticalBytes(t *testing.T) {
	// Both links need the same unit rewritten for another version.
	main, lib := caseUnit(t, "link-version-mix", "main"), caseUnit(t, "link-version-mix", "lib")
	typical := workloadUnits(t, "typical", "[lm]*.spv", func(path string) *spirv.Module { return oracle.Load(t, path) })
	var results [8][]byte
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			a, errA := shaderlink.Link(main, lib)
			b, errB := shaderlink.Link(typical[4], typical[:4]...)
			if errA != nil || errB != nil {
				t.Error(errA, errB)
				return
			}
			results[i] = append(a.Bytes(), b.Bytes()...)
		})
	}
	group.Wait()
	for _, r := range results {
		if !bytes.Equal(r, results[0]) {
			t.Fatal("equal inputs gave different bytes")
		}
	}
}
