// Package output holds the rule for all that Sinter writes at a path of the
// user's choosing: it never replaces an input, nor a file of another kind than
// it writes. Inputs are told by identity and kinds by content, never by name.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/spirv"
)

// ErrRefused is wrapped by the error for a path that the rule protects.
var ErrRefused = errors.New("it will not be replaced; name another output")

// Kind says why the folder or the file at a path is not an earlier output, or
// returns nil if it is one. It is not asked about empty files or streams.
type Kind func(path string) error

// The kinds that several commands write.
var (
	Module = FileKind("a SPIR-V module", spirv.HasMagic)
	PNG    = FileKind("a PNG picture", func(head []byte) bool { return bytes.HasPrefix(head, []byte("\x89PNG\r\n\x1a\n")) })
)

// FileKind returns the kind of the files whose first 64 KiB match.
func FileKind(name string, matches func(head []byte) bool) Kind {
	return func(path string) error {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		head, err := io.ReadAll(io.LimitReader(f, 64<<10))
		if err != nil {
			return err
		}
		if !matches(head) {
			return fmt.Errorf("it is not %s", name)
		}
		return nil
	}
}

// Inputs gathers the files and folders that a job has read. The zero value is
// empty, and its methods may be called concurrently.
type Inputs struct {
	mu sync.Mutex
	// byTime spares comparing every input with every file of a folder.
	byTime map[int64][]fs.FileInfo
}

// Add notes an input. One that is not of the operating system matches nothing.
func (in *Inputs) Add(info fs.FileInfo) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.byTime == nil {
		in.byTime = map[int64][]fs.FileInfo{}
	}
	key := timeKey(info)
	in.byTime[key] = append(in.byTime[key], info)
}

func timeKey(info fs.FileInfo) int64 {
	if info.IsDir() {
		return 0 // a temporary in it changes its time
	}
	return info.ModTime().UnixNano()
}

// AddPath notes the input at a path, if there is one.
func (in *Inputs) AddPath(path string) {
	if info, err := os.Stat(path); err == nil {
		in.Add(info)
	}
}

// AddFiles notes those of some names that fsys has.
func (in *Inputs) AddFiles(fsys fs.FS, names []string) {
	for _, name := range names {
		if info, err := fs.Stat(fsys, name); err == nil {
			in.Add(info)
		}
	}
}

func (in *Inputs) has(info fs.FileInfo) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, input := range in.byTime[timeKey(info)] {
		if os.SameFile(input, info) {
			return true
		}
	}
	return false
}

// Check returns an error unless the rule lets an output of a kind be written at path.
func (in *Inputs) Check(path string, kind Kind) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := in.objection(path, info, kind); err != nil {
		return fmt.Errorf("%s: %w, so %w", path, err, ErrRefused)
	}
	return nil
}

func (in *Inputs) objection(path string, info fs.FileInfo, kind Kind) error {
	switch mode := info.Mode(); {
	case mode&(fs.ModeCharDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0:
		return nil // a stream holds nothing to lose
	case mode&fs.ModeDevice != 0:
		return errors.New("it is a disk")
	case !mode.IsDir() && in.has(info):
		return errors.New("it is also an input")
	case !mode.IsDir() && info.Size() == 0:
		return nil
	}
	if err := kind(path); err != nil || !info.IsDir() {
		return err
	}
	return fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// On Windows a folder's listing may give another time or identity than the file does.
		info, err := os.Lstat(filepath.Join(path, name))
		if err == nil && in.has(info) {
			return fmt.Errorf("%s is also an input", filepath.Join(path, name))
		}
		return err
	})
}

// Write makes data the content of path in one step, if the rule allows it.
func (in *Inputs) Write(path string, kind Kind, data []byte) error {
	if err := in.Check(path, kind); err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}
