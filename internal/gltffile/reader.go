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
	decoded map[URI][]byte
}

// NewReader returns a reader that gets files, the model among them, by their paths from the root.
func NewReader(f *File, read func(name string) ([]byte, error)) *Reader {
	return &Reader{File: f, read: read, files: map[string][]byte{}, decoded: map[URI][]byte{}}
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

func (r *Reader) follow(u URI, at string) ([]byte, error) {
	if u.IsFile() {
		name, err := r.Path(u, at)
		if err != nil {
			return nil, err
		}
		return r.file(name, at)
	}
	data, isKnown := r.decoded[u]
	if isKnown {
		return data, nil
	}
	model, err := r.file(r.Name, at)
	if err != nil {
		return nil, err
	}
	data, err = u.data(model)
	if err != nil {
		return nil, r.Errorf(at, "%w", err)
	}
	r.decoded[u] = data
	return data, nil
}

func (r *Reader) buffer(index int) ([]byte, error) {
	at := At("buffers", index)
	u := r.Buffers[index].URI
	if u.IsFile() || u.IsData() {
		return r.follow(u, at+".uri")
	}
	if index != 0 || r.chunk == nil {
		return nil, r.Errorf(at, "it has no uri, and is not a .glb's binary chunk")
	}
	model, err := r.file(r.Name, at)
	if err != nil {
		return nil, err
	}
	return r.cut(model, r.chunk.Offset, r.chunk.Length, at)
}

func (f *File) cut(data []byte, offset, length int, at string) ([]byte, error) {
	if offset > len(data) || length > len(data)-offset {
		return nil, f.Errorf(at, "it takes %d bytes from byte %d, and there are only %d", length, offset, len(data))
	}
	return data[offset : offset+length : offset+length], nil
}

// View returns the bytes of a buffer view.
func (r *Reader) View(index int) ([]byte, error) {
	view := &r.BufferViews[index]
	at := At("bufferViews", index)
	isCompressed := view.Extensions.Meshopt != nil || view.Extensions.KHRMeshopt != nil
	if isCompressed && r.Buffers[view.Buffer].URI == (URI{}) && view.Buffer != 0 {
		return nil, r.Errorf(at, "it is compressed with meshopt (EXT_meshopt_compression), which is not decoded")
	}
	data, err := r.buffer(view.Buffer)
	if err != nil {
		return nil, err
	}
	return r.cut(data, view.ByteOffset, view.ByteLength, at)
}

// Image returns the file of an image, undecoded.
func (r *Reader) Image(index int) ([]byte, error) {
	image := &r.Images[index]
	switch {
	case image.URI.IsFile() || image.URI.IsData():
		return r.follow(image.URI, At("images", index)+".uri")
	case image.BufferView != None:
		return r.View(image.BufferView)
	}
	return nil, r.Errorf(At("images", index), "it has neither a uri nor a bufferView")
}
