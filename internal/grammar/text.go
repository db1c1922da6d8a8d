package grammar

import (
	"strings"
	"unsafe"
)

// Text returns the literal string at the start of words. It shares their memory.
func Text(words []uint32) string {
	all := unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
	text, _, _ := strings.Cut(all, "\x00")
	return text
}

// AppendText appends text to words as a literal string. A NUL would end the
// string early, so text is cut there.
func AppendText(words []uint32, text string) []uint32 {
	text, _, _ = strings.Cut(text, "\x00")
	start := len(words)
	words = append(words, make([]uint32, len(text)/4+1)...)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&words[start])), len(text)), text)
	return words
}
