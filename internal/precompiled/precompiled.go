// Package precompiled tracks whether the compiled modules that are committed
// beside their sources are up to date.
//
// Compilers differ between machines and git keeps no times, so the record is a
// file of content hashes, written whenever the modules are. Command gen writes
// both.
package precompiled

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/shaders"
)

// SumFile is the record's name, in the folder of the package that embeds the modules.
const SumFile = "compiled.sum"

// File is a shader source or a compiled module.
type File struct {
	Name string
	Data []byte
}

// IsSource reports whether f compiles to a module, as a header does not.
func (f File) IsSource() bool { return bytes.HasPrefix(f.Data, []byte("#version")) }

// IsModule reports whether f is compiled.
func (f File) IsModule() bool { return path.Ext(f.Name) == ".spv" }

// Files reads the shaders in folders, sources and modules alike.
func Files(fsys fs.FS, folders ...string) (files []File, err error) {
	for _, folder := range folders {
		err := fs.WalkDir(fsys, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains([]string{".glsl", ".vert", ".frag", ".spv"}, path.Ext(name)) {
				return err
			}
			data, err := fs.ReadFile(fsys, name)
			files = append(files, File{name, data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Sums returns the record of the shaders in folders as they are now, and of the
// built-in headers, which any of them may include.
func Sums(fsys fs.FS, folders ...string) (string, error) {
	files, err := Files(fsys, folders...)
	if err != nil {
		return "", err
	}
	builtIn, err := Files(shaders.FS, ".")
	if err != nil {
		return "", err
	}
	headers := slices.DeleteFunc(builtIn, func(f File) bool { return f.IsSource() || f.IsModule() })
	var lines []string
	for _, f := range slices.Concat(files, headers) {
		sum := sha256.Sum256(f.Data)
		lines = append(lines, fmt.Sprintf("%s %x\n", f.Name, sum[:12]))
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), ""), nil
}

// Check returns an error that names each file which has changed, come or gone
// since the modules in folders were compiled.
func Check(fsys fs.FS, folders ...string) error {
	recorded, err := fs.ReadFile(fsys, SumFile)
	if err != nil {
		return err
	}
	now, err := Sums(fsys, folders...)
	if err != nil {
		return err
	}
	var changed []string
	for _, pair := range [][2]string{{now, string(recorded)}, {string(recorded), now}} {
		for line := range strings.Lines(pair[0]) {
			if name, _, _ := strings.Cut(line, " "); !strings.Contains(pair[1], line) && !slices.Contains(changed, name) {
				changed = append(changed, name)
			}
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("changed since the modules were compiled: %s; run `go generate ./shaders ./assets`", strings.Join(changed, ", "))
	}
	return nil
}
