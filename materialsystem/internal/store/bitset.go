package store

// bitset holds its first 64 bits without allocating.
type bitset struct {
	low  uint64
	high []uint64
}

func (b *bitset) word(i int) *uint64 {
	if i < 64 {
		return &b.low
	}
	for len(b.high) < i/64 {
		b.high = append(b.high, 0)
	}
	return &b.high[i/64-1]
}

func (b *bitset) add(i int)      { *b.word(i) |= 1 << (i % 64) }
func (b *bitset) remove(i int)   { *b.word(i) &^= 1 << (i % 64) }
func (b *bitset) has(i int) bool { return i/64 <= len(b.high) && *b.word(i)>>(i%64)&1 != 0 }
