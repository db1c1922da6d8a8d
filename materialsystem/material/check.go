package material

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
)

// listFiles returns the files under dir in order, but for hidden ones and those
// of packs, which are output.
func listFiles(fsys fs.FS, dir string) ([]string, error) {
	dir, _, err := confine.Resolve(fsys, dir)
	if err != nil {
		return nil, err
	}
	var names []string
	err = fs.WalkDir(fsys, dir, func(name string, e fs.DirEntry, err error) error {
		hidden := name != dir && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case e.IsDir() && (hidden || name != dir && confine.IsFile(fsys, path.Join(name, pack.ManifestName))):
			return fs.SkipDir
		case !e.IsDir() && !hidden && e.Name() != pack.ManifestName:
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// listing holds files by what they are.
type listing struct {
	materials, templates, shaders, images []string
	// headers holds GLSL without a #version, which is usually only for including.
	headers []string
}

func (s *listing) isEmpty() bool { return len(s.materials)+len(s.templates)+len(s.shaders) == 0 }

var versionLine = lazy.Regexp(`(?m)^[^/\n]{0,8}#[ \t]*version\b`)

// classify leaves out other programs' files. A file that it cannot read stays
// in, to be reported.
func (l *Loader) classify(names []string) *listing {
	var s listing
	for _, name := range names {
		switch {
		case paths.HasExtension(name, ".toml"):
			doc, err := l.document(name, nil)
			if err == nil && l.isTemplate(doc, nil) {
				s.templates = append(s.templates, name)
			} else if err != nil || doc.material != nil {
				s.materials = append(s.materials, name)
			}
		case paths.IsSource(name):
			text, err := l.files.Read(name, nil).Bytes()
			if err != nil || versionLine().Match(text) || l.isDirect3D(name) {
				s.shaders = append(s.shaders, name)
			} else {
				s.headers = append(s.headers, name)
			}
		case paths.HasExtension(name, ".spv"):
			glsl := name[:len(name)-len(".spv")]
			if l.options.Compiler == nil || !paths.IsSource(glsl) || l.files.Read(glsl, nil).Err != nil {
				s.shaders = append(s.shaders, name)
			}
		case gltffile.IsModel(name):
			s.materials = append(s.materials, l.modelMaterials(name)...)
		case paths.IsImage(name):
			s.images = append(s.images, name)
		}
	}
	return &s
}

// Find lists the material files under a folder of fsys, in order. It skips
// templates, other programs' TOML, hidden folders and packs inside the folder.
func Find(fsys fs.FS, dir string) ([]string, error) {
	names, err := listFiles(fsys, dir)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !paths.HasExtension(name, ".toml") })
	return NewLoader(fsys, Options{}).classify(names).materials, nil
}

// Checked counts what [Loader.Check] looked at.
type Checked struct{ Materials, Templates, Shaders int }

// Check looks for faults in files, and in all the files under folders. It
// compiles shaders, loads templates, links every pass of every material, those
// of glTF files too, and decodes their images.
func (l *Loader) Check(ctx context.Context, places ...string) (Checked, error) {
	var (
		p   fault.List
		all listing
	)
	for _, name := range places {
		_, _, isReference := gltffile.Cut(name)
		if isReference {
			all.materials = append(all.materials, name)
			continue
		}
		name = paths.Clean(name)
		names, err := listFiles(l.files.Home(name), name)
		if err != nil {
			p.Add(l.named(fault.Place{}, &source.ReadError{Name: name, Err: err}))
			continue
		}
		found := l.classify(names)
		switch isFolder := !confine.IsFile(l.files.Home(name), name); {
		case !found.isEmpty():
		case isFolder:
			p.Addf(fault.Place{File: name}, "there is no material, template or shader in this folder")
		case paths.HasExtension(name, ".toml"):
			found.materials = []string{name}
		case paths.IsSource(name) || paths.HasExtension(name, ".spv") || l.isDirect3D(name):
			found.shaders = []string{name}
		default:
			p.Addf(fault.Place{File: name}, "not a material, a template or a shader")
		}
		all.materials = append(all.materials, found.materials...)
		all.templates = append(all.templates, found.templates...)
		all.shaders = append(all.shaders, found.shaders...)
	}
	p.Add(l.checkAll(ctx, &all, nil))
	return Checked{len(all.materials), len(all.templates), len(all.shaders)}, p.Err()
}

func (l *Loader) checkAll(ctx context.Context, s *listing, progress func(done, total int)) error {
	l = l.until(ctx)
	var (
		mu      sync.Mutex
		done    int
		decoded source.Cache[hash, struct{}]
	)
	names := slices.Concat(s.shaders, s.templates, s.materials)
	params := make([]*Params, len(names))
	err := batch.Run(ctx, len(names), func(i int) (err error) {
		switch name := names[i]; {
		case i < len(s.shaders):
			_, _ = l.shader(name, nil) // the error is kept, and judged below
		case i < len(s.shaders)+len(s.templates):
			_, err = l.Template(ctx, name)
		default:
			params[i], err = l.checkMaterial(ctx, name, &decoded)
		}
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, len(names))
		}
		return err
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var p fault.List
	included := l.included()
	for _, name := range s.shaders {
		// A file that compiles where it is included need not compile alone.
		if _, err := l.shader(name, nil); !included[name] {
			p.Add(l.named(fault.Place{}, err))
		}
	}
	p.Add(err)
	p.Add(agreeOnGlobals(params))
	return p.Err()
}

// included returns the files that a shader has included and then compiled.
func (l *Loader) included() map[string]bool {
	names := map[string]bool{}
	for name, e := range l.shaders.Results() {
		for _, d := range e.Deps.Files {
			names[d.Name] = names[d.Name] || e.Err == nil && d.Name != name && paths.IsSource(d.Name)
		}
	}
	return names
}

func (l *Loader) checkMaterial(ctx context.Context, name string, decoded *source.Cache[hash, struct{}]) (*Params, error) {
	m, err := l.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	if l.options.OnChecked != nil {
		l.options.OnChecked(m)
	}
	var p fault.List
	for _, t := range m.Textures {
		if t.Picture == nil {
			continue
		}
		for _, image := range t.Picture.images {
			_, err := decoded.Get(image.version, func(source.Anchor) (struct{}, error) {
				return struct{}{}, l.verifyOnce(image)
			})
			p.Add(err)
		}
	}
	return m.Params, p.Err()
}

// verifyOnce spares a later check, such as that after a save, the images that have passed.
func (l *lineage) verifyOnce(image *imageSource) error {
	if _, isSound := l.soundImages.Load(image.version); isSound {
		return nil
	}
	err := image.verify()
	if err == nil {
		l.soundImages.Store(image.version, true)
	}
	return err
}
