package store

import (
	"math"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// Table is the form in which all instances' values are in one storage buffer, as
// package tabulate describes it, and all their textures in one array. Once a store
// has it, Store.mu guards it.
type Table struct {
	device *vulkan.Device
	// Layout is that of the table's set. It never changes.
	Layout *vulkan.SetLayout

	heap      heap
	page      page // which all slots are on
	rows      numbers
	directory span

	// A larger buffer or array takes a new set, since frames in flight hold the old one.
	buffer *vulkan.Buffer
	set    *vulkan.DescriptorSet
	// handle is the set's, for recording. Only a flush changes it.
	handle uint64

	hosts    HostTextures // nil if the array is in the set
	hasArray bool
	capacity int
	indices  numbers
	isLive   []bool // by index
	indexed  shared.Cache[indexKey, *textureIndex]
	// blank is the image beside a sampler that is declared alone, and is at index 0 of the set's array.
	blank        vulkan.Resource
	blankTexture *vulkan.Texture
}

// NewTable returns a table for a store to take over. hosts may be nil.
func NewTable(device *vulkan.Device, hosts HostTextures) (*Table, error) {
	t := &Table{device: device, heap: newHeap(), hosts: hosts, hasArray: hosts == nil && device.CanIndexTextures()}
	t.page = page{form: t, mirror: &t.heap}
	stages := stagesOf(device)
	bindings := []vulkan.Binding{{Binding: tabulate.BufferBinding, Type: tabulate.BufferType(device.HelpersReadZeros()), Stages: stages}}
	if t.hasArray {
		bindings = append(bindings, vulkan.Binding{Binding: tabulate.TexturesBinding, Type: reflect.CombinedImageSampler, Stages: stages, Growing: true})
		t.indices.take() // the blank's
	}
	var err error
	t.Layout, err = device.NewSetLayout("material table", bindings...)
	if err != nil {
		return nil, err
	}
	t.takeRow() // 0 is no instance's
	return t, nil
}

// stagesOf returns all that a device has, since one set serves every template.
func stagesOf(device *vulkan.Device) reflect.Stage {
	stages := reflect.StageVertex | reflect.StageTessellationControl | reflect.StageTessellationEvaluation |
		reflect.StageGeometry | reflect.StageFragment | reflect.StageCompute
	if device.Has("meshShader") {
		stages |= reflect.StageTask | reflect.StageMesh
	}
	if device.Has("rayTracingPipeline") {
		stages |= reflect.StageRayGen | reflect.StageAnyHit | reflect.StageClosestHit | reflect.StageMiss | reflect.StageIntersection | reflect.StageCallable
	}
	return stages
}

// Set returns the VkDescriptorSet. Like all recording, it must not overlap a flush.
func (t *Table) Set() uint64 { return t.handle }

func (t *Table) stride(params *material.Params) (uint32, error) {
	if !params.HasBlock {
		return 0, nil
	}
	return 4 * spanSize((params.BlockSize+3)/4), nil
}

func (t *Table) take(stride uint32) (slot, error) {
	return slot{page: &t.page, offset: 4 * t.heap.take(int(stride/4)).offset, stride: stride}, nil
}

func (t *Table) give(s slot) { t.heap.give(span{s.offset / 4, s.stride / 4}) }

func (t *Table) write(s slot, offset int, data []byte) error {
	t.heap.writeBytes(int(s.offset)+offset, data)
	return nil
}

// takeRow returns one that has nothing to draw.
func (t *Table) takeRow() uint32 {
	row := t.rows.take()
	if (row+1)*tabulate.RowWords > t.directory.size {
		t.growDirectory()
	}
	t.writeRow(row, 0, tabulate.BlankLook)
	return row
}

func (t *Table) growDirectory() {
	const minRows = 256
	old := t.directory
	t.directory = t.heap.take(max(2*int(old.size), minRows*tabulate.RowWords))
	t.heap.write(t.directory.offset, t.heap.words[old.offset:][:old.size]...)
	t.heap.write(tabulate.DirectoryWord, t.directory.offset)
	t.heap.give(old)
}

func (t *Table) writeRow(row, values, look uint32) {
	t.heap.write(t.directory.offset+row*tabulate.RowWords, values, look)
}

func (t *Table) retireRow(row uint32) {
	t.writeRow(row, 0, tabulate.BlankLook)
	frame, _ := t.device.Frame()
	t.rows.retire(row, frame)
}

// reclaim frees the rows and the indices that frames up to one were the last to read.
func (t *Table) reclaim(completed uint64) {
	t.rows.reclaim(completed, t.rows.give)
	if t.hosts != nil {
		t.indices.reclaim(completed, t.hosts.Remove)
	} else {
		t.indices.reclaim(completed, t.indices.give)
	}
}

// upload brings the device up to date.
func (t *Table) upload() error {
	if err := t.fit(t.capacity); err != nil {
		return err
	}
	return t.heap.upload(t.buffer)
}

// fit makes the buffer as large as the heap, and the array hold a number of textures.
func (t *Table) fit(capacity int) error {
	size := 4 * uint64(len(t.heap.words))
	if t.buffer != nil && t.buffer.Size() == size {
		if capacity <= t.capacity {
			return nil
		}
		return t.replaceSet(t.buffer, capacity)
	}
	if most := t.device.Limits().MaxStorageRange; size > most {
		return &vulkan.LimitError{User: "the table of materials", Limit: "maxStorageBufferRange", Need: size, Have: most}
	}
	desc := vulkan.BufferDesc{Name: "material table", Size: size, Usage: vulkan.StorageUsage}
	if t.device.HelpersReadZeros() {
		desc.Usage = vulkan.WordsUsage
	}
	buffer, err := t.device.NewBuffer(desc)
	if err != nil {
		return err
	}
	if err := t.replaceSet(buffer, capacity); err != nil {
		buffer.Close()
		return err
	}
	if t.buffer != nil {
		t.buffer.Close()
	}
	t.buffer = buffer
	t.heap.markDirty(0, 4*int(t.heap.end))
	return nil
}

func (t *Table) replaceSet(buffer *vulkan.Buffer, capacity int) (err error) {
	write := vulkan.Write{Binding: tabulate.BufferBinding, Resource: buffer.Range(0, 0)}
	if t.device.HelpersReadZeros() {
		write.Resource = buffer.Words()
	}
	var set *vulkan.DescriptorSet
	if t.hasArray {
		set, err = t.newSetWithArray(write, max(capacity, minTextures))
	} else {
		set, err = t.Layout.NewSet("material table", write)
	}
	if err != nil {
		return err
	}
	if t.set != nil {
		t.set.Close()
	}
	t.set = set
	t.handle = set.Handle()
	return nil
}

// close is for when no material is left.
func (t *Table) close() {
	t.reclaim(math.MaxUint64)
	if t.set != nil {
		t.set.Close()
		t.buffer.Close()
	}
	if t.blankTexture != nil {
		t.blankTexture.Close()
	}
	t.Layout.Close()
}
