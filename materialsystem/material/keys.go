package material

import (
	"encoding/binary"

	"github.com/sinter/sinter/materialsystem/internal/source"
)

// hash identifies content.
type hash = source.Version

// appendNumbers and appendTexts build the bytes of a key.
func appendNumbers(key []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		key = binary.AppendUvarint(key, n)
	}
	return key
}

func appendTexts(key []byte, texts ...string) []byte {
	for _, text := range texts {
		key = append(appendNumbers(key, uint64(len(text))), text...)
	}
	return key
}
