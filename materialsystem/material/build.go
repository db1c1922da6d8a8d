package material

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/spirv"
)

// BuildOptions adjust [Build].
type BuildOptions struct {
	// Options are those of the loader that checks the materials. It needs a
	// Compiler if there are sources.
	Options
	// CompilerID names the compiler's version and settings. An earlier pack's
	// modules are reused only if it was built under the same name.
	CompilerID string
	// Base holds what the files may refer to without its being packed, such as
	// the game that a mod is for.
	Base fs.FS
	// OnlyUsed leaves out, without compiling them, the shaders that no material or
	// template uses. Those of a layer that is switched off stay, as do those that
	// replace a built-in file or one of Base.
	OnlyUsed bool
	// Progress is called after each file is compiled or checked, from one
	// goroutine at a time.
	Progress func(done, total int)
}

// BuildReport says what went into a pack.
type BuildReport struct {
	Materials int
	Files     int
	// Compiled and Reused count the sources, by where their modules came from.
	Compiled, Reused int
}

// Build compiles the files in src into a pack at the path out: a zip file if it
// ends in .zip, and otherwise a folder. It checks every material first, reuses
// the unchanged modules of a pack already there, and replaces that pack only if
// all goes well. Equal input gives identical bytes. It never replaces a pack
// that it reads through src or Base, nor anything that is not only a pack. It
// clears up after a build that was killed.
func Build(ctx context.Context, src fs.FS, out string, options BuildOptions) (*BuildReport, error) {
	b := &builder{src: src, options: options, target: pack.NewTarget(out), modules: map[string]packedModule{}}
	b.target.AddRoot(src, unwrapPack)
	b.target.AddRoot(options.Base, unwrapPack)
	if err := b.target.Check(); err != nil {
		return nil, err
	}
	files, err := b.gather(ctx, out)
	if err != nil {
		return nil, err
	}
	b.report.Files = len(files)

	manifest := pack.Manifest{Inputs: map[string]map[string]string{}}
	manifest.Compiler = options.CompilerID
	for name, module := range b.modules {
		if files[name+".spv"] == nil {
			continue
		}
		manifest.Inputs[name] = module.inputs
		if module.reused {
			b.report.Reused++
		} else {
			b.report.Compiled++
		}
	}
	if err := b.target.Write(ctx, files, manifest); err != nil {
		return nil, err
	}
	return &b.report, nil
}

// builder is the making of one pack. It stands between the loader and the
// compiler, to reuse modules and to keep them.
type builder struct {
	src         fs.FS
	options     BuildOptions
	target      *pack.Target
	old         fs.FS
	oldManifest *pack.Manifest
	report      BuildReport

	mu      sync.Mutex
	modules map[string]packedModule
}

type packedModule struct {
	module *spirv.Module
	inputs map[string]string
	reused bool
}

