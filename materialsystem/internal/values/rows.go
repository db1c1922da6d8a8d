package values

import (
	"math"
	goreflect "reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

const (
	// maxRowBytes bounds the Go types that get a plan, which has a move for each number.
	// Larger ones are walked down to parts that are small enough.
	maxRowBytes = 4096
	// batchBytes is how much of a list each step of a plan takes at a time, so that the
	// next step finds it in the cache.
	batchBytes = 8192
)

// rowPlan writes lists of one Go type. Each of its steps is a tight loop over the
// rows, and a list that is laid out as the shader's is takes one scan and one copy.
type rowPlan struct {
	slot   Slot // of a row at offset 0
	goType goreflect.Type
	// isUsable is false if the type has no fixed shape, or does not fit.
	isUsable bool
	// size is the bytes of a row in Go, and end those in the block.
	size, end int
	// isComplete says that a value gives every number of a row.
	isComplete bool

	copies []run
	// floats need only be numbers, and bounded ones must lie in a range.
	floats  []run
	bounded []bound
	// narrowed are Go's other types for 32-bit numbers, and converted is all that is left.
	narrowed  []bound
	converted []move
}

// run is bytes that lie together both in a Go value and in the block.
type run struct{ from, to, size int }

// bound is a move of a number that must lie in a range.
type bound struct {
	move
	low, high float64
}

// rowPlans holds the plans that one buffer's values have needed. The list is replaced, never edited.
type rowPlans struct{ list atomic.Pointer[[]*rowPlan] }

// planFor returns the plan for rows of a Go type in slots like s, or nil if there can be none.
func (s Slot) planFor(t goreflect.Type) *rowPlan {
	if t.Size() == 0 || t.Size() > maxRowBytes {
		return nil
	}
	s.Offset = 0
	var known []*rowPlan
	if list := s.plans.list.Load(); list != nil {
		known = *list
	}
	i := slices.IndexFunc(known, func(p *rowPlan) bool { return p.goType == t && p.slot == s })
	if i < 0 {
		i = len(known)
		longer := append(slices.Clip(known), newRowPlan(s, t))
		s.plans.list.Store(&longer) // if another goroutine's is lost, it is made again
		known = longer
	}
	if !known[i].isUsable {
		return nil
	}
	return known[i]
}

func newRowPlan(s Slot, t goreflect.Type) *rowPlan {
	p := &rowPlan{slot: s, goType: t, size: int(t.Size())}
	sh := shape{slot: s}
	if err := sh.add(s, t, 0); err != nil || sh.dynamic {
		return p
	}
	p.isUsable = true
	for _, m := range sh.moves {
		p.add(m)
	}
	given := map[int]bool{}
	for _, m := range sh.moves {
		given[m.to] = true
	}
	isOpenEnded := p.end > s.End() // it goes on into a runtime array
	p.isComplete = !isOpenEnded && s.visit(func(number Slot) bool { return given[number.Offset] })
	return p
}

func (p *rowPlan) add(m move) {
	limits, to := &p.slot, spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 32}
	if m.slot != nil {
		limits, to = m.slot, m.slot.scalar()
	}
	bytes := run{int(m.from), m.to, int(to.Width / 8)}
	p.end = max(p.end, bytes.to+bytes.size)

	isCopy := m.kind == goreflect.Float32 || m.kind == goreflect.Int32 && to.Kind == spirv.ScalarInt || m.kind == goreflect.Uint32 && to.Kind == spirv.ScalarUint
	switch {
	case to.Width != 32 || to.IsFloat() != (m.kind == goreflect.Float32 || m.kind == goreflect.Float64):
		p.converted = append(p.converted, m)
	case !isCopy || limits.Ranged && !to.IsFloat():
		p.narrowed = append(p.narrowed, boundOf(m, to, limits))
	case limits.Ranged:
		p.copies = appendRun(p.copies, bytes)
		p.bounded = append(p.bounded, boundOf(m, to, limits))
	case to.IsFloat():
		p.copies = appendRun(p.copies, bytes)
		p.floats = appendRun(p.floats, run{bytes.from, bytes.from, bytes.size}) // wherever they go
	default:
		p.copies = appendRun(p.copies, bytes)
	}
}

