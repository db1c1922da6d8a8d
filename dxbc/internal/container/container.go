// Package container reads the chunks of a DXBC file that describe a program: its
// signatures, its resources and, in a library, its functions.
//
// No offset or count in a file is trusted. Strings that it returns are views of the file.
package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Magic starts every container.
const Magic = "DXBC"

const (
	headerBytes = 32
	maxChunks   = 1 << 16
	maxName     = 1024
)

// Container holds views of a file's chunks. Those that it lacks are empty.
type Container struct {
	// Code is the program's tokens.
	Code Chunk
	// Inputs, Outputs and Patch are signatures.
	Inputs, Outputs, Patch Chunk
	Definitions            Chunk
	// Parameters is in the container of a library's function, and Functions holds those containers.
	Parameters Chunk
	Functions  []Chunk
	Features   uint32
}

// FeatureTypedLoads says that a program reads typed views of other formats than the 32-bit scalars.
const FeatureTypedLoads = 0x800

// Chunk is a tagged run of bytes.
type Chunk struct {
	Tag  [4]byte
	Data []byte
	// Offset is where Data starts in the file.
	Offset int
}

// Error is a fault at a place in the file.
type Error struct {
	Offset int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("at byte %d: %s", e.Offset, e.Reason) }

func errorAt(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Reason: fmt.Sprintf(format, args...)}
}

// Read fills an empty container from one that starts at an offset of its file.
// Bytes after its stated size are ignored.
func (c *Container) Read(data []byte, offset int) error {
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return errors.New("not a DXBC container")
	}
	if len(data) < headerBytes {
		return errorAt(offset+len(data), "the file is cut off inside its header")
	}
	size := uint64(binary.LittleEndian.Uint32(data[24:]))
	count := uint64(binary.LittleEndian.Uint32(data[28:]))
	if size > uint64(len(data)) {
		return errorAt(offset+len(data), "the file is cut off: its header says %d bytes", size)
	}
	if count > maxChunks || headerBytes+4*count > size {
		return errorAt(offset+28, "%d chunks do not fit in %d bytes", count, size)
	}
	data = data[:size]
	isDXIL := false
	var covered uint64
	for i := range int(count) {
		start := uint64(binary.LittleEndian.Uint32(data[headerBytes+4*i:]))
		if start+8 > size {
			return errorAt(offset+headerBytes+4*i, "chunk %d starts outside the file", i)
		}
		length := uint64(binary.LittleEndian.Uint32(data[start+4:]))
		covered += length
		if start+8+length > size || covered > size {
			return errorAt(offset+int(start), "chunk %q runs past the end of the file, or over another", data[start:start+4])
		}
		tag := [4]byte(data[start:])
		isDXIL = isDXIL || string(tag[:]) == "DXIL"
		c.add(tag, data[start+8:start+8+length], offset+int(start)+8)
	}
	switch {
	case c.Code.Data != nil || c.Functions != nil:
		return nil
	case isDXIL:
		return errors.New("it holds DXIL (Shader Model 6), not Shader Model 4 or 5; compile its HLSL with `dxc -spirv`")
	}
	return errors.New("it holds no Shader Model 4 or 5 program")
}

func (c *Container) add(tag [4]byte, data []byte, offset int) {
	var chunk *Chunk
	switch string(tag[:]) {
	case "SHDR", "SHEX":
		chunk = &c.Code
	case "ISGN", "ISG1":
		chunk = &c.Inputs
	case "OSGN", "OSG1", "OSG5":
		chunk = &c.Outputs
	case "PCSG", "PSG1":
		chunk = &c.Patch
	case "RDEF":
		chunk = &c.Definitions
	case "LFS0":
		chunk = &c.Parameters
	case "LIBF":
		c.Functions = append(c.Functions, Chunk{Tag: tag, Data: data, Offset: offset})
	case "SFI0":
		if len(data) >= 4 {
			c.Features = binary.LittleEndian.Uint32(data)
		}
	}
	if chunk != nil {
		chunk.Tag, chunk.Data, chunk.Offset = tag, data, offset
	}
}

// reader reads a chunk at any offset. After a fault it returns zeros.
type reader struct {
	*Chunk
	err error
}

func (r *reader) fail(at uint64, format string, args ...any) {
	if r.err == nil {
		r.err = errorAt(r.Offset+int(min(at, uint64(len(r.Data)))), "in chunk %s, %s", string(r.Tag[:]), fmt.Sprintf(format, args...))
	}
}

func (r *reader) word(at uint64) uint32 {
	if at+4 > uint64(len(r.Data)) {
		r.fail(at, "an offset leads outside it")
		return 0
	}
	return binary.LittleEndian.Uint32(r.Data[at:])
}

// table returns the count and the offset that two words give, if that many entries fit.
func (r *reader) table(countAt, offsetAt, entryBytes uint64) (count, start uint64) {
	count, start = uint64(r.word(countAt)), uint64(r.word(offsetAt))
	if count > 0 && (count > uint64(len(r.Data))/entryBytes || start+count*entryBytes > uint64(len(r.Data))) {
		r.fail(countAt, "%d entries do not fit", count)
		return 0, 0
	}
	return count, start
}

// text returns the string whose offset is at a place.
func (r *reader) text(at uint64) string {
	start := uint64(r.word(at))
	rest := r.Data[min(start, uint64(len(r.Data))):]
	end := bytes.IndexByte(rest[:min(len(rest), maxName+1)], 0)
	if end < 0 {
		r.fail(at, "a name has no end within %d bytes", maxName)
		return ""
	}
	name := unsafe.String(unsafe.SliceData(rest), end)
	if utf8.ValidString(name) {
		return name
	}
	return strings.ToValidUTF8(name, "?")
}
