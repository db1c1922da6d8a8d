package store

// TextureBytes returns the device memory that the store's textures take.
func (s *Store) TextureBytes() (total uint64) {
	for _, t := range s.textures.Values() {
		total += t.MemoryBytes()
	}
	return total
}
