package shaderlink

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/spirv"
)

// Fingerprint returns a key for what a linked module does. Names, source text
// and debug information do not affect it, and a link's output does not depend
// on dead code, so an edit to a comment or to an unused function keeps the key.
func Fingerprint(m *spirv.Module) [16]byte {
	debug := spirv.Span{Start: m.Section(sources).Start, End: m.Section(annotations).Start}
	for _, in := range m.Insts(m.Section(sources)) {
		if in.Op() == spirv.OpString {
			// Debug instructions may be among the code, and they take up ids.
			m, debug = stripped(m), spirv.Span{Start: spirv.HeaderWords, End: spirv.HeaderWords}
			break
		}
	}
	words := m.Words()
	hash := func(words []uint32, seed uint64) xxh3.Uint128 {
		return xxh3.Hash128Seed(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words)), seed)
	}
	head := hash(words[spirv.HeaderWords:debug.Start], uint64(m.Version()))
	return hash(words[debug.End:], head.Lo^head.Hi).Bytes()
}

// stripped returns m without debug information, or m itself if it cannot be linked.
func stripped(m *spirv.Module) *spirv.Module {
	u, err := Prepare(m)
	if err != nil {
		return m
	}
	result, err := link(&Options{StripDebug: true}, false, u, nil)
	if err != nil {
		return m
	}
	return result.Module
}
