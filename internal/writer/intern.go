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
	at, isNew := w.table.find(key)
	if isNew {
		w.table.records[at] = w.Define(section, key.Opcode, key.Operands)
	}
	return w.table.records[at], isNew
}

// Adopt has Intern answer with an id that is defined elsewhere. The first one for a key wins.
func (w *Writer) Adopt(key Key, id uint32) {
	if at, isNew := w.table.find(key); isNew {
		w.table.records[at] = id
	}
}

// table is a hash table with open addressing. Unlike a map, it needs no string for a key.
type table struct {
	slots   []slot   // a power of two of them, at most half in use
	records []uint32 // for each key: its id, opcode, stride, number of operands, and operands
	count   int
}

const recordHead = 4

type slot struct {
	hash uint32
	end  uint32 // of its record's head, or 0 if the slot is free
}

// hashSeed keeps an input from choosing constants that collide. It never affects the output.
var hashSeed = rand.Uint64()

const leastSlots = 256

func (t *table) reset() {
	if len(t.slots) > max(16*t.count, 4*leastSlots) {
		t.slots = nil // or one large module would slow all the small ones after it
	}
	clear(t.slots)
	t.records = t.records[:0]
	t.count = 0
}

func (k Key) hash() uint32 {
	const multiplier = 0x9e3779b97f4a7c15
	h := hashSeed ^ uint64(k.Opcode)<<32 ^ uint64(k.Stride)<<40
	for _, word := range k.Operands {
		high, low := bits.Mul64(h^uint64(word), multiplier)
		h = high ^ low
	}
	return uint32(h ^ h>>32)
}

// find returns where the records hold a key's id, and adds the key if it is new.
func (t *table) find(key Key) (at int, isNew bool) {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	hash, mask := key.hash(), uint32(len(t.slots)-1)
	i := hash & mask
	for ; t.slots[i].end != 0; i = (i + 1) & mask {
		if t.slots[i].hash != hash {
			continue
		}
		at = int(t.slots[i].end) - recordHead
		record := t.records[at:]
		if record[1] == uint32(key.Opcode) && record[2] == key.Stride && slices.Equal(record[recordHead:recordHead+record[3]], key.Operands) {
			return at, false
		}
	}
	at = len(t.records)
	t.records = append(t.records, 0, uint32(key.Opcode), key.Stride, uint32(len(key.Operands)))
	t.records = append(t.records, key.Operands...)
	t.slots[i] = slot{hash, uint32(at + recordHead)}
	t.count++
	return at, true
}

func (t *table) grow() {
	old := t.slots
	t.slots = make([]slot, max(2*len(old), leastSlots))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.end == 0 {
			continue
		}
		i := s.hash & mask
		for t.slots[i].end != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = s
	}
}
