package dxbc

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/spirv"
)

// Compiler lets materials and templates name DXBC files: give it as the Compiler of
// a System's or a Loader's options. A pack holds the translations, so a game that
// ships one needs no Compiler.
type Compiler struct {
	Options Options
	// Source, if set, compiles every file that is not DXBC. A *glsl.Compiler is one.
	Source interface {
		Compile(fsys fs.FS, name string) (*spirv.Module, error)
	}
}

// Compile translates a file if it is DXBC, whatever its name, and otherwise compiles it.
func (c Compiler) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	data, err := readContainer(fsys, name)
	switch {
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("%s: it is over the limit of %d MiB", name, MaxBytes>>20)
	case err == nil && HasMagic(data):
		return Translate(name, data, c.Options)
	case c.Source != nil:
		return c.Source.Compile(fsys, name)
	case err != nil:
		return nil, err
	}
	return nil, fmt.Errorf("%s: not a DXBC container; to compile GLSL too, set dxbc.Compiler.Source", name)
}

// readContainer returns a DXBC file, up to a byte past [MaxBytes]. Of any other
// file it returns only the start.
func readContainer(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, int64(len(container.Magic))))
	if err != nil || !HasMagic(start) {
		return start, err
	}
	return io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), f), MaxBytes+1))
}
