package gputest

import (
	"bytes"
	"cmp"
	"testing"

	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// Slot is a descriptor: a binding, or one element of an array.
type Slot struct{ Set, Binding, Element uint32 }

// Buffers holds the contents of uniform and storage buffers. See [vulkan.Bytes] and [vulkan.Values].
type Buffers map[Slot][]byte

// Compute is one dispatch.
type Compute struct {
	Module *spirv.Module
	Entry  string // needed only if there are several
	Groups [3]int // each is 1 by default
	// Buffers and Resources together must fill each descriptor that the shader uses.
	Buffers   Buffers
	Resources map[Slot]vulkan.Resource
	Push      []byte
	Constants spirv.Overrides
	// Addresses, if set, receives the device address of each of Buffers, which
	// need not be at a slot that the shader has, and writes them into c's Buffers or Push.
	Addresses func(c *Compute, of map[Slot]uint64)
}

// Run performs a dispatch and returns what all its buffers then hold. It leaves
// c's own buffers as they were. With a nil device it opens one, which is slow in a loop.
func Run(t testing.TB, d *vulkan.Device, c Compute) Buffers {
	t.Helper()
	if d == nil {
		d = Device(t)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	pipeline, err := d.NewComputePipeline(vulkan.ComputeDesc{Name: c.Module.Name(), Shader: vulkan.Shader{Module: c.Module, Entry: c.Entry, Constants: c.Constants}})
	must(err)
	defer pipeline.Close()

	usage := vulkan.UniformUsage | vulkan.StorageUsage
	if c.Addresses != nil {
		usage |= vulkan.AddressUsage
	}
	contents, buffers, addresses := Buffers{}, map[Slot]*vulkan.Buffer{}, map[Slot]uint64{}
	for slot, data := range c.Buffers {
		buffer, err := d.NewBuffer(vulkan.BufferDesc{Size: uint64(len(data)), Usage: usage, Memory: vulkan.Readback})
		must(err)
		defer buffer.Close()
		contents[slot], buffers[slot], addresses[slot] = bytes.Clone(data), buffer, buffer.Address()
	}
	c.Buffers, c.Push = contents, bytes.Clone(c.Push)
	if c.Addresses != nil {
		c.Addresses(&c, addresses)
	}
	for slot, buffer := range buffers {
		must(buffer.Write(0, c.Buffers[slot]))
	}
	sets := make([]*vulkan.DescriptorSet, pipeline.Layout().Sets())
	for i := range sets {
		sets[i], err = pipeline.Layout().NewSet(i, "", c.writes(t, pipeline.Layout(), i, buffers)...)
		must(err)
		defer sets[i].Close()
	}
	must(d.Submit(func(r *vulkan.Recorder) error {
		r.BindPipeline(pipeline)
		for i, set := range sets {
			r.BindSet(i, set)
		}
		r.Push(0, append(c.Push, make([]byte, 256)...)) // what is not given is zero
		r.Dispatch(cmp.Or(c.Groups[0], 1), cmp.Or(c.Groups[1], 1), cmp.Or(c.Groups[2], 1))
		return nil
	}))
	for slot, buffer := range buffers {
		contents[slot], err = buffer.Read()
		must(err)
	}
	return contents
}

func (c *Compute) writes(t testing.TB, layout *vulkan.PipelineLayout, set int, buffers map[Slot]*vulkan.Buffer) (writes []vulkan.Write) {
	t.Helper()
	_, bindings := layout.Set(set)
	for _, b := range bindings {
		for element := range b.Count {
			slot := Slot{uint32(set), b.Binding, element}
			resource, given := c.Resources[slot]
			if buffer := buffers[slot]; buffer != nil {
				resource, given = buffer.Range(0, 0), true
			}
			if given {
				writes = append(writes, vulkan.Write{Binding: b.Binding, Element: element, Resource: resource})
			} else if !b.Unbounded {
				t.Fatalf("%s uses a %v at %+v, which the test does not give", c.Module.Name(), b.Type, slot)
			}
		}
	}
	return writes
}
