package shared

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Digest identifies content.
type Digest = [16]byte

// AppendWords adds numbers to the bytes that a digest will be taken of.
func AppendWords(content []byte, words ...uint64) []byte {
	for _, word := range words {
		content = binary.LittleEndian.AppendUint64(content, word)
	}
	return content
}

// DigestOf returns the digest of some bytes.
func DigestOf(content []byte) Digest { return xxh3.Hash128(content).Bytes() }
