package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// AccelerationStructure is fixed geometry that rays can be traced against. It
// is built with the next uploads. Its methods may be called concurrently.
//
// An engine with moving geometry builds its own and passes the handle in a [Resource].
type AccelerationStructure struct {
	object
	handle, address uint64
	level           uint32
	storage         *Buffer
}

// Instance places a structure of triangles in a scene.
type Instance struct {
	Triangles *AccelerationStructure
	// Transform holds the rows of a 3x4 matrix. The default is the identity.
	Transform [3][4]float32
	// ID is what shaders read as gl_InstanceCustomIndexEXT. HitGroup indexes
	// [RayTracingDesc.Hit]. Both have 24 bits.
	ID, HitGroup uint32
}

// Resource returns a scene, for a descriptor.
func (s *AccelerationStructure) Resource() Resource { return Resource{AccelerationStructure: s.handle} }

func (s *AccelerationStructure) destroy() { s.dev.vk.DestroyAccelerationStructureKHR(s.handle) }

func (s *AccelerationStructure) closeParts() { s.storage.Close() }

// geometry is the input of a build: data, and how to describe it once it has an address.
type geometry struct {
	level, primitives uint32
	data              []byte
	describe          func(a *vk.Arena, address uint64) *vk.AccelerationStructureGeometryKHR
}

// inUnion returns a geometry of one kind with its member of the union set.
func inUnion[T any](a *vk.Arena, kind uint32, member T) *vk.AccelerationStructureGeometryKHR {
	g := vk.Put(a, vk.AccelerationStructureGeometryKHR{GeometryType: kind})
	*(*T)(unsafe.Pointer(&g.Geometry)) = *vk.Put(a, member)
	return g
}

// NewTriangles returns a bottom-level structure, which the caller closes after
// the scenes that hold it. Each three indices make a triangle.
func (d *Device) NewTriangles(name string, positions [][3]float32, indices []uint32) (*AccelerationStructure, error) {
	if len(indices) == 0 || len(indices)%3 != 0 || int(slices.Max(indices)) >= len(positions) {
		return nil, named("triangles", name, fmt.Errorf("its %d indices do not make whole triangles of its %d positions", len(indices), len(positions)))
	}
	vertices, indicesAt := count(positions), uint64(len(Bytes(positions)))
	s, err := d.newStructure(name, geometry{
		vk.ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, count(indices) / 3, slices.Concat(Bytes(positions), Bytes(indices)),
		func(a *vk.Arena, address uint64) *vk.AccelerationStructureGeometryKHR {
			return inUnion(a, vk.GEOMETRY_TYPE_TRIANGLES_KHR, vk.AccelerationStructureGeometryTrianglesDataKHR{
				VertexFormat: uint32(RGB32F), VertexData: vk.DeviceOrHostAddressConstKHR{address}, VertexStride: 12, MaxVertex: vertices - 1,
				IndexType: vk.INDEX_TYPE_UINT32, IndexData: vk.DeviceOrHostAddressConstKHR{address + indicesAt},
			})
		},
	})
	return s, named("triangles", name, err)
}

// NewScene returns a top-level structure that the caller closes.
func (d *Device) NewScene(name string, instances []Instance) (*AccelerationStructure, error) {
	type packed struct { // VkAccelerationStructureInstanceKHR
		transform              [3][4]float32
		idAndMask, hitAndFlags uint32
		structure              uint64
	}
	all := make([]packed, max(len(instances), 1))
	for i, in := range instances {
		var err error
		switch {
		case in.Triangles == nil || in.Triangles.level != vk.ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR:
			err = errors.New("it needs Triangles from NewTriangles")
		case max(in.ID, in.HitGroup) >= 1<<24:
			err = errors.New("its ID and HitGroup must fit 24 bits")
		default:
			err = in.Triangles.usableOn(d)
		}
		if err != nil {
			return nil, named("scene", name, fmt.Errorf("instance %d: %w", i, err))
		}
		all[i] = packed{cmp.Or(in.Transform, [3][4]float32{{0: 1}, {1: 1}, {2: 1}}), in.ID | 0xff<<24, in.HitGroup, in.Triangles.address}
	}
	s, err := d.newStructure(name, geometry{
		vk.ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, count(instances), Bytes(all),
		func(a *vk.Arena, address uint64) *vk.AccelerationStructureGeometryKHR {
			return inUnion(a, vk.GEOMETRY_TYPE_INSTANCES_KHR, vk.AccelerationStructureGeometryInstancesDataKHR{Data: vk.DeviceOrHostAddressConstKHR{address}})
		},
	})
	return s, named("scene", name, err)
}

func (g *geometry) buildInfo(a *vk.Arena, input, scratch, structure uint64) *vk.AccelerationStructureBuildGeometryInfoKHR {
	return vk.Put(a, vk.AccelerationStructureBuildGeometryInfoKHR{
		Type: g.level, Flags: vk.BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR, DstAccelerationStructure: structure,
		GeometryCount: 1, PGeometries: g.describe(a, input), ScratchData: vk.DeviceOrHostAddressKHR{scratch},
	})
}

func (d *Device) newStructure(name string, g geometry) (*AccelerationStructure, error) {
	if err := d.need("it", "accelerationStructure"); err != nil {
		return nil, err
	}
	var a vk.Arena
	defer a.Free()
	sizes := vk.Put(&a, vk.AccelerationStructureBuildSizesInfoKHR{})
	d.vk.GetAccelerationStructureBuildSizesKHR(vk.ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, g.buildInfo(&a, 0, 0, 0), vk.Put(&a, g.primitives), sizes)
	storage, err := d.newBuffer(BufferDesc{Name: name, Size: sizes.AccelerationStructureSize, Usage: AddressUsage | vk.BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR}, 0)
	if err != nil {
		return nil, err
	}
	s := &AccelerationStructure{level: g.level, storage: storage}
	d.track(&s.object, s, name)
	info := vk.AccelerationStructureCreateInfoKHR{Buffer: storage.handle, Size: storage.size, Type: g.level}
	if s.handle, err = create(d.vk.CreateAccelerationStructureKHR, vk.Put(&a, info)); err == nil {
		d.label(vk.OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, s.handle, name)
		s.address = d.vk.GetAccelerationStructureDeviceAddressKHR(vk.Put(&a, vk.AccelerationStructureDeviceAddressInfoKHR{AccelerationStructure: s.handle}))
		err = s.queueBuild(g, sizes.BuildScratchSize)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// queueBuild uploads the input, followed in one buffer by the build's scratch space.
func (s *AccelerationStructure) queueBuild(g geometry, scratchSize uint64) error {
	d := s.dev
	alignment := uint64(d.structures.MinAccelerationStructureScratchOffsetAlignment)
	scratchAt := alignUp(uint64(len(g.data)), alignment)
	work, err := d.newBuffer(BufferDesc{
		Name: s.name + " build", Size: scratchAt + scratchSize, Data: g.data,
		Usage: AddressUsage | StorageUsage | vk.BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR,
	}, alignment)
	if err != nil {
		return err
	}
	d.uploads.add(uploadJob{owner: &s.object, scratch: work, record: func(cmd uintptr) {
		var a vk.Arena
		defer a.Free()
		part := vk.Put(&a, vk.AccelerationStructureBuildRangeInfoKHR{PrimitiveCount: g.primitives})
		d.vk.CmdBuildAccelerationStructuresKHR(cmd, 1, g.buildInfo(&a, work.address, work.address+scratchAt, s.handle), vk.Put(&a, part))
		d.barrier(cmd, anyAccess(), anyAccess())
	}})
	return nil
}
