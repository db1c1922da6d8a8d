package material

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/confine"
	"github.com/sinter/sinter/shaders"
)

// builtins is the folder of the built-in files. A loader keeps it as a file of
// its own, whose version is an ownership.
const builtins = "sinter"

// ownership says what the user's file system has in the built-in folder.
type ownership = byte

const (
	noFolder  ownership = iota
	adding              // other files only, as in a checkout of Sinter itself
	replacing           // so built-in sources must be compiled anew
)

func isBuiltin(name string) bool { return strings.HasPrefix(name, builtins+"/") }

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func cleanPath(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func isAbsolute(name string) bool {
	return path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/"
}

// relativeTo returns the path from the root of a path that a file wrote.
func relativeTo(file, written string) string {
	name := cleanPath(written)
	if name == "" || isAbsolute(name) || isBuiltin(strings.ReplaceAll(written, `\`, "/")) {
		return name
	}
	return path.Join(path.Dir(file), name)
}

func tomlPath(name string) string {
	if name = cleanPath(name); !hasExtension(name, ".toml") {
		name += ".toml"
	}
	return name
}

func shaderPath(name string) string {
	if name = cleanPath(name); path.Ext(name) == "" {
		name += ".glsl"
	}
	return name
}

// file is what a snapshot found at a path.
type file struct {
	dep
	data []byte
	err  error // a *readError
}

// readError is a failure to read a file. Whoever named the file adds the place.
type readError struct {
	name string
	err  error
	hint string
}

func (e *readError) Error() string {
	if errors.Is(e.err, fs.ErrNotExist) {
		return fmt.Sprintf("there is no file %q%s", e.name, e.hint)
	}
	return fmt.Sprintf("cannot read %q: %v%s", e.name, e.cause(), e.hint)
}

func (e *readError) cause() error {
	if inner, ok := errors.AsType[*fs.PathError](e.err); ok {
		return inner.Err
	}
	return e.err
}

func (e *readError) Unwrap() error { return e.err }

// read returns a file as this snapshot first saw it, and adds it to d.
func (l *Loader) read(name string, d *deps) *file {
	if isBuiltin(name) && l.ownBuiltins(d) == noFolder {
		d = nil // embedded files never change
	}
	f, _ := l.files.get(name, nil, func(*deps) (*file, error) { return l.readNow(name), nil })
	if d != nil {
		*d = append(*d, f.dep)
	}
	return f
}

func (l *Loader) ownBuiltins(d *deps) ownership { return l.read(builtins, d).version[0] }

func (l *Loader) readNow(name string) *file {
	f := &file{dep: dep{name: name}}
	var err error
	limit := int64(maxFileBytes)
	if hasExtension(name, ".toml") {
		limit = maxTOMLBytes
	}
	switch data, handed := l.handed[name]; {
	case name == builtins:
		f.version, f.err = hash{l.findOwnBuiltins()}, &readError{name: name, err: confine.ErrFolder}
		return f
	case handed && int64(len(data)) > limit:
		err = fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	case handed:
		f.data = data
	case isAbsolute(name):
		err = errors.New("it is an absolute path; write it relative to the file that names it")
	default:
		f.data, f.via, err = l.reader(name).readFile(name, limit)
	}
	if f.version = xxh3.Hash128(f.data).Bytes(); err != nil {
		f.data, f.err = nil, &readError{name: name, err: err}
		f.version = xxh3.HashString128Seed(f.err.Error(), 1).Bytes()
	}
	return f
}

func (l *Loader) findOwnBuiltins() ownership {
	own := noFolder
	if info, err := fs.Stat(l.fsys, builtins); err == nil && info.IsDir() {
		own = adding
	}
	for name := range l.handed {
		if isBuiltin(name) {
			return replacing
		}
	}
	if own == adding {
		names, _ := fs.Glob(shaders.FS, builtins+"/*") // the pattern is valid
		if slices.ContainsFunc(names, func(name string) bool { return isFile(l.fsys, name) }) {
			return replacing
		}
	}
	return own
}

// home returns the file system that holds a name.
func (l *Loader) home(name string) fs.FS { return l.reader(name).fsys }

var builtinReader = &verifier{fsys: shaders.FS}

func (l *Loader) reader(name string) *verifier {
	switch {
	case !isBuiltin(name):
		return &l.own
	case l.ownBuiltins(nil) != noFolder:
		return &l.overBuiltins
	}
	return builtinReader
}

// named gives a failure to read a file the place that named it, and a hint.
// Other errors have places of their own.
func (l *Loader) named(at place, err error) error {
	failed, ok := err.(*readError) //nolint:errorlint // a wrapped one is an include's, and has its place
	if !ok {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		if near := l.nearestFile(failed.name); near != "" {
			failed = &readError{failed.name, failed.err, fmt.Sprintf("; did you mean %q?", near)}
		}
	}
	if at == (place{}) && !errors.Is(err, fs.ErrNotExist) {
		return &Error{File: failed.name, Err: failed.cause()}
	}
	return &Error{at.file, at.line, failed}
}

// nearestFile returns the file that a missing name may have been meant for, or "".
func (l *Loader) nearestFile(name string) string {
	if builtin := builtins + "/" + path.Base(name); !isBuiltin(name) && isFile(shaders.FS, builtin) {
		return builtin
	}
	dir, _, err := confine.Resolve(l.home(name), path.Dir(name))
	if err != nil {
		return ""
	}
	entries, _ := fs.ReadDir(l.home(name), dir)
	// Leave out the folder and the extension, which would make all names look alike.
	stemOf := func(base string) string { return strings.TrimSuffix(base, path.Ext(base)) }
	var bases, stems []string
	for _, e := range entries {
		base := e.Name()
		if source := strings.TrimSuffix(base, ".spv"); isSourcePath(source) && !hasExtension(name, ".spv") {
			base = source
		}
		if strings.EqualFold(path.Ext(base), path.Ext(name)) || isImagePath(base) && isImagePath(name) {
			bases, stems = append(bases, base), append(stems, stemOf(base))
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

func (f *file) open() (fs.File, error) {
	if f.err != nil {
		return nil, &fs.PathError{Op: "open", Path: f.name, Err: errors.Unwrap(f.err)}
	}
	return openFile{bytes.NewReader(f.data), path.Base(f.name)}, nil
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
