package source

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/confine"
)

// blockBytes is the unit in which a part of a file is read again and checked.
const blockBytes = 256 << 10

func hashBlocks(data []byte) []uint64 {
	hashes := make([]uint64, 0, len(data)/blockBytes+1)
	for block := range slices.Chunk(data, blockBytes) {
		hashes = append(hashes, xxh3.Hash(block))
	}
	return hashes
}

// Range is [File.Bytes] for as much of a range as the file has. Where the file
// system allows, it reads no more than the blocks that hold it.
func (f *File) Range(offset, length int) ([]byte, error) {
	if f.blocks != nil && !f.isInMemory() {
		data, err := f.readBlocks(offset, length)
		if err == nil {
			return data, nil
		}
		// Reading the whole file either works, or says best why not.
	}
	data, err := f.Bytes()
	return cut(data, offset, length), err
}

func cut(data []byte, offset, length int) []byte {
	data = data[min(offset, len(data)):]
	return data[:min(length, len(data))]
}

func (f *File) isInMemory() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.recent.Value() != nil
}

func (f *File) readBlocks(offset, length int) ([]byte, error) {
	offset = min(offset, f.size)
	length = min(length, f.size-offset)
	first := offset / blockBytes
	end := (offset + length + blockBytes - 1) / blockBytes

	file, err := confine.Open(f.reader.FS(), f.Name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	seeker, canSeek := file.(io.ReadSeeker)
	if !canSeek {
		return nil, errors.ErrUnsupported
	}
	start := first * blockBytes
	_, err = seeker.Seek(int64(start), io.SeekStart)
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(end*blockBytes, f.size)-start)
	_, err = io.ReadFull(seeker, data)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(hashBlocks(data), f.blocks[first:end]) {
		return nil, ErrChanged
	}
	return cut(data, offset-start, length), nil
}

// Part returns a File of some bytes that extract gets out of another, such as an
// image in a model. It keeps them, or asks again, as the snapshot would an image's.
func (s *Snapshot) Part(name string, extract func() ([]byte, error)) (*File, error) {
	data, err := extract()
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, Version: versionOf(data)}
	if s.lean {
		f.extract = extract
		f.offer(data)
	} else {
		f.data = bytes.Clone(data) // or it would keep the whole file alive
	}
	return f, nil
}
