package container

import (
	"crypto/md5"
	"encoding"
	"encoding/binary"
	"hash"
)

// Summer computes checksums. It keeps what MD5's interface would otherwise allocate for each.
type Summer struct {
	hash  hash.Hash
	tail  [2 * md5.BlockSize]byte
	state [2 * md5.BlockSize]byte
}

// Sum returns the checksum that a container's header should hold. It is MD5 of
// what follows that field, but with a padding of its own, and no final step.
func (s *Summer) Sum(data []byte) (sum [16]byte) {
	const start, block = 20, md5.BlockSize
	data = data[start:binary.LittleEndian.Uint32(data[24:])]
	bits := uint32(len(data)) * 8
	whole, rest := data[:len(data)&^(block-1)], data[len(data)&^(block-1):]

	clear(s.tail[:])
	tail := s.tail[:]
	last := tail[:block]
	if len(rest) >= block-8 {
		tail[copy(tail, rest)] = 0x80
		last = tail
	} else {
		tail[4+copy(tail[4:], rest)] = 0x80
	}
	binary.LittleEndian.PutUint32(last[len(last)-block:], bits)
	binary.LittleEndian.PutUint32(last[len(last)-4:], bits>>2|1)

	if s.hash == nil {
		s.hash = md5.New()
	}
	s.hash.Reset()
	s.hash.Write(whole)
	s.hash.Write(last)
	// The saved state is a tag of four bytes, and then the four words, big-endian.
	state, _ := s.hash.(encoding.BinaryAppender).AppendBinary(s.state[:0])
	for i := range 4 {
		binary.LittleEndian.PutUint32(sum[4*i:], binary.BigEndian.Uint32(state[4+4*i:]))
	}
	return sum
}

// Verify checks the checksum of a container that [Container.Read] has accepted. One of all
// zeros, which tools write for a file that is not signed, passes.
func (s *Summer) Verify(data []byte) error {
	stored := [16]byte(data[4:])
	if stored != [16]byte{} && stored != s.Sum(data) {
		return errorAt(4, "the checksum is wrong, so the file was damaged or edited")
	}
	return nil
}
