package needs

// descriptorKind is a kind of descriptor whose arrays have their own capabilities.
type descriptorKind uint8

const (
	uniformBuffer descriptorKind = iota
	sampledImage
	storageBuffer
	storageImage
	inputAttachment
	uniformTexelBuffer
	storageTexelBuffer
	descriptorKinds = iota
)

func (k descriptorKind) trait() traits { return 1 << (kindShift + k) }

// indexing gives the capabilities for an index that is computed, and for one
// that also differs between invocations.
var indexing = [descriptorKinds]struct{ dynamic, nonUniform uint32 }{
	uniformBuffer:      {capabilityUniformBufferArrayDynamicIndexing, capabilityUniformBufferArrayNonUniformIndexing},
	sampledImage:       {capabilitySampledImageArrayDynamicIndexing, capabilitySampledImageArrayNonUniformIndexing},
	storageBuffer:      {capabilityStorageBufferArrayDynamicIndexing, capabilityStorageBufferArrayNonUniformIndexing},
	storageImage:       {capabilityStorageImageArrayDynamicIndexing, capabilityStorageImageArrayNonUniformIndexing},
	inputAttachment:    {capabilityInputAttachmentArrayDynamicIndexing, capabilityInputAttachmentArrayNonUniformIndexing},
	uniformTexelBuffer: {capabilityUniformTexelBufferArrayDynamicIndexing, capabilityUniformTexelBufferArrayNonUniformIndexing},
	storageTexelBuffer: {capabilityStorageTexelBufferArrayDynamicIndexing, capabilityStorageTexelBufferArrayNonUniformIndexing},
}

func imageKind(dim uint32, isStorage bool) descriptorKind {
	switch {
	case dim == dimSubpassData:
		return inputAttachment
	case dim == dimBuffer && isStorage:
		return storageTexelBuffer
	case dim == dimBuffer:
		return uniformTexelBuffer
	case isStorage:
		return storageImage
	}
	return sampledImage
}

// pickDescriptor looks at an access chain that may index an array of descriptors.
func (f *Finder) pickDescriptor(chain []uint32) {
	base := f.fact(chain[3]).traits
	if base&isArray == 0 || base&anyKind == 0 || len(chain) < 5 {
		return
	}
	index := f.fact(chain[4]).traits
	if index&isConstant != 0 {
		return
	}
	f.fact(chain[2]).traits |= base&anyKind<<descriptorKinds | index&isNonUniform
	for kind, capabilities := range indexing {
		f.needIf(base&descriptorKind(kind).trait() != 0, capabilities.dynamic)
	}
}

// carryIndexing passes on which arrays a descriptor came from. Compilers differ
// in which step from the index to the sampled image they decorate as NonUniform.
func (f *Finder) carryIndexing(result *fact, operand uint32) {
	result.traits |= f.fact(operand).traits & anyIndex
	if result.traits&isNonUniform == 0 {
		return
	}
	for kind, capabilities := range indexing {
		f.needIf(result.traits>>(indexedShift+kind)&1 != 0, capabilities.nonUniform)
	}
}