func appendRun(runs []run, r run) []run {
	if n := len(runs) - 1; n >= 0 && runs[n].from+runs[n].size == r.from && runs[n].to+runs[n].size == r.to {
		runs[n].size += r.size
		return runs
	}
	return append(runs, r)
}

// boundOf returns the values that surely fit a 32-bit number under some limits.
func boundOf(m move, to spirv.ScalarType, limits *Slot) bound {
	b := bound{m, 0, math.MaxUint32}
	switch {
	case to.IsFloat():
		b.low, b.high = -math.MaxFloat32, math.MaxFloat32
	case to.Kind == spirv.ScalarInt:
		b.low, b.high = math.MinInt32, math.MaxInt32
	}
	if limits.Ranged {
		b.low, b.high = max(b.low, limits.Min), min(b.high, limits.Max)
	}
	return b
}

// rows is a list in Go's memory.
type rows struct {
	first       unsafe.Pointer
	count, size int
}

// batches yields the list in parts, each with the number of its first row.
func (r rows) batches(yield func(int, rows) bool) {
	each := max(batchBytes/r.size, 1)
	for i := 0; i < r.count; i += each {
		if !yield(i, rows{unsafe.Add(r.first, i*r.size), min(each, r.count-i), r.size}) {
			return
		}
	}
}

func (r rows) at(row, offset int) unsafe.Pointer { return unsafe.Add(r.first, row*r.size+offset) }

// fits reports whether every number can surely be written. It does not say what is wrong.
func (p *rowPlan) fits(list rows) bool {
	if len(p.floats) == 1 && p.floats[0].size == p.size {
		return !hasNaN(list.first, list.count*p.size)
	}
	for _, batch := range list.batches {
		if !p.floatsFit(batch) || !p.othersFit(batch) {
			return false
		}
	}
	return true
}

// nanBits takes two float32s, and has a sign bit set for each that is a NaN: only
// a magnitude above infinity's carries into it.
func nanBits(pair uint64) uint64 { return pair&^signBits + 0x007fffff_007fffff }

const signBits = 0x80000000_80000000

func hasNaN(floats unsafe.Pointer, size int) bool {
	var found uint64
	i := 0
	for ; i+32 <= size; i += 32 {
		pairs := (*[4]uint64)(unsafe.Add(floats, i))
		found |= nanBits(pairs[0]) | nanBits(pairs[1]) | nanBits(pairs[2]) | nanBits(pairs[3])
	}
	for ; i < size; i += 4 {
		found |= nanBits(uint64(*(*uint32)(unsafe.Add(floats, i))))
	}
	return found&signBits != 0
}

func (p *rowPlan) floatsFit(list rows) bool {
	var found uint64
	for _, r := range p.floats {
		at, end := r.from, r.from+r.size
		for ; at+16 <= end; at += 16 {
			for i := range list.count {
				pairs := (*[2]uint64)(list.at(i, at))
				found |= nanBits(pairs[0]) | nanBits(pairs[1])
			}
		}
		for ; at < end; at += 4 {
			for i := range list.count {
				found |= nanBits(uint64(*(*uint32)(list.at(i, at))))
			}
		}
	}
	for _, b := range p.bounded {
		low, high := float32(b.low), float32(b.high)
		for i := range list.count {
			if f := *(*float32)(list.at(i, int(b.from))); !(low <= f && f <= high) { // NaN fails too
				return false
			}
		}
	}
	return found&signBits == 0
}

