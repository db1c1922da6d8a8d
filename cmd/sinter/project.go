package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

// projectFlags is embedded, with the tag `embed:""`, in each subcommand that
// reads materials, beside inputFlags.
type projectFlags struct {
	Root string `placeholder:"DIR" help:"The folder that no path may lead out of. By default the repository, or else the folder named, or the one above a file's."`
	baseFlag
}

type baseFlag struct {
	Base string `placeholder:"PACK" help:"A pack or a folder that the files are laid over, as a mod is over its game."`
}

// project is the files under one root.
type project struct {
	// root is the folder as messages should show it.
	root     string
	widen    string // how the user chooses another root
	files    fs.FS
	base     fs.FS // or nil
	options  material.Options
	compiler *inputFlags // what the options compile GLSL with
	closers  []*material.Pack
}

// open returns the project that holds a file, a folder, a zipped pack or a file
// in one, and the name of that in the project. The caller closes it.
func (f *projectFlags) open(path string, input *inputFlags) (p *project, name string, err error) {
	if model, part, isReference := gltffile.Cut(path); isReference { // the part is no path, and must not be tidied
		p, name, err = f.open(model, input)
		return p, name + "#" + part, err
	}
	for archive := filepath.Clean(path); archive != filepath.Dir(archive); archive = filepath.Dir(archive) {
		if info, err := os.Stat(archive); err == nil && !info.IsDir() && strings.EqualFold(filepath.Ext(archive), ".zip") {
			name, _ = filepath.Rel(archive, path) // it is above the path
			p, err = f.project(archive, input)
			return p, filepath.ToSlash(name), err
		}
	}
	root, name, err := material.Locate(path, f.Root)
	if err != nil {
		return nil, "", err
	}
	if here, err := filepath.Abs("."); err == nil && !filepath.IsAbs(path) {
		if here, err = filepath.EvalSymlinks(here); err == nil {
			if relative, err := filepath.Rel(here, root); err == nil {
				root = relative
			}
		}
	}
	p, err = f.project(root, input)
	return p, name, err
}

// namesMaterial tells a material's path from a shader's, for the commands that take either.
func namesMaterial(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".toml") || gltffile.IsInModel(path)
}

func (f *baseFlag) project(root string, input *inputFlags) (_ *project, err error) {
	p := &project{root: root, widen: "name a folder above it with --root"}
	if p.files, err = p.mount(root); err == nil && f.Base != "" {
		p.base, err = p.mount(f.Base)
	}
	preprocessor, outside := input.Within(root)
	err = errors.Join(err, outside)
	if err != nil {
		p.close()
		return nil, err
	}
	compiler := &inputFlags{Preprocessor: preprocessor, Debug: input.Debug}
	p.compiler = compiler
	p.options.Compiler = dxbc.Compiler{Source: lazyCompiler{compiler}}
	if !input.NoValidate {
		validator := new(spirvval.Validator)
		p.options.ValidateCompiled = validator.Compiled
		p.options.Validate = validator.Linked
	}
	return p, nil
}

func (p *project) mount(path string) (fs.FS, error) {
	inside := "."
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		dir, name := enclosingPack(path)
		if dir == "" {
			return os.DirFS(path), nil
		}
		path, inside = dir, name // or its modules would not be verified
	}
	pack, err := material.OpenPack(path)
	if err != nil {
		return nil, err
	}
	p.closers = append(p.closers, pack)
	return fs.Sub(pack, inside)
}

func (p *project) close() {
	for _, pack := range p.closers {
		pack.Close()
	}
}

// fsys returns the project's files over its base.
func (p *project) fsys() fs.FS {
	if p.base == nil {
		return p.files
	}
	return material.Overlay(p.base, p.files)
}

func (p *project) loader() *material.Loader { return material.NewLoader(p.fsys(), p.options) }

// pathLike finds what may be a path in a message: the start of a line, a quoted
// text, or a word with an extension.
var pathLike = lazy.Regexp(`(?m)^[^:"\n]+\.\w+:|"[^"\n]+\.\w+"|[^\s"(:]+\.\w+`)

// fromHere rewrites the paths in an error, which are from the root, so that an
// editor in the working directory can jump to them.
func (p *project) fromHere(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if p.root != "." {
		text = p.showAll(text)
	}
	if root, err := filepath.Abs(p.root); err == nil && strings.Contains(text, "leads outside") {
		text += "\nThe root folder is " + root + ". To allow more, " + p.widen + "."
	}
	return errors.New(text)
}

func (p *project) showAll(text string) string {
	return pathLike().ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, `":`)
		_, missing := fs.Lstat(p.files, name)
		if dir := filepath.Dir(name); missing != nil && dir != "." && dir != "sinter" {
			_, missing = fs.Lstat(p.files, filepath.ToSlash(dir)) // it may be the file that was not found
		}
		if missing != nil {
			return match
		}
		return strings.Replace(match, name, p.show(name), 1)
	})
}

// showPath is fromHere for one FILE or FILE:LINE.
func (p *project) showPath(place string) string {
	if strings.Contains(place, ":") {
		return p.showAll(place)
	}
	return strings.TrimSuffix(p.showAll(place+":"), ":")
}

func (p *project) show(name string) string {
	path := filepath.Join(p.root, filepath.FromSlash(name))
	here, errHere := filepath.Abs(".")
	whole, errWhole := filepath.Abs(path)
	if short, err := filepath.Rel(here, whole); errors.Join(err, errHere, errWhole) == nil && len(short) < len(path) && !filepath.IsAbs(path) {
		return short // "../wood/oak.toml" from inside wood is "oak.toml"
	}
	return path
}

// lazyCompiler loads libshaderc only when there is a source to compile.
type lazyCompiler struct{ flags *inputFlags }

func (c lazyCompiler) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	compiler, err := c.flags.compiler()
	if err != nil {
		return nil, err // without the name, so that it is one fault for all the sources
	}
	return compiler.Compile(fsys, name)
}

// count spells a number of things.
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
