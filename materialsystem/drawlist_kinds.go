package materialsystem

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/vulkan"
)

// kindKey is what decides how an object is drawn, as far as it can be read without
// asking a pass. A list has far fewer kinds than objects, so only kinds are sorted.
type kindKey struct {
	version  *store.Version
	set      uint64
	mesh     *Mesh
	mirrored bool
}

func (k kindKey) hash() uint64 {
	const golden = 0x9e3779b97f4a7c15
	version := uint64(uintptr(unsafe.Pointer(k.version)))
	mesh := uint64(uintptr(unsafe.Pointer(k.mesh)))
	high, low := bits.Mul64(version^bits.RotateLeft64(mesh, 21)^bits.RotateLeft64(k.set, 42), golden)
	return high ^ low>>32
}

// kind is the objects of a plan that have one key.
type kind struct {
	kindKey
	// objects and elements count them and their copies. The next ones say where
	// the next object goes in the plan's order, and in its buffer.
	objects, elements       int
	nextObject, nextElement int
	// isSkipped marks those that are not drawn, and isOrdered those that go by depth.
	isSkipped, isOrdered bool
	// isAlone says that each object has a draw of its own, and readsElements that the
	// shaders read the list's buffer.
	isAlone, readsElements bool

	// batch lacks the offset of a bound instance.
	batch Batch
	// ranks say when its pipeline, its batch, its buffers and its mesh first appeared.
	ranks [4]int32
	slot  int // in kindTable.slots
}

// kindTable numbers kinds. It is asked about every object, and is several times
// as quick at that as a map.
type kindTable struct {
	list []kind
	// slots is open addressed, and at most a quarter full. Each holds an index into list, plus one.
	slots []int32
}

func (t *kindTable) reset() {
	const minSlots = 64
	if t.slots == nil {
		t.slots = make([]int32, minSlots)
	}
	for i := range t.list {
		t.slots[t.list[i].slot] = 0
	}
	clear(t.list)
	t.list = t.list[:0]
}

// find returns a key's index, or -1 and the slot that it would take.
func (t *kindTable) find(key kindKey) (index, slot int) {
	mask := len(t.slots) - 1
	for slot = int(key.hash()) & mask; ; slot = (slot + 1) & mask {
		index = int(t.slots[slot]) - 1
		if index < 0 || t.list[index].kindKey == key {
			return index, slot
		}
	}
}

// add returns the index of a new kind.
func (t *kindTable) add(key kindKey) int {
	if 4*len(t.list) >= len(t.slots) {
		t.slots = make([]int32, 2*len(t.slots))
		for i := range t.list {
			t.place(i)
		}
	}
	t.list = append(t.list, kind{kindKey: key})
	t.place(len(t.list) - 1)
	return len(t.list) - 1
}

func (t *kindTable) place(index int) {
	k := &t.list[index]
	_, k.slot = t.find(k.kindKey)
	t.slots[k.slot] = int32(index + 1)
}

// ranking numbers things in the order that they first appear.
type ranking[K comparable] map[K]int32

func (r *ranking[K]) of(key K) int32 {
	if *r == nil {
		*r = ranking[K]{}
	}
	rank, ok := (*r)[key]
	if !ok {
		rank = int32(len(*r))
		(*r)[key] = rank
	}
	return rank
}

// kindSorter sorts by first appearance, not by handles or hashes, so that
// surfaces at the same depth come out alike in every run.
type kindSorter struct {
	pipelines ranking[*vulkan.Pipeline]
	batches   ranking[Batch]
	buffers   ranking[[2]MeshBuffer]
	meshes    ranking[*Mesh]
	sorted    []*kind
}

// sort returns the kinds that are drawn in any order, in the one that takes the fewest binds.
func (s *kindSorter) sort(kinds []kind) []*kind {
	s.sorted = s.sorted[:0]
	for i := range kinds {
		k := &kinds[i]
		if k.isSkipped || k.isOrdered {
			continue
		}
		buffers := [2]MeshBuffer{k.mesh.Indices}
		if len(k.mesh.Vertices) > 0 {
			buffers[1] = k.mesh.Vertices[0]
		}
		k.ranks = [...]int32{s.pipelines.of(k.batch.binds.Pipeline), s.batches.of(k.batch), s.buffers.of(buffers), s.meshes.of(k.mesh)}
		s.sorted = append(s.sorted, k)
	}
	clear(s.pipelines)
	clear(s.batches)
	clear(s.buffers)
	clear(s.meshes)
	slices.SortStableFunc(s.sorted, func(a, b *kind) int {
		for i := range a.ranks {
			if a.ranks[i] != b.ranks[i] {
				return cmp.Compare(a.ranks[i], b.ranks[i])
			}
		}
		return 0
	})
	return s.sorted
}
