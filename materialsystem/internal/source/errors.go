package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/shaders"
)

// ReadError is a failure to read a file. Whoever named the file adds the place.
type ReadError struct {
	Name string
	Err  error
	hint string
}

func (e *ReadError) Error() string {
	if errors.Is(e.Err, fs.ErrNotExist) {
		return fmt.Sprintf("there is no file %q%s", e.Name, e.hint)
	}
	return fmt.Sprintf("cannot read %q: %v%s", e.Name, e.cause(), e.hint)
}

func (e *ReadError) cause() error {
	if inner, ok := errors.AsType[*fs.PathError](e.Err); ok {
		return inner.Err
	}
	return e.Err
}

func (e *ReadError) Unwrap() error { return e.Err }

// Named gives a [ReadError] the file and the line that named its file, if any
// did, and a hint. Other errors have places of their own.
func (s *Snapshot) Named(file string, line int, err error) error {
	failed, ok := err.(*ReadError) //nolint:errorlint // a wrapped one is an include's, and has its place
	if !ok {
		return err
	}
	isMissing := errors.Is(err, fs.ErrNotExist)
	if isMissing {
		if near := s.nearest(failed.Name); near != "" {
			failed = &ReadError{failed.Name, failed.Err, fmt.Sprintf("; did you mean %q?", near)}
		}
	}
	if file == "" && !isMissing {
		return &fault.Error{File: failed.Name, Err: failed.cause()}
	}
	return &fault.Error{File: file, Line: line, Err: failed}
}

// nearest returns the file that a missing name may have been meant for, or "".
func (s *Snapshot) nearest(name string) string {
	if builtin := paths.Builtins + "/" + path.Base(name); !paths.IsBuiltin(name) && confine.IsFile(shaders.FS, builtin) {
		return builtin
	}
	dir, _, err := confine.Resolve(s.Home(name), path.Dir(name))
	if err != nil {
		return ""
	}
	entries, _ := fs.ReadDir(s.Home(name), dir)
	// Leave out the folder and the extension, which would make all names look alike.
	stemOf := func(base string) string { return strings.TrimSuffix(base, path.Ext(base)) }
	var bases, stems []string
	for _, e := range entries {
		base := e.Name()
		if source := strings.TrimSuffix(base, ".spv"); paths.IsSource(source) && !paths.HasExtension(name, ".spv") {
			base = source
		}
		if strings.EqualFold(path.Ext(base), path.Ext(name)) || paths.IsImage(base) && paths.IsImage(name) {
			bases = append(bases, base)
			stems = append(stems, stemOf(base))
		}
	}
	i := slices.Index(stems, stemOf(path.Base(name)))
	if i < 0 {
		i = slices.Index(stems, spell.Nearest(stemOf(path.Base(name)), stems))
	}
	if i < 0 || bases[i] == path.Base(name) {
		return ""
	}
	return path.Join(path.Dir(name), bases[i])
}
