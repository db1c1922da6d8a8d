package cpu

import (
	"sync/atomic"
	"unsafe"
)

// Word is a type that shaders update atomically. Each atomic function returns
// the value that p held before.
type Word interface {
	int32 | uint32 | int64 | uint64 | Float
}

// AtomicLoad reads p.
func AtomicLoad[T Word](p *T) T {
	if unsafe.Sizeof(*p) == 4 {
		return Bitcast[T](atomic.LoadUint32((*uint32)(unsafe.Pointer(p))))
	}
	return Bitcast[T](atomic.LoadUint64((*uint64)(unsafe.Pointer(p))))
}

func compareAndSwap[T Word](p *T, old, next T) bool {
	if unsafe.Sizeof(*p) == 4 {
		return atomic.CompareAndSwapUint32((*uint32)(unsafe.Pointer(p)), Bitcast[uint32](old), Bitcast[uint32](next))
	}
	return atomic.CompareAndSwapUint64((*uint64)(unsafe.Pointer(p)), Bitcast[uint64](old), Bitcast[uint64](next))
}

func update[T Word](p *T, next func(old T) T) T {
	for {
		if old := AtomicLoad(p); compareAndSwap(p, old, next(old)) {
			return old
		}
	}
}

// AtomicExchange stores x.
func AtomicExchange[T Word](p *T, x T) T { return update(p, func(T) T { return x }) }

// AtomicCompareExchange stores x if p holds expected.
func AtomicCompareExchange[T Word](p *T, x, expected T) T {
	return update(p, func(old T) T { return Select(old == expected, x, old) })
}

// AtomicAdd adds x.
func AtomicAdd[T Word](p *T, x T) T { return update(p, func(old T) T { return old + x }) }

// AtomicSub subtracts x.
func AtomicSub[T Word](p *T, x T) T { return AtomicAdd(p, -x) }

// AtomicMin stores x if it is less, when both are compared as As.
func AtomicMin[As, T Word](p *T, x T) T {
	return update(p, func(old T) T { return Select(As(x) < As(old), x, old) })
}

// AtomicMax stores x if it is greater, when both are compared as As.
func AtomicMax[As, T Word](p *T, x T) T {
	return update(p, func(old T) T { return Select(As(x) > As(old), x, old) })
}

type integerWord interface {
	Word
	Integer
}

// AtomicAnd clears the bits that are clear in x.
func AtomicAnd[T integerWord](p *T, x T) T { return update(p, func(old T) T { return old & x }) }

// AtomicOr sets the bits that are set in x.
func AtomicOr[T integerWord](p *T, x T) T { return update(p, func(old T) T { return old | x }) }

// AtomicXor flips the bits that are set in x.
func AtomicXor[T integerWord](p *T, x T) T { return update(p, func(old T) T { return old ^ x }) }
