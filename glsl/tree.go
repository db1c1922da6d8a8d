package glsl

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// tree is where sources come from. Its paths use forward slashes.
type tree interface {
	// join returns the path of name, seen from the folder dir.
	join(dir, name string) (string, error)
	open(path string) (fs.File, error)
	// home is the folder that <x> is looked for in, after the include folders.
	home() string
	// below lists the folders under home that lead down to a file, outermost first.
	below(path string) []string
	// identity is equal for two paths of one file.
	identity(path string) string
	// record returns the name that a module may hold for a path.
	record(path string) string
}

func forwardSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// fsTree is a file system that nothing may leave.
type fsTree struct{ fsys fs.FS }

var errOutside = errors.New("the path leads outside the folder that sources are read from")

func (fsTree) join(dir, name string) (string, error) {
	joined := path.Join(forwardSlashes(dir), name)
	if hasDrive := len(name) > 2 && name[1:3] == ":/"; hasDrive || path.IsAbs(name) || !fs.ValidPath(joined) {
		return "", errOutside
	}
	return joined, nil
}

func (t fsTree) open(path string) (fs.File, error) { return t.fsys.Open(path) }
func (fsTree) home() string                        { return "." }
func (fsTree) identity(path string) string         { return path }
func (fsTree) record(path string) string           { return path }

// below lets a project keep its includes when it is seen from a root further up,
// as one file of it is on the command line.
func (fsTree) below(path string) (folders []string) {
	for i := range len(path) {
		if path[i] == '/' {
			folders = append(folders, path[:i])
		}
	}
	return folders
}

// osTree is the operating system's files, seen from the source in folder.
type osTree struct{ folder string }

func newOSTree(source string) osTree { return osTree{path.Dir(forwardSlashes(source))} }

func isAbs(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

func (osTree) join(dir, name string) (string, error) {
	if isAbs(name) {
		return name, nil
	}
	joined := filepath.ToSlash(filepath.Join(forwardSlashes(dir), name))
	if strings.Contains(name, "..") {
		// After a symbolic link, ".." is not the folder that the text suggests.
		literal := dir + "/" + name
		if real, err := os.Stat(literal); err == nil {
			if cleaned, err := os.Stat(joined); err != nil || !os.SameFile(real, cleaned) {
				return literal, nil
			}
		}
	}
	return joined, nil
}

func (osTree) open(path string) (fs.File, error) { return os.Open(path) }
func (osTree) below(string) []string             { return nil }
func (t osTree) home() string                    { return t.folder }

func (osTree) identity(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// record keeps a relative path. An absolute one becomes relative to the source's
// folder if it is under that, and otherwise its last element.
func (t osTree) record(name string) string {
	if !isAbs(name) {
		return name
	}
	if folder, err := filepath.Abs(t.folder); err == nil {
		if relative, err := filepath.Rel(folder, name); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
	}
	return path.Base(name)
}