func (p *rowPlan) othersFit(list rows) bool {
	for _, b := range p.narrowed {
		for i := range list.count {
			if f := load(list.at(i, int(b.from)), b.kind).f; !(b.low <= f && f <= b.high) {
				return false
			}
		}
	}
	for _, m := range p.converted {
		for i := range list.count {
			if _, err := m.slot.convert(load(list.at(i, int(m.from)), m.kind)); err != nil {
				return false
			}
		}
	}
	return true
}

// write stores rows that have been checked, stride bytes apart from the start of block.
func (p *rowPlan) write(block []byte, stride int, list rows) {
	block = block[:(list.count-1)*stride+p.end] // the one check of bounds
	if len(p.copies) == 1 && p.copies[0] == (run{size: p.size}) && stride == p.size {
		copy(block, unsafe.Slice((*byte)(list.first), len(block)))
		return
	}
	for first, batch := range list.batches {
		part := block[first*stride:]
		to := rows{unsafe.Pointer(unsafe.SliceData(part)), batch.count, stride}
		for _, r := range p.copies {
			r.copy(to, batch)
		}
		for _, b := range p.narrowed {
			b.narrow(to, batch)
		}
		for _, m := range p.converted {
			for i := range batch.count {
				v, _ := m.slot.convert(load(batch.at(i, int(m.from)), m.kind))
				put(part, i*stride+m.to, v)
			}
		}
	}
}

func (r run) copy(to, from rows) {
	done := 0
	for ; done+16 <= r.size; done += 16 {
		for i := range from.count {
			*(*[16]byte)(to.at(i, r.to+done)) = *(*[16]byte)(from.at(i, r.from+done))
		}
	}
	for ; done+8 <= r.size; done += 8 {
		for i := range from.count {
			*(*[8]byte)(to.at(i, r.to+done)) = *(*[8]byte)(from.at(i, r.from+done))
		}
	}
	for ; done < r.size; done += 4 {
		for i := range from.count {
			*(*uint32)(to.at(i, r.to+done)) = *(*uint32)(from.at(i, r.from+done))
		}
	}
}

func (b *bound) narrow(to, from rows) {
	for i := range from.count {
		n := load(from.at(i, int(b.from)), b.kind)
		bits := uint32(n.bits)
		if n.kind == spirv.ScalarFloat {
			bits = math.Float32bits(float32(n.f))
		}
		*(*uint32)(to.at(i, b.to)) = bits
	}
}

// writePlanned writes a part of a buffer by a plan, if it can. A value that may not
// fit is left to the walk, which decides and words the error.
func (w *writer) writePlanned(s Slot, v goreflect.Value) bool {
	kind := v.Kind()
	isList := s.Type.Kind == reflect.KindArray && (kind == goreflect.Slice || kind == goreflect.Array)
	row, t, count, stride := s, v.Type(), 1, 0
	switch {
	case isList && v.Len() > 0 && (s.isOpen() || v.Len() == s.parts()):
		row, t, count, stride = s.part(0), t.Elem(), v.Len(), int(s.Type.Stride)
	case isList, kind != goreflect.Array && kind != goreflect.Struct:
		return false
	}
	plan := row.planFor(t)
	if plan == nil {
		return false
	}
	list := rows{addressOf(v), count, plan.size}
	if w.block != nil {
		plan.write(w.block[s.Offset:], stride, list)
		return true
	}
	if !plan.fits(list) {
		return false
	}
	w.end = max(w.end, s.Offset+(count-1)*stride+plan.end)
	if plan.isComplete {
		w.filled += max(count*stride, plan.end)
	}
	return true
}

// addressOf returns where a slice's elements lie, or another value or a copy of it.
func addressOf(v goreflect.Value) unsafe.Pointer {
	switch {
	case v.Kind() == goreflect.Slice:
		return v.UnsafePointer()
	case v.CanAddr():
		return v.Addr().UnsafePointer()
	}
	copied := goreflect.New(v.Type())
	copied.Elem().Set(v)
	return copied.UnsafePointer()
}
