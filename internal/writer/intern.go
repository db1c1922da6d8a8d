package writer

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/sinter/sinter/internal/grammar"
)

// Key tells apart the instructions that a module should hold only once.
type Key struct {
	Opcode uint16
	// Stride is an array type's, which makes it another type.
	Stride uint32
	// Operands leave out the result.
	Operands []uint32
}

// Intern is Define, unless the module has the instruction already.
func (w *Writer) Intern(section grammar.Place, key Key) (id uint32, isNew bool) {
	s, isNew := w.table.find(key)
	if isNew {
		s.id = w.Define(section, key.Opcode, key.Operands)
	}
	return s.id, isNew
}

// Adopt has Intern answer with an id that is defined elsewhere. The first one for a key wins.
func (w *Writer) Adopt(key Key, id uint32) {
	if s, isNew := w.table.find(key); isNew {
		s.id = id
	}
}

// table is a hash table with open addressing. Unlike a map, it needs no string for a key.
type table struct {
	slots []slot   // a power of two of them, at most half in use
	used  []uint32 // the positions of those
	long  []uint32 // the operands of keys that have more than two
}

// slot holds a whole key if that has at most two operands, as nearly all have.
type slot struct {
	head     uint64 // the stride, the number of words and the opcode, or 0 if the slot is free
	operands uint64 // or else their hash
	id       uint32
	long     uint32 // where a longer key's operands are
}

// hashSeed keeps an input from choosing constants that collide. It never affects the output.
var hashSeed = rand.Uint64()

const leastSlots = 256

func (t *table) reset() {
	for _, i := range t.used {
		t.slots[i].head = 0
	}
	if len(t.slots) > max(64*len(t.used), 4*leastSlots) {
		t.slots = nil // or one large module would spread all the small ones after it over its memory
	}
	t.used = t.used[:0]
	t.long = t.long[:0]
}

func mix(hash, word uint64) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(hash^word, multiplier)
	return high ^ low
}

// home returns where the search for a key starts, before it is cut to the table's size.
func home(head, operands uint64) uint32 { return uint32(mix(mix(hashSeed, head), operands)) }

// find returns a key's slot, which lasts until the next call. It adds the key if that is new.
func (t *table) find(key Key) (s *slot, isNew bool) {
	if 2*len(t.used) >= len(t.slots) {
		t.grow()
	}
	count := len(key.Operands)
	head := uint64(key.Stride)<<32 | uint64(min(count, maxOperands)+1)<<16 | uint64(key.Opcode)
	var operands uint64
	switch count {
	case 0:
	case 1, 2:
		operands = uint64(key.Operands[0])<<32 | uint64(key.Operands[count-1])
	default:
		operands = hashSeed
		for _, word := range key.Operands {
			operands = mix(operands, uint64(word))
		}
	}
	slots := t.slots
	mask := uint32(len(slots) - 1)
	for i := home(head, operands) & mask; ; i = (i + 1) & mask {
		s = &slots[i]
		switch {
		case s.head == 0:
			*s = slot{head: head, operands: operands, long: uint32(len(t.long))}
			t.used = append(t.used, i)
			if count > 2 {
				t.long = append(t.long, key.Operands...)
			}
			return s, true
		case s.head == head && s.operands == operands && (count <= 2 || t.holds(s, key.Operands)):
			return s, false
		}
	}
}

func (t *table) holds(s *slot, operands []uint32) bool {
	stored := t.long[s.long:]
	return len(stored) >= len(operands) && slices.Equal(stored[:len(operands)], operands)
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, max(2*len(old), leastSlots))
	mask := uint32(len(t.slots) - 1)
	for n, from := range t.used {
		i := home(old[from].head, old[from].operands) & mask
		for t.slots[i].head != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = old[from]
		t.used[n] = i
	}
}
