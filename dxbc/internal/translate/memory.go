package translate

import "slices"

// slab hands out zeroed values, and takes them all back at once.
type slab[T any] struct{ values []T }

func (s *slab[T]) new() *T {
	if len(s.values) == cap(s.values) {
		s.values = make([]T, 0, max(2*cap(s.values), 16)) // earlier values keep the old array
	}
	s.values = s.values[:len(s.values)+1]
	return &s.values[len(s.values)-1]
}

func (s *slab[T]) reset() {
	clear(s.values)
	s.values = s.values[:0]
}

// byKey is a map for the handful of resources that most programs have. It is
// quicker to search, and to empty, than Go's.
type byKey[V any] struct {
	keys   []resourceKey // sorted
	values []V
}

func (m *byKey[V]) len() int { return len(m.keys) }

func (m *byKey[V]) get(key resourceKey) (v V) {
	if i, isThere := slices.BinarySearch(m.keys, key); isThere {
		return m.values[i]
	}
	return v
}

func (m *byKey[V]) set(key resourceKey, v V) {
	i, isThere := slices.BinarySearch(m.keys, key)
	switch {
	case isThere:
		m.values[i] = v
	case i == len(m.keys):
		m.keys = append(m.keys, key)
		m.values = append(m.values, v)
	default:
		m.keys = slices.Insert(m.keys, i, key)
		m.values = slices.Insert(m.values, i, v)
	}
}

func (m *byKey[V]) reset() {
	clear(m.values)
	m.keys = m.keys[:0]
	m.values = m.values[:0]
}
