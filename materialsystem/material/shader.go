package material

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/reflect"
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
	*declare.Offer
	// These are the offer's parameters, ready for each program to copy.
	resourceParams map[spirv.ID][]Param
	constantParams []Param
	// globalBlock describes its block of global uniforms, if it has one.
	globalBlock GlobalBlock

	optionals optionals
	// base is what it is a variant of, by overrides, or nil.
	base      *shader
	overrides spirv.Overrides
	// effects is worked out on first need, which only merging brings.
	effects func() effects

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

func (l *Loader) shader(name string, d *source.Deps) (*shader, error) {
	name = paths.Shader(name)
	return l.shaders.Get(l.ctx, name, d, func(d *source.Deps) (*shader, error) {
		m, err := l.module(name, d)
		if err != nil {
			return nil, err
		}
		words := m.Words()
		content := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words))
		return newShader(name, m, nil, xxh3.Hash128Seed(content, xxh3.HashString(name)).Bytes())
	})
}

// preload compiles, in parallel, those of some shaders that are new.
func (l *Loader) preload(ctx context.Context, names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || l.shaders.Has(paths.Shader(name)) })
	if len(names) > 1 {
		_ = batch.Run(ctx, len(names), func(i int) error {
			_, err := l.shader(names[i], nil) // the error is kept for whoever needs the shader
			return err
		})
	}
}

// module compiles a source, or reads what was compiled from it.
func (l *Loader) module(name string, d *source.Deps) (*spirv.Module, error) {
	file := l.files.Read(name, d)
	data, readErr := file.Bytes()
	isCompiled := paths.HasExtension(name, ".spv")
	switch {
	case readErr != nil && (isCompiled || !errors.Is(readErr, fs.ErrNotExist)):
		return nil, readErr
	case isCompiled || spirv.HasMagic(data):
		return l.parse(name, file)
	}
	canCompile := readErr == nil && l.options.Compiler != nil
	if !canCompile || paths.IsBuiltin(name) && !l.files.ReplacesBuiltins(d) && confine.IsFile(shaders.FS, name+".spv") {
		compiled := l.files.Read(name+".spv", d)
		switch {
		case compiled.Err == nil:
			return l.parse(name, compiled)
		case !errors.Is(compiled.Err, fs.ErrNotExist):
			return nil, compiled.Err
		case readErr != nil:
			return nil, readErr
		case !canCompile:
			return nil, fault.Place{File: name}.Errorf("there is no compiler and no %s.spv; set Options.Compiler, or load a pack from `sinter build`", name)
		}
	}
	module, err := l.files.Compile(l.ctx, l.compile, file, d)
	if err != nil && l.ctx.Err() == nil && isStockLighting(name, data) {
		return l.module(name+".spv", d)
	}
	return module, err
}

// isStockLighting reports the built-in sinter/brdf, unchanged. It does not compile
// against a user's sinter/surface.glsl from version 1, but its module links with
// any Surface. A real fault in that header shows in the main modules.
func isStockLighting(name string, source []byte) bool {
	if name != "sinter/brdf.glsl" {
		return false
	}
	stock, err := fs.ReadFile(shaders.FS, name)
	return err == nil && bytes.Equal(source, stock)
}

func (l *lineage) compile(fsys fs.FS, name string) (*spirv.Module, error) {
	defer l.totals.compiles.since(time.Now())
	return l.options.Compiler.Compile(fsys, name)
}

// parse returns, under a name, the module in a file that came already compiled.
func (l *Loader) parse(name string, f *source.File) (*spirv.Module, error) {
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	m, err := spirv.Parse(name, data)
	if err != nil || l.options.ValidateCompiled == nil {
		return m, err
	}
	if builtin, err := shaders.FS.ReadFile(f.Name); err == nil && bytes.Equal(builtin, data) {
		return m, nil
	}
	if err := l.options.ValidateCompiled(m); err != nil {
		return nil, &Error{File: f.Name, Err: err}
	}
	return m, nil
}

// variant returns a shader with other values for its constants.
func (l *Loader) variant(base *shader, overrides spirv.Overrides) (*shader, error) {
	key := slices.Clone(base.version[:])
	for _, c := range base.Reflection.Constants {
		if bits, ok := overrides[c.ConstantID]; ok && bits != c.Default.Bits {
			key = appendNumbers(key, uint64(c.ConstantID), bits)
		}
	}
	if len(key) == len(base.version) {
		return base, nil
	}
	version := xxh3.Hash128(key).Bytes()
	return l.variants.Get(version, func(source.Anchor) (*shader, error) {
		s, err := newShader(base.name, base.source, overrides, version)
		if err != nil {
			return nil, err
		}
		s.base = base
		s.overrides = overrides
		return s, nil
	})
}

// unfolded returns the shader with the defaults of its constants.
func (s *shader) unfolded() *shader { return cmp.Or(s.base, s) }

// overridesWith returns the values of the shader's constants, with one more.
func (s *shader) overridesWith(id uint32, bits uint64) spirv.Overrides {
	overrides := spirv.Overrides{}
	maps.Copy(overrides, s.overrides)
	overrides[id] = bits
	return overrides
}

func newShader(name string, m *spirv.Module, overrides spirv.Overrides, version hash) (*shader, error) {
	s := &shader{name: name, version: version, source: m, exports: map[string]bool{}}
	var err error
	s.Offer, err = readOffer(name, m, overrides)
	if err != nil {
		return nil, err
	}
	m, err = s.GatherGlobals(m)
	if err != nil {
		return nil, err
	}
	s.constantParams = paramsOf(s.Constants)
	s.resourceParams = make(map[spirv.ID][]Param, len(s.Resources))
	for _, r := range s.Resources {
		s.resourceParams[r.ID] = paramsOf(r.Params)
		markDisabled(s.resourceParams[r.ID], s.Constants)
		if r.HoldsGlobals {
			s.globalBlock = globalBlockOf(&r)
		}
	}
	if len(s.Reflection.Constants) > 0 {
		// Specialising keeps ids, so the declarations still hold, for what is left.
		if m, err = shaderlink.Specialize(m, shaderlink.Specialization{Overrides: overrides, Freeze: true}); err != nil {
			return nil, err
		}
	}
	if s.unit, err = shaderlink.Prepare(m); err != nil {
		return nil, err
	}
	s.optionals.variants = new(sync.Map)
	s.optionals.list, err = shaderlink.Optionals(m)
	if err != nil {
		return nil, err
	}
	s.effects = sync.OnceValue(func() effects { return effectsOf(s.unit.Module(), s.optionals.list) })
	var linkage []byte
	for _, symbol := range s.unit.Imports() {
		s.imports = append(s.imports, symbol.Name)
		linkage = appendTexts(linkage, "import", symbol.Name, symbol.Signature)
	}
	for _, symbol := range s.unit.Exports() {
		s.exports[symbol.Name] = true
		linkage = appendTexts(linkage, "export", symbol.Name, symbol.Signature)
	}
	s.linkage = xxh3.Hash128(linkage).Bytes()
	return s, nil
}

func readOffer(name string, m *spirv.Module, overrides spirv.Overrides) (*declare.Offer, error) {
	return declare.Read(name, m, overrides, declare.Textures{
		TakesImages: func(t *reflect.Type) bool {
			_, takesImages := textureKindOf(t)
			return takesImages
		},
		Check: func(s declare.Setting) error { return new(Texture).setKey(s.Key, s.Value) },
	})
}
