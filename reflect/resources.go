package reflect

import (
	"math"
	"strings"

	"github.com/sinter/sinter/spirv"
)

func (r *reflector) addVariable(in spirv.Inst) error {
	id, class := in.ID(2), spirv.StorageClass(in[3])
	r.slots[id] = slotOf(roleVariable, 0)
	switch roleOf(class) {
	case roleResource:
		return r.addResource(id, class, r.typeOf(r.m.Pointee(in)))
	case rolePushBlock:
		return r.addPushBlock(id, r.typeOf(r.m.Pointee(in)))
	}
	r.zeroesShared = r.zeroesShared || len(in) > 4 && class == spirv.StorageClassWorkgroup && in.Op() == spirv.OpVariable
	return nil
}

func (r *reflector) addResource(id spirv.ID, class spirv.StorageClass, declared *Type) error {
	var d decorations
	r.describe(id, &d)
	if d.isBuiltIn { // a descriptor heap, which has no binding
		return nil
	}
	res := Resource{
		Name: d.name, Type: declared, UserType: d.userType, ID: id,
		Set: d.set, Binding: d.binding, AttachmentIndex: d.attachment,
	}
	count := uint64(1)
	for ; res.Type.Kind == KindArray; res.Type = res.Type.Elem {
		count = product(count, uint64(res.Type.Len))
		res.Sizing = max(res.Sizing, res.Type.Sizing)
	}
	var isDescriptor bool
	switch res.Descriptor, isDescriptor = r.descriptorType(class, res.Type); {
	case !isDescriptor: // such as OpenGL's loose uniforms
		return nil
	case declared.flags&faulty != 0:
		return r.errorf("set %d binding %d (%s): %s", res.Set, res.Binding, res.Label(), r.explain(declared))
	case count > math.MaxUint32:
		return r.errorf("set %d binding %d (%s): %v is more descriptors than Vulkan can count", res.Set, res.Binding, res.Label(), declared)
	}
	if res.Descriptor == SampledImage && d.imageKind != 0 {
		res.Descriptor = d.imageKind
	}
	if r.layouts |= res.Type.flags & breaksStd430; res.Descriptor == UniformBuffer {
		r.layouts |= res.Type.flags & breaksStd140
	}
	r.hasCounters = r.hasCounters || d.counter != 0 || res.Descriptor == StorageBuffer && counted(res.Name) != ""
	res.Count, res.Access = uint32(count), res.allowed()&^d.denied
	r.slots[id] = slotOf(roleResource, len(r.out.Resources))
	r.out.Resources = append(r.out.Resources, res)
	return nil
}

// descriptorType follows Vulkan's table "Shader Resource and Descriptor Type Correspondence".
func (r *reflector) descriptorType(class spirv.StorageClass, t *Type) (DescriptorType, bool) {
	switch {
	case class == spirv.StorageClassStorageBuffer || t.flags&bufferBlock != 0:
		return StorageBuffer, true
	case class == spirv.StorageClassUniform:
		return UniformBuffer, true
	case t.Kind == KindSampler:
		return Sampler, true
	case t.Kind == KindAccelerationStructure:
		return r.accelerationStructureType(), true
	case t.Kind != KindImage && t.Kind != KindSampledImage:
		return Tensor, r.m.Def(t.ID).Op() == spirv.OpTypeTensorARM
	case t.Image.Dim == spirv.DimSubpassData:
		return InputAttachment, true
	case t.Image.Dim == spirv.DimBuffer && t.Image.Storage:
		return StorageTexelBuffer, true
	case t.Image.Dim == spirv.DimBuffer:
		return UniformTexelBuffer, true
	case t.Kind == KindSampledImage:
		return CombinedImageSampler, true
	case t.Image.Storage:
		return StorageImage, true
	}
	return SampledImage, true
}

// accelerationStructureType goes by the capabilities, since the two extensions share one opcode.
func (r *reflector) accelerationStructureType() DescriptorType {
	descriptor := AccelerationStructure
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionCapabilities)) {
		switch spirv.Capability(in[1]) {
		case spirv.CapabilityRayTracingKHR, spirv.CapabilityRayQueryKHR:
			return AccelerationStructure
		case spirv.CapabilityRayTracingNV:
			descriptor = AccelerationStructureNV
		}
	}
	return descriptor
}

// allowed returns the access that the resource's type allows.
func (r *Resource) allowed() Access {
	switch r.Descriptor {
	case StorageImage, StorageTexelBuffer, Tensor:
		return ReadWrite
	case StorageBuffer:
		var access Access
		for i := 0; i < len(r.Type.Members) && access != ReadWrite; i++ {
			access |= r.Type.Members[i].Access
		}
		if len(r.Type.Members) == 0 {
			return ReadWrite
		}
		return access
	}
	return Read
}

// counted returns the name of the buffer that a counter's name refers to, or "".
// glslang and DXC decorate counters only on request, and always name them so.
func counted(name string) string {
	if buffer, ok := strings.CutSuffix(name, "@count"); ok {
		return buffer
	}
	if buffer, ok := strings.CutPrefix(name, "counter.var."); ok {
		return buffer
	}
	return ""
}

func (r *reflector) linkCounters() {
	if !r.hasCounters {
		return
	}
	resources, byBuffer := r.out.Resources, map[string]*Resource{}
	for i := range resources {
		if buffer := counted(resources[i].Name); buffer != "" {
			byBuffer[buffer] = &resources[i]
		}
	}
	for i := range resources {
		var d decorations
		r.describe(resources[i].ID, &d)
		if s := r.slots[d.counter]; s.role() == roleResource {
			resources[i].Counter = &resources[s.index()]
		} else {
			resources[i].Counter = byBuffer[resources[i].Name]
		}
	}
}

func (r *reflector) addPushBlock(id spirv.ID, t *Type) error {
	var d decorations
	r.describe(id, &d)
	end := (t.Size + 3) &^ 3
	switch {
	case t.flags&faulty != 0:
		return r.errorf("push constants %s: %s", label(d.name, t, id), r.explain(t))
	case end > math.MaxUint32:
		return r.errorf("push constants %s: %d bytes is more than Vulkan can count", label(d.name, t, id), t.Size)
	}
	r.layouts |= t.flags & breaksStd430
	start := uint32(end)
	for i := range t.Members {
		start = min(start, t.Members[i].Offset&^3)
	}
	r.slots[id] = slotOf(rolePushBlock, len(r.out.PushBlocks))
	r.out.PushBlocks = append(r.out.PushBlocks, PushBlock{Name: d.name, Type: t, ID: id, Offset: start, Size: uint32(end) - start})
	return nil
}
