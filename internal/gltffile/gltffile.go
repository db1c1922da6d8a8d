// Package gltffile reads a .gltf or .glb file: the document, and the bytes that it refers to.
//
// [Parse] checks the document's types and indices, and keeps none of the file's
// bytes. A [Reader] gets buffers, images and accessors when they are asked for,
// and checks each size against the bytes that are really there. No URI leads out
// of the file system or onto a network.
package gltffile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxFileBytes limits a model, and each file that it refers to.
	MaxFileBytes     = 256 << 20
	maxDocumentBytes = 128 << 20
)

// File is a parsed model. It never changes.
type File struct {
	Document
	// Name is its path in the file system.
	Name string
	// text is the JSON.
	text Span
	// chunk is a .glb's binary chunk, if it has one.
	chunk *Span
}

// Span is a range of a file's bytes.
type Span struct {
	File           string
	Offset, Length int
}

// Error is a fault in a model.
type Error struct {
	File string
	Path string // in the JSON, such as "materials[2].normalTexture"; it may be empty
	Err  error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.File + ": " + e.Err.Error()
	}
	return e.File + ": " + e.Path + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an [Error] at a path in the JSON.
func (f *File) Errorf(at, format string, args ...any) error {
	return &Error{File: f.Name, Path: at, Err: fmt.Errorf(format, args...)}
}

// At returns the path of an element of a list.
func At(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

// Parse reads a model in either form, whatever its name says.
func Parse(name string, data []byte) (*File, error) {
	f := &File{Name: name}
	text := bytes.TrimPrefix(data, byteOrderMark)
	offset := len(data) - len(text)
	if bytes.HasPrefix(data, []byte(glbMagic)) {
		chunk, err := f.findChunks(data)
		if err != nil {
			return nil, err
		}
		text = bytes.TrimPrefix(chunk, byteOrderMark)
		offset = glbHeaderBytes + chunkHeaderBytes + len(chunk) - len(text)
	}
	if bytes.HasPrefix(text, []byte("version https://git-lfs")) {
		return nil, f.Errorf("", "it is a Git LFS pointer, not the model; run git lfs pull")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, f.Errorf("", "it is not glTF: it has neither a .glb's header nor a JSON object in UTF-8")
	}
	f.text = Span{File: name, Offset: offset, Length: len(text)}
	err := f.decode(text, offset)
	// glTF 1 has another shape, so its version says more than its first fault.
	if version := f.Asset.Version; version != "" && version != "2" && !strings.HasPrefix(version, "2.") {
		return nil, f.Errorf("asset.version", "it is %.16q, and only glTF 2 is read", version)
	}
	if err != nil {
		return nil, err
	}
	if f.Asset.MinVersion != "" && f.Asset.MinVersion != "2.0" {
		return nil, f.Errorf("asset.minVersion", "it is %.16q, and only glTF 2.0 is read", f.Asset.MinVersion)
	}
	err = f.checkTrees()
	if err != nil {
		return nil, err
	}
	return f, nil
}

var byteOrderMark = []byte("\ufeff")

const (
	glbMagic         = "glTF"
	jsonChunk        = "JSON"
	binaryChunk      = "BIN\x00"
	glbHeaderBytes   = 12
	chunkHeaderBytes = 8
)

// findChunks returns a .glb's JSON, and notes where its binary chunk is.
func (f *File) findChunks(data []byte) ([]byte, error) {
	if len(data) < glbHeaderBytes+chunkHeaderBytes {
		return nil, f.Errorf("", "it is cut short, in its header")
	}
	version := binary.LittleEndian.Uint32(data[4:])
	if version != 2 {
		return nil, f.Errorf("", "it is version %d of .glb, and only 2 is read", version)
	}
	length := int64(binary.LittleEndian.Uint32(data[8:]))
	if length > int64(len(data)) {
		return nil, f.Errorf("", "it is cut short: its header says %d bytes, and it has %d", length, len(data))
	}
	kind, text, err := f.chunkAt(data, glbHeaderBytes)
	if err != nil {
		return nil, err
	}
	if kind != jsonChunk {
		return nil, f.Errorf("", "its first chunk is %q, not JSON", kind)
	}
	next := glbHeaderBytes + chunkHeaderBytes + len(text)
	if int64(next+chunkHeaderBytes) > length {
		return text, nil
	}
	kind, content, err := f.chunkAt(data, next)
	if kind == binaryChunk {
		f.chunk = &Span{File: f.Name, Offset: next + chunkHeaderBytes, Length: len(content)}
	}
	return text, err
}

func (f *File) chunkAt(data []byte, offset int) (kind string, content []byte, err error) {
	length := int64(binary.LittleEndian.Uint32(data[offset:]))
	rest := data[offset+chunkHeaderBytes:]
	if length > int64(len(rest)) {
		return "", nil, f.Errorf("", "the chunk at byte %d says that it has %d bytes, and only %d follow", offset, length, len(rest))
	}
	return string(data[offset+4 : offset+8]), rest[:length], nil
}

// checkTrees makes sure that a walk down from any node ends, and meets no node twice.
func (f *File) checkTrees() error {
	parents := slices.Repeat([]int{None}, len(f.Nodes))
	for i := range f.Nodes {
		for _, child := range f.Nodes[i].Children {
			if parents[child] != None {
				return f.Errorf(At("nodes", i)+".children", "nodes[%d] is already a child of nodes[%d]", child, parents[child])
			}
			parents[child] = i
		}
	}
	firstWalk := slices.Repeat([]int{None}, len(f.Nodes))
	for i := range f.Nodes {
		node := i
		for node != None && firstWalk[node] == None {
			firstWalk[node] = i
			node = parents[node]
		}
		if node != None && firstWalk[node] == i {
			return f.Errorf(At("nodes", node), "it is its own ancestor")
		}
	}
	return nil
}
