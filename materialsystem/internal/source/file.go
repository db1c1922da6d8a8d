package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"
	"time"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Version identifies content.
type Version = [16]byte

const (
	maxTOMLBytes = 1 << 20
	// A file over bulkyBytes is treated as images are: its bytes need not be kept.
	bulkyBytes = 1 << 20
)

// File is one version of what is at a path, or the failure to read it. Its methods
// may be called concurrently.
type File struct {
	Name    string
	Version Version
	Err     error // a *ReadError

	via []string // the symbolic links on the way, and their target
	// A File either keeps its data, or has a reader or an extract from which to get it again.
	data    []byte
	reader  *pack.Verifier
	extract func() ([]byte, error)
	// size and blocks, the hashes of its pieces, let [File.Range] check what it reads.
	size   int
	blocks []uint64
	// record is what a [Live] knows of the path, which it keeps for as long as any File does.
	record *record
	// compiled is the last compile of the file that succeeded. compiles.mu guards it.
	compiled *compile

	mu sync.Mutex
	// recent finds the data that is not kept, until it is collected.
	recent weak.Pointer[[]byte]
}

// ErrChanged is the cause when a file's bytes were not kept, and it holds others now.
var ErrChanged = errors.New("it has changed since it was loaded; load it again, or report the change")

// Bytes returns the content, which the caller must not modify. If that was not
// kept, it is read again, and must be the same.
func (f *File) Bytes() ([]byte, error) {
	if f.reader == nil && f.extract == nil {
		return f.data, f.Err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if data := f.recent.Value(); data != nil {
		return *data, nil
	}
	data, err := f.readAgain()
	if err == nil && versionOf(data) != f.Version {
		err = ErrChanged
	}
	if err != nil {
		return nil, &ReadError{Name: f.Name, Err: err}
	}
	f.recent = weak.Make(&data)
	return data, nil
}

func (f *File) readAgain() ([]byte, error) {
	if f.extract != nil {
		return f.extract()
	}
	data, _, err := f.reader.ReadFile(f.Name, limitOf(f.Name))
	return data, err
}

// offer lets Bytes use data for as long as the result is reachable.
func (f *File) offer(data []byte) *[]byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recent = weak.Make(&data)
	return &data
}

func versionOf(data []byte) Version { return xxh3.Hash128(data).Bytes() }

func limitOf(name string) int64 {
	if paths.HasExtension(name, ".toml") {
		return maxTOMLBytes
	}
	return pack.MaxFileBytes
}

func failedFile(name string, err error) *File {
	failure := &ReadError{Name: name, Err: err}
	return &File{Name: name, Err: failure, Version: xxh3.HashString128Seed(failure.Error(), 1).Bytes()}
}

// handedFile makes a File of bytes that stand in place of the file system's.
func handedFile(name string, data []byte) *File {
	if limit := limitOf(name); int64(len(data)) > limit {
		return failedFile(name, fmt.Errorf("it is over the limit of %d MiB", limit>>20))
	}
	return &File{Name: name, Version: versionOf(data), data: data}
}

// readFile reads a file now. If lean is set and the file is bulky, or if it is a
// bulky model, the File does not keep its bytes, and they are returned for the
// caller to offer to it.
func readFile(reader *pack.Verifier, name string, lean bool) (f *File, unkept []byte) {
	if paths.IsAbsolute(name) {
		return failedFile(name, errors.New("it is an absolute path; write it relative to the file that names it")), nil
	}
	data, via, err := reader.ReadFile(name, limitOf(name))
	switch {
	case err != nil:
		f = failedFile(name, err)
	case len(data) > bulkyBytes && !paths.IsImage(name) && (lean || gltffile.IsModel(name)):
		f = &File{Name: name, Version: versionOf(data), reader: reader, size: len(data), blocks: hashBlocks(data)}
		unkept = data
	case lean && paths.IsImage(name):
		f = &File{Name: name, Version: versionOf(data), reader: reader}
		unkept = data
	default:
		f = &File{Name: name, Version: versionOf(data), data: data}
	}
	f.via = via
	return f, unkept
}

func (f *File) open() (fs.File, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: f.Name, Err: errors.Unwrap(err)}
	}
	return openFile{bytes.NewReader(data), path.Base(f.Name)}, nil
}

// openFile is a file in memory, and its own fs.FileInfo.
type openFile struct {
	*bytes.Reader
	name string
}

func (f openFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f openFile) Name() string               { return f.name }
func (openFile) Close() error                 { return nil }
func (openFile) Mode() fs.FileMode            { return 0o444 }
func (openFile) ModTime() time.Time           { return time.Time{} }
func (openFile) IsDir() bool                  { return false }
func (openFile) Sys() any                     { return nil }
