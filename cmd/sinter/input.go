package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

// inputFlags is embedded, with the tag `embed:""`, in each subcommand that
// reads shaders. Its methods may be called concurrently.
type inputFlags struct {
	Include []string `short:"I" sep:"none" placeholder:"DIR" help:"Also search DIR for #include files."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a GLSL macro; its value is 1 if none is given."`
	Debug   bool     `short:"g" help:"Keep GLSL source and line numbers for graphics debuggers."`

	once    sync.Once
	shared  *glsl.Compiler
	loadErr error
}

// compiler loads libshaderc on first use, so that compiled modules need none.
func (f *inputFlags) compiler() (*glsl.Compiler, error) {
	f.once.Do(func() {
		options := glsl.Options{IncludeDirs: f.Include, Defines: map[string]string{}, Debug: f.Debug}
		for _, definition := range f.Define {
			name, value, hasValue := strings.Cut(definition, "=")
			if !hasValue {
				value = "1"
			}
			options.Defines[name] = value
		}
		f.shared, f.loadErr = glsl.New(options)
	})
	return f.shared, f.loadErr
}

// load returns the module in a SPIR-V file, or compiles a GLSL one. A file is
// SPIR-V if its name ends in .spv or its content starts as SPIR-V does. A path
// such as sinter/noise.glsl names a built-in module if there is no such file.
func (f *inputFlags) load(path string) (*spirv.Module, error) {
	data, isSource, err := readModule(path)
	if errors.Is(err, fs.ErrNotExist) {
		if builtIn, missing := shaders.FS.ReadFile(path + ".spv"); missing == nil {
			data, err = builtIn, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if !isSource {
		return spirv.Parse(path, data)
	}
	compiler, err := f.compiler()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return compiler.CompileFile(path)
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
