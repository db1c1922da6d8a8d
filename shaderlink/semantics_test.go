package shaderlink_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

var (
	synchronising = regexp.MustCompile(`(?m)Op(Atomic|\w+Barrier).*$`)
	unsignedValue = regexp.MustCompile(`%uint_(\d+)`)
)

// synchronisation lists a module's atomics and barriers with their constant operands.
func synchronisation(t *testing.T, m *spirv.Module) (list []string) {
	t.Helper()
	for _, line := range synchronising.FindAllString(oracle.Disassemble(t, m), -1) {
		var op string
		if _, err := fmt.Sscan(line, &op); err != nil {
			t.Fatal(err)
		}
		for _, value := range unsignedValue.FindAllStringSubmatch(line, -1) {
			op += " " + value[1]
		}
		list = append(list, op)
	}
	return list
}

func TestAnAtomicOnAVolatileBufferStaysVolatile(t *testing.T) {
	const folder = "volatile-atomics"
	m := linked(t, faultUnit(t, folder, "main.comp"), faultUnit(t, folder, "poll.comp"))
	if diff := cmp.Diff([]string{"OpAtomicOr 5 32768 0"}, synchronisation(t, m)); diff != "" {
		t.Error(diff)
	}
	out := gputest.Run(t, nil, gputest.Compute{Module: m, Buffers: gputest.Buffers{{}: make([]byte, 1024), {Binding: 1}: wordBytes(2)}})
	const two = 0x40000000 // as a float
	if diff := cmp.Diff(wordBytes(two, two, two, two), out[gputest.Slot{}][1008:]); diff != "" {
		t.Error(diff)
	}
}

func TestUpgradedSemanticsAreThoseOfTheWholeProgram(t *testing.T) {
	const (
		extensions = "#extension GL_KHR_memory_scope_semantics : require\n#extension GL_EXT_buffer_reference : require\n"
		library    = `
			struct Inner { uint n[2]; };
			layout(binding = 1) buffer Mixed { volatile uint a; uint b; coherent uint c; volatile Inner inner[2]; };
			layout(binding = 2) volatile buffer All { uint d; } all[2];
			layout(binding = 3, r32ui) volatile uniform uimage2D marked[2];
			layout(binding = 4, r32ui) uniform uimage2D plain;
			layout(buffer_reference) volatile buffer Far { uint e; };
			layout(push_constant) uniform Push { Far far; };
			shared uint near;
			uint f() {
				atomicAdd(a, 1u); atomicAdd(b, 1u); atomicAdd(c, 1u); atomicMax(inner[1].n[b], 1u); atomicExchange(all[1].d, 1u);
				atomicCompSwap(a, 1u, 2u); atomicCompSwap(b, 1u, 2u); atomicAdd(near, 1u); atomicAdd(far.e, 1u);
				imageAtomicAdd(marked[1], ivec2(0), 1u); imageAtomicCompSwap(marked[0], ivec2(0), 1u, 2u); imageAtomicAdd(plain, ivec2(0), 1u);
				atomicStore(b, 1u, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
				barrier(); memoryBarrier(); memoryBarrierBuffer(); memoryBarrierShared(); memoryBarrierImage(); groupMemoryBarrier();
				return atomicLoad(b, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
			}`
	)
	whole := oracle.CompileWhole(t, "whole.comp", "#version 450\n#pragma use_vulkan_memory_model\n"+extensions+library+"void main() { f(); }")
	m := linked(t, callerOf(t, newModel, "vulkan1.1"), source(t, "lib.comp", extensions+library))
	if diff := cmp.Diff(synchronisation(t, whole), synchronisation(t, m)); diff != "" {
		t.Errorf("(-whole +linked)\n%s", diff)
	}
}
