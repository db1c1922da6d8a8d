package vulkan

// MemoryBytes returns the device memory that the texture was given, with all its
// levels and the driver's padding.
func (t *Texture) MemoryBytes() uint64 { return t.memory.size }