// gather checks the sources and returns the pack's files.
func (b *builder) gather(ctx context.Context, out string) (pack.Files, error) {
	if old, err := OpenPack(out); err == nil {
		defer old.Close()
		if m, err := pack.ReadManifest(old); err == nil && m.Compiler == b.options.CompilerID {
			b.old, b.oldManifest = old, m
		}
	}
	fsys, options := b.src, b.options.Options
	if b.options.Base != nil {
		fsys = Overlay(b.options.Base, b.src)
	}
	if options.Compiler != nil {
		options.Compiler = b
	}
	names, err := listFiles(b.src, ".")
	if err != nil {
		return nil, err
	}
	l := NewLoader(source.NewLean(fsys), options).until(ctx)
	found := l.classify(names)
	if b.options.OnlyUsed {
		found.shaders = slices.DeleteFunc(found.shaders, b.replacesNothing)
		found.headers = slices.DeleteFunc(found.headers, b.replacesNothing)
	}
	b.report.Materials = len(found.materials)
	if found.isEmpty() && b.options.OnlyUsed && len(found.images) == 0 {
		return nil, errors.New("there is nothing to pack: no material or template uses any shader")
	}
	if found.isEmpty() && len(found.images) == 0 {
		return nil, errors.New("there is nothing to pack: no material, template, shader or image")
	}
	if err := l.checkAll(ctx, found, b.options.Progress); err != nil {
		return nil, err
	}
	if b.options.OnlyUsed {
		if err := l.loadNamedShaders(found.shaders); err != nil {
			return nil, err
		}
	}
	// A layer may lack a #version, and only a mod or the game's code may name it.
	included := l.included()
	for _, name := range found.headers {
		if !included[name] && ctx.Err() == nil {
			_, _ = l.shader(name, nil) // one that fails is a header after all
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	files, err := b.contents(l, found)
	for _, name := range l.Files() {
		b.target.AddFile(fsys, name)
	}
	return files, err
}

// contents returns all that was found or used in the sources, with modules in
// place of GLSL.
func (b *builder) contents(l *Loader, found *listing) (pack.Files, error) {
	files := pack.Files{}
	sources := map[string]bool{}
	for name, m := range b.modules {
		for input := range m.inputs {
			sources[input] = true
			// A built-in compiled against the user's replacements is the user's too.
			if (input == name || paths.IsBuiltin(name)) && confine.IsFile(b.src, input) {
				files[name+".spv"] = func() ([]byte, error) { return m.module.Bytes(), nil }
			}
		}
	}
	var p fault.List
	names := slices.Concat(found.materials, found.templates, found.shaders, found.images)
	for _, f := range l.files.Files() {
		if f.Err == nil && !paths.HasExtension(f.Name, ".toml") && !paths.IsSource(f.Name) {
			names = append(names, f.Name)
		}
	}
	for name, e := range l.documents.Results() {
		if e.Err == nil && (e.Value.material != nil || e.Value.template != nil) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if sources[name] || files[name] != nil || paths.IsSource(name) || !confine.IsFile(b.src, name) && !slices.Contains(found.images, name) {
			continue
		}
		if f := l.files.Read(name, nil); !p.Add(f.Err) {
			files[name] = f.Bytes
		}
	}
	p.Add(l.stripModels(files))
	return files, p.Err()
}

// Compile implements [Compiler].
func (b *builder) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	m, ok := b.reuse(fsys, name)
	if !ok {
		inputs := &digestFS{FS: fsys, digests: map[string]string{}}
		module, err := b.options.Compiler.Compile(inputs, name)
		if err != nil {
			return nil, err
		}
		m = packedModule{module: module, inputs: inputs.digests}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.modules[name] = m
	return m.module, nil
}

func (b *builder) reuse(fsys fs.FS, name string) (packedModule, bool) {
	if b.old == nil || b.oldManifest.Inputs[name][name] == "" {
		return packedModule{}, false
	}
	inputs := b.oldManifest.Inputs[name]
	for _, input := range slices.Sorted(maps.Keys(inputs)) {
		if digestOf(fsys, input) != inputs[input] {
			return packedModule{}, false
		}
	}
	data, err := fs.ReadFile(b.old, name+".spv")
	if err != nil || pack.Digest(data) != b.oldManifest.Files[name+".spv"] {
		return packedModule{}, false
	}
	module, err := spirv.Parse(name, data)
	return packedModule{module, inputs, true}, err == nil
}

func digestOf(fsys fs.FS, name string) string {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return ""
	}
	return pack.Digest(data)
}

// digestFS notes the content of each file that is opened.
type digestFS struct {
	fs.FS
	mu      sync.Mutex
	digests map[string]string
}

// Context passes on that of the loader's file system. See [Compiler].
func (d *digestFS) Context() context.Context {
	if s, ok := d.FS.(interface{ Context() context.Context }); ok {
		return s.Context()
	}
	return context.Background()
}

func (d *digestFS) Open(name string) (fs.File, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.digests[name] = digestOf(d.FS, name)
	return d.FS.Open(name)
}
