package material

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

// shader is one module, ready to link, with its constants folded.
type shader struct {
	name    string
	version hash // of the name, the words and the constants' values
	source  *spirv.Module
	unit    *shaderlink.Unit
	deps    deps
	*declarations

	imports []string
	exports map[string]bool
	// linkage identifies what the module imports and exports, types included.
	linkage hash
}

func (s *shader) exportsVoid(function string) bool {
	return s.exports[function] && slices.ContainsFunc(s.unit.Exports(), func(symbol shaderlink.Symbol) bool {
		return symbol.Name == function && strings.HasPrefix(symbol.Signature, "void")
	})
}

func (l *Loader) shader(name string, d *deps) (*shader, error) {
	name = shaderPath(name)
	return l.shaders.await(l.ctx, name, d, func(d *deps) (*shader, error) {
		m, err := l.module(name, d)
		if err != nil {
			return nil, err
		}
		words := m.Words()
		content := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words))
		return newShader(name, m, nil, xxh3.Hash128Seed(content, xxh3.HashString(name)).Bytes(), *d)
	})
}

// preload compiles, in parallel, those of some shaders that are new.
func (l *Loader) preload(ctx context.Context, names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || l.shaders.has(shaderPath(name)) })
	if len(names) > 1 {
		_ = batch.Run(ctx, len(names), func(i int) error {
			_, err := l.shader(names[i], nil) // the error is kept for whoever needs the shader
			return err
		})
	}
}

// module compiles a source, or reads what was compiled from it.
func (l *Loader) module(name string, d *deps) (*spirv.Module, error) {
	source := l.read(name, d)
	isCompiled := hasExtension(name, ".spv")
	switch {
	case source.err != nil && (isCompiled || !errors.Is(source.err, fs.ErrNotExist)):
		return nil, source.err
	case isCompiled || spirv.HasMagic(source.data):
		return l.parse(name, source)
	}
	canCompile := source.err == nil && l.options.Compiler != nil
	if !canCompile || isBuiltin(name) && l.ownBuiltins(d) != replacing && isFile(shaders.FS, name+".spv") {
		compiled := l.read(name+".spv", d)
		switch {
		case compiled.err == nil:
			return l.parse(name, compiled)
		case !errors.Is(compiled.err, fs.ErrNotExist):
			return nil, compiled.err
		case source.err != nil:
			return nil, source.err
		case !canCompile:
			return nil, place{file: name}.errorf("there is no compiler and no %s.spv; set Options.Compiler, or load a pack from `sinter build`", name)
		}
	}
	return l.compile(source, d)
}

// parse returns, under a name, the module in a file that came already compiled.
func (l *Loader) parse(name string, f *file) (*spirv.Module, error) {
	m, err := spirv.Parse(name, f.data)
	if err != nil || l.options.ValidateCompiled == nil {
		return m, err
	}
	if builtin, err := shaders.FS.ReadFile(f.name); err == nil && bytes.Equal(builtin, f.data) {
		return m, nil
	}
	if err := l.options.ValidateCompiled(m); err != nil {
		return nil, &Error{File: f.name, Err: err}
	}
	return m, nil
}

// variant returns a shader with other values for its constants.
func (l *Loader) variant(base *shader, overrides spirv.Overrides) (*shader, error) {
	key := slices.Clone(base.version[:])
	for _, c := range base.reflection.Constants {
		if bits, ok := overrides[c.ConstantID]; ok && bits != c.Default.Bits {
			key = appendNumbers(key, uint64(c.ConstantID), bits)
		}
	}
	if len(key) == len(base.version) {
		return base, nil
	}
	version := xxh3.Hash128(key).Bytes()
	return l.variants.get(version, nil, func(d *deps) (*shader, error) {
		*d = base.deps
		return newShader(base.name, base.source, overrides, version, base.deps)
	})
}

func newShader(name string, m *spirv.Module, overrides spirv.Overrides, version hash, d deps) (*shader, error) {
	s := &shader{name: name, version: version, source: m, deps: slices.Clip(d), exports: map[string]bool{}}
	var err error
	if s.declarations, err = declare(name, m, overrides); err != nil {
		return nil, err
	}
	if len(s.reflection.Constants) > 0 {
		// Specialising keeps ids, so the declarations still hold, for what is left.
		if m, err = shaderlink.Specialize(m, shaderlink.Specialization{Overrides: overrides, Freeze: true}); err != nil {
			return nil, err
		}
	}
	if s.unit, err = shaderlink.Prepare(m); err != nil {
		return nil, err
	}
	var linkage []byte
	for _, symbol := range s.unit.Imports() {
		s.imports, linkage = append(s.imports, symbol.Name), appendTexts(linkage, "import", symbol.Name, symbol.Signature)
	}
	for _, symbol := range s.unit.Exports() {
		s.exports[symbol.Name], linkage = true, appendTexts(linkage, "export", symbol.Name, symbol.Signature)
	}
	s.linkage = xxh3.Hash128(linkage).Bytes()
	return s, nil
}
