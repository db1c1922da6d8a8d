package vulkan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/vk"
)

func TestFreeListNeverOverlapsAndJoinsAgain(t *testing.T) {
	const size = 1 << 16
	random := rand.New(rand.NewPCG(3, 4))
	free := freeList{{0, size}}
	var taken []span
	for range 5000 {
		if i := random.IntN(200); i < len(taken) {
			free.give(taken[i])
			taken = slices.Delete(taken, i, i+1)
			continue
		}
		n, alignment := 1+random.Uint64N(1500), uint64(1)<<random.IntN(10)
		offset, ok := free.take(n, alignment)
		if !ok {
			continue
		}
		got := span{offset, n}
		if offset%alignment != 0 || got.end() > size || slices.ContainsFunc(taken, func(s span) bool { return s.offset < got.end() && got.offset < s.end() }) {
			t.Fatalf("%v is misaligned, outside the block or in use", got)
		}
		taken = append(taken, got)
	}
	for _, s := range taken {
		free.give(s)
	}
	if !slices.Equal(free, freeList{{0, size}}) {
		t.Errorf("the emptied block is %v", free)
	}
}

func TestMemoryTypesOfADiscreteGPU(t *testing.T) {
	const (
		local, cached = vk.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, vk.MEMORY_PROPERTY_HOST_CACHED_BIT
		host          = vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.MEMORY_PROPERTY_HOST_COHERENT_BIT
	)
	var types vk.PhysicalDeviceMemoryProperties
	for i, flags := range []uint32{0, local | vk.MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, local | host, local, host | cached, host} {
		types.MemoryTypes[i].PropertyFlags = flags
		types.MemoryTypeCount++
	}
	for memory, want := range map[Memory][]uint32{DeviceLocal: {3, 2, 0, 4, 5}, Mapped: {5, 2, 4}, Readback: {4, 5, 2}} {
		if got := rankMemoryTypes(&types, 0xff, memory); !slices.Equal(got, want) {
			t.Errorf("memory %d: got %v, want %v", memory, got, want)
		}
	}
	if got := rankMemoryTypes(&types, 1<<4, DeviceLocal); !slices.Equal(got, []uint32{4}) {
		t.Errorf("got %v, want only the allowed type", got)
	}
}

func TestARealGPUIsPreferred(t *testing.T) {
	all := []candidate{
		{name: "llvmpipe", kind: vk.PHYSICAL_DEVICE_TYPE_CPU},
		{name: "Intel UHD", kind: vk.PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU},
		{name: "Tesla", kind: vk.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, unusable: "cannot present"},
		{name: "RTX 4090", kind: vk.PHYSICAL_DEVICE_TYPE_DISCRETE_GPU},
	}
	for wanted, want := range map[string]string{"": "RTX 4090", "intel": "Intel UHD", "0": "llvmpipe", "4090": "RTX 4090", "tesla": "", "-1": ""} {
		if got, err := best(all, wanted); got.name != want || (err != nil) != (want == "") {
			t.Errorf("asking for %q gave %q, %v; want %q", wanted, got.name, err, want)
		}
	}
}
