package gltffile

import (
	"encoding/base64"
	"math"
)

// toEnd as the Length of a [Span] reaches the end of the file.
const toEnd = math.MaxInt32

// Extent says where the bytes of a buffer view or an image are stored, and how,
// so that they can be had without reading the rest of a large file.
type Extent struct {
	Span
	// At is the place in the JSON to blame if the file does not hold the span.
	At string

	coding coding
	// skip and length pick the bytes from those that the span decodes to.
	skip, length int
}

type coding uint8

const (
	plain      coding = iota
	bareBase64        // with no padding
	quotedURI         // a whole data URI, as a JSON string
)

// ImageExtent returns where an image's file is.
func (f *File) ImageExtent(index int) (Extent, error) {
	image := &f.Images[index]
	switch {
	case image.URI.isGiven():
		return f.uriExtent(image.URI, At("images", index)+".uri")
	case image.BufferView != None:
		return f.viewExtent(image.BufferView)
	}
	return Extent{}, f.Errorf(At("images", index), "it has neither a uri nor a bufferView")
}

func (f *File) uriExtent(u URI, at string) (Extent, error) {
	if u.IsFile() {
		name, err := f.Path(u, at)
		return Extent{Span: Span{File: name, Length: toEnd}, At: at, length: toEnd}, err
	}
	return Extent{Span: Span{File: f.Name, Offset: u.start, Length: u.end - u.start}, At: at, coding: u.coding, length: toEnd}, nil
}

func (f *File) bufferExtent(index int) (Extent, error) {
	at := At("buffers", index)
	u := f.Buffers[index].URI
	if u.isGiven() {
		return f.uriExtent(u, at+".uri")
	}
	if index != 0 || f.chunk == nil {
		return Extent{}, f.Errorf(at, "it has no uri, and is not a .glb's binary chunk")
	}
	return Extent{Span: *f.chunk, At: at, length: toEnd}, nil
}

func (f *File) viewExtent(index int) (Extent, error) {
	view := &f.BufferViews[index]
	at := At("bufferViews", index)
	isCompressed := view.Extensions.Meshopt != nil || view.Extensions.KHRMeshopt != nil
	if isCompressed && !f.Buffers[view.Buffer].URI.isGiven() && view.Buffer != 0 {
		return Extent{}, f.Errorf(at, "it is compressed with meshopt (EXT_meshopt_compression), which is not decoded")
	}
	e, err := f.bufferExtent(view.Buffer)
	if err != nil {
		return Extent{}, err
	}
	room := e.Length
	if e.coding == bareBase64 {
		room = base64.RawStdEncoding.DecodedLen(e.Length)
	}
	if view.ByteOffset > room || view.ByteLength > room-view.ByteOffset {
		return Extent{}, f.Errorf(at, "it takes %d bytes from byte %d, and its buffer has only %d", view.ByteLength, view.ByteOffset, room)
	}
	e.At = at
	e.length = view.ByteLength
	switch e.coding {
	case plain:
		e.Offset += view.ByteOffset
		e.Length = view.ByteLength
	case bareBase64: // four letters hold three bytes
		first := view.ByteOffset / 3 * 4
		e.skip = view.ByteOffset % 3
		e.Offset += first
		e.Length = min((e.skip+view.ByteLength+2)/3*4, e.Length-first)
	case quotedURI:
		e.skip = view.ByteOffset
	}
	return e, nil
}

// Cut returns as much of a span as a file's bytes hold.
func (s Span) Cut(file []byte) []byte {
	file = file[min(s.Offset, len(file)):]
	length := min(s.Length, len(file))
	return file[:length:length]
}

// Decode returns an extent's bytes, given as much of its span as its file holds.
func (f *File) Decode(e Extent, stored []byte) ([]byte, error) {
	data, err := f.decodeSpan(e, stored)
	if err != nil {
		return nil, err
	}
	return f.pick(e, data)
}

func (f *File) decodeSpan(e Extent, stored []byte) (data []byte, err error) {
	switch e.coding {
	case plain:
		return stored, nil
	case bareBase64:
		data, err = base64.RawStdEncoding.AppendDecode(nil, stored)
	case quotedURI:
		data, err = decodeURI(stored)
	}
	if err != nil {
		return nil, f.Errorf(e.At, "the data URI is damaged: %w", err)
	}
	return data, nil
}

func (f *File) pick(e Extent, decoded []byte) ([]byte, error) {
	data := Span{Offset: e.skip, Length: e.length}.Cut(decoded)
	if e.length != toEnd && len(data) < e.length {
		return nil, f.Errorf(e.At, "it takes %d bytes, and its buffer in %s ends after %d of them", e.length, e.File, len(data))
	}
	return data, nil
}
