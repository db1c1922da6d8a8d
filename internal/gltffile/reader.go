package gltffile

import (
	"io/fs"

	"github.com/sinter/sinter/internal/confine"
)

// Reader gets the bytes that a model refers to. It reads each file when it is first
// needed, and keeps it. Callers must not modify what it returns, nor call it concurrently.
type Reader struct {
	*File
	read    func(name string) ([]byte, error)
	files   map[string][]byte
	decoded map[Span][]byte
}

// NewReader returns a reader that gets files, the model among them, by their paths from the root.
func NewReader(f *File, read func(name string) ([]byte, error)) *Reader {
	return &Reader{File: f, read: read, files: map[string][]byte{}, decoded: map[Span][]byte{}}
}

// Open reads and parses a model, and nothing else yet.
func Open(fsys fs.FS, name string) (*Reader, error) {
	read := func(name string) ([]byte, error) {
		data, _, err := confine.ReadFile(fsys, name, MaxFileBytes)
		return data, err
	}
	data, err := read(name)
	if err != nil {
		return nil, &Error{File: name, Err: err}
	}
	f, err := Parse(name, data)
	if err != nil {
		return nil, err
	}
	r := NewReader(f, read)
	r.files[name] = data
	return r, nil
}

func (r *Reader) file(name, at string) ([]byte, error) {
	data, isKnown := r.files[name]
	if isKnown {
		return data, nil
	}
	data, err := r.read(name)
	if err != nil {
		return nil, r.Errorf(at, "%w", err)
	}
	r.files[name] = data
	return data, nil
}

func (r *Reader) bytes(e Extent) ([]byte, error) {
	data, isKnown := r.decoded[e.Span]
	if !isKnown {
		file, err := r.file(e.File, e.At)
		if err != nil {
			return nil, err
		}
		data, err = r.decodeSpan(e, e.Cut(file))
		if err != nil {
			return nil, err
		}
		r.decoded[e.Span] = data
	}
	return r.pick(e, data)
}

// View returns the bytes of a buffer view.
func (r *Reader) View(index int) ([]byte, error) {
	e, err := r.viewExtent(index)
	if err != nil {
		return nil, err
	}
	if e.coding != bareBase64 {
		return r.bytes(e)
	}
	// Views may overlap, so the buffer is decoded once for them all.
	view := &r.BufferViews[index]
	whole, err := r.bufferExtent(view.Buffer)
	if err != nil {
		return nil, err
	}
	whole.skip = view.ByteOffset
	whole.length = view.ByteLength
	return r.bytes(whole)
}

// Image returns the file of an image, undecoded.
func (r *Reader) Image(index int) ([]byte, error) {
	e, err := r.ImageExtent(index)
	if err != nil {
		return nil, err
	}
	return r.bytes(e)
}
