package grammar

import (
	"slices"
	"strings"
	"unsafe"
)

// Text returns the literal string at the start of words. It shares their memory.
func Text(words []uint32) string {
	return CutText(unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words)))
}

// CutText returns text up to any NUL, which would end a literal string early.
func CutText(text string) string {
	if end := strings.IndexByte(text, 0); end >= 0 {
		return text[:end]
	}
	return text
}

// TextWords counts the words that a string takes as a literal.
func TextWords(text string) int { return len(text)/4 + 1 }

// PutText writes a string that has no NUL into exactly its [TextWords].
func PutText(words []uint32, text string) {
	words[len(words)-1] = 0
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words)), text)
}

// AppendText appends text to words as a literal string. A NUL would end the
// string early, so text is cut there.
func AppendText(words []uint32, text string) []uint32 {
	text = CutText(text)
	start := len(words)
	words = slices.Grow(words, TextWords(text))[:start+TextWords(text)]
	PutText(words[start:], text)
	return words
}
