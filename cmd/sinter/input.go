package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/cmd/internal/glslflags"
	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

// inputFlags is embedded, with the tag `embed:""`, in each subcommand that
// reads shaders. Its methods may be called concurrently.
type inputFlags struct {
	glslflags.Preprocessor `embed:""`

	Debug      bool `short:"g" help:"Keep GLSL source and line numbers for graphics debuggers."`
	NoValidate bool `help:"Do not run spirv-val."`

	// inputs holds every file that has been read.
	inputs output.Inputs

	mu          sync.Mutex
	validations []validation    // of the inputs that came compiled
	packless    map[string]bool // the folders that are known to be in no pack

	once    sync.Once
	shared  *glsl.Compiler
	loadErr error
}

// validation is one that has begun.
type validation struct {
	path   string
	finish func() error
}

// compiler loads libshaderc on first use, so that compiled modules need none.
func (f *inputFlags) compiler() (*glsl.Compiler, error) {
	f.once.Do(func() {
		options := f.Options()
		options.Debug = f.Debug
		options.OnRead = f.inputs.AddPath
		f.shared, f.loadErr = glsl.New(options)
	})
	return f.shared, f.loadErr
}

// load returns the module in a SPIR-V or a DXBC file, or compiles a GLSL one. A file is
// SPIR-V if its name ends in .spv or its content starts as SPIR-V does. A path
// such as sinter/noise.glsl names a built-in module if there is no such file.
func (f *inputFlags) load(path string) (*spirv.Module, error) {
	data, isSource, err := readModule(path)
	if errors.Is(err, fs.ErrNotExist) {
		if builtIn, missing := shaders.FS.ReadFile(path + ".spv"); missing == nil {
			return spirv.Parse(path, builtIn)
		}
	}
	if err != nil {
		return nil, err
	}
	if dxbc.HasMagic(data) {
		f.inputs.AddPath(path)
		return f.translate(path, data)
	}
	if !isSource {
		return f.parse(path, data)
	}
	compiler, err := f.compiler()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return compiler.CompileFile(path)
}

// parse returns the module in a file that came already compiled.
func (f *inputFlags) parse(path string, data []byte) (*spirv.Module, error) {
	f.inputs.AddPath(path)
	if dir, name := f.packOf(path); dir != "" {
		pack, err := material.OpenPack(dir)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		defer pack.Close()
		data, err = fs.ReadFile(pack, name) // which verifies it
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	m, err := spirv.Parse(path, data)
	if err != nil {
		return nil, err
	}
	f.beginValidation(path, m)
	return m, nil
}

// translate returns the module of a DXBC file. That too came compiled, and may be unsound.
func (f *inputFlags) translate(path string, data []byte) (*spirv.Module, error) {
	m, err := dxbc.Translate(path, data, dxbc.Options{})
	if err == nil {
		f.beginValidation(path, m)
	}
	return m, err
}

func (f *inputFlags) beginValidation(path string, m *spirv.Module) {
	if !f.NoValidate {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.validations = append(f.validations, validation{path, spirvval.BeginCompiled(m)})
	}
}

// packOf is enclosingPack for a file. Inputs mostly share a folder, which it
// searches from only once.
func (f *inputFlags) packOf(path string) (dir, name string) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return enclosingPack(path) // a link may lead into any folder
	}
	folder, _ := filepath.Split(path) // not Dir, which would tidy away a ".." after a link
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.packless[folder] {
		return "", ""
	}
	dir, name = enclosingPack(path)
	if f.packless == nil {
		f.packless = map[string]bool{}
	}
	f.packless[folder] = dir == ""
	return dir, name
}

// packManifest is the file that makes a folder a pack.
const packManifest = "sinter-pack.toml"

// enclosingPack returns the folder of the pack that path is inside, or "", and
// the name of path in it.
func enclosingPack(path string) (dir, name string) {
	dir, _, err := material.Locate(path, path) // which gives the real, absolute path
	if err != nil {
		return "", ""
	}
	for dir != filepath.Dir(dir) {
		name = filepath.Join(filepath.Base(dir), name)
		dir = filepath.Dir(dir)
		if _, err := os.Stat(filepath.Join(dir, packManifest)); err == nil {
			return dir, filepath.ToSlash(name)
		}
	}
	return "", ""
}

// validate has spirv-val judge the modules that load has read. It comes after a
// command's own work, whose errors say more.
func (f *inputFlags) validate() error {
	slices.SortFunc(f.validations, func(a, b validation) int { return strings.Compare(a.path, b.path) })
	faults := make([]error, len(f.validations))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, v := range f.validations {
		group.Go(func() error {
			if err := v.finish(); err != nil {
				faults[i] = fmt.Errorf("%s: %w", v.path, err)
			}
			return nil
		})
	}
	_ = group.Wait() // faults has them all, in order
	return errors.Join(faults...)
}

// write ends a command: it writes the output if the inputs are valid and nothing would be lost.
func (f *inputFlags) write(path string, kind output.Kind, data []byte) error {
	if err := f.validate(); err != nil {
		return err
	}
	return f.inputs.Write(path, kind, data)
}

// readModule returns a file's content, unless it is for the compiler to read.
func readModule(path string) (data []byte, isSource bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	if info.Size() > spirv.MaxBytes {
		return nil, false, fmt.Errorf("%s: %d bytes is over the limit of %d MiB", path, info.Size(), spirv.MaxBytes>>20)
	}
	var buffer bytes.Buffer
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(file, spirv.MaxBytes+1)); err != nil {
		return nil, false, err
	}
	data = buffer.Bytes()
	// A pipe cannot be read again, so it can only bring a module.
	return data, info.Mode().IsRegular() && !spirv.HasMagic(data) && !strings.EqualFold(filepath.Ext(path), ".spv"), nil
}
