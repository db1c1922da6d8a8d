package vulkan_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

func TestOverlappingWritesArriveInOrder(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	random := rand.New(rand.NewPCG(1, 2))
	const size = 2000
	var buffers []*vulkan.Buffer
	var models [][]byte
	for _, memory := range []vulkan.Memory{vulkan.DeviceLocal, vulkan.DeviceLocal, vulkan.Mapped, vulkan.Readback} {
		models = append(models, make([]byte, size))
		buffers = append(buffers, gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: make([]byte, size), Memory: memory}))(t))
	}
	for round := range 10 {
		for range 10 * round {
			i, data := random.IntN(len(buffers)), bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(200))
			offset := random.IntN(size - len(data) + 1)
			check(t, buffers[i].Write(uint64(offset), data))
			copy(models[i][offset:], data)
			if random.IntN(20) == 0 { // its queued write must be dropped
				gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Data: make([]byte, 8)}))(t).Close()
			}
		}
		for i, buffer := range buffers {
			got, err := buffer.Read()
			check(t, err)
			if !bytes.Equal(got, models[i]) {
				t.Fatalf("round %d: buffer %d differs from its model", round, i)
			}
		}
	}
}

func TestTenThousandObjectsSharePools(t *testing.T) {
	d := gputest.Device(t)
	layout := gputest.Keep(d.NewSetLayout("instance", vulkan.Binding{Type: reflect.UniformBuffer, Stages: reflect.StageFragment}))(t)
	var sets []*vulkan.DescriptorSet
	for range 10_000 {
		buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 4096, Usage: vulkan.UniformUsage}))(t)
		sets = append(sets, gputest.Keep(layout.NewSet("", vulkan.Write{Resource: buffer.Range(0, 0)}))(t))
	}
	pools := d.Stats().Objects["VkDescriptorPool"]
	if s := d.Stats(); s.Allocations > 8 || pools > 20 {
		t.Errorf("%d allocations and %d descriptor pools", s.Allocations, pools)
	}
	for _, set := range sets {
		set.Close()
		gputest.Keep(layout.NewSet(""))(t)
	}
	if now := d.Stats().Objects["VkDescriptorPool"]; now != pools {
		t.Errorf("replacing the sets went from %d pools to %d", pools, now)
	}
}

func TestMemoryGoesBack(t *testing.T) {
	d := gputest.Device(t)
	var buffers []*vulkan.Buffer
	for _, size := range []uint64{3 << 20, 3 << 20, 9 << 20, 200 << 20} {
		buffers = append(buffers, gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: size}))(t))
	}
	for _, b := range buffers {
		b.Close()
	}
	if s := d.Stats(); s.Allocations != 1 || s.AllocatedBytes != 4<<20 {
		t.Errorf("%d allocations of %d bytes remain, want the smallest block", s.Allocations, s.AllocatedBytes)
	}
}

func TestSteadyUpdatesAllocateNothingAndUploadOnlyWhatChanged(t *testing.T) {
	d := gputest.Device(t)
	buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 1 << 20}))(t)
	const runs = 5
	if n := testing.AllocsPerRun(runs, func() {
		for i := range uint64(100) {
			value := [4]float32{float32(i)}
			check(t, buffer.Write(i*256, vulkan.Bytes(value[:])))
		}
		check(t, d.Submit(nothing))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
	if got := d.Stats().UploadedBytes; got != (runs+1)*100*16 {
		t.Errorf("uploaded %d bytes", got)
	}
}

func TestBufferMisuse(t *testing.T) {
	d := gputest.Device(t)
	wantError(t, errorOf(d.NewBuffer(vulkan.BufferDesc{Name: "b"})), `buffer "b"`, "empty")
	wantError(t, errorOf(d.NewBuffer(vulkan.BufferDesc{Size: 2, Data: make([]byte, 3)})), "do not fit")
	wantError(t, errorOf(d.NewBuffer(vulkan.BufferDesc{Size: 1 << 63})), "maxMemoryAllocationSize")
	b := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 8, Memory: vulkan.Mapped}))(t)
	wantError(t, b.Write(1<<64-1, []byte{1, 2}), "do not fit")
	b.Close()
	if err := b.Write(0, []byte{1}); !errors.Is(err, vulkan.ErrClosed) || b.Bytes() != nil {
		t.Errorf("writing to a closed buffer gave %v", err)
	}
}
