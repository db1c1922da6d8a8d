package glsl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/spirv"
)

// Limits on one compile. Anything past them is refused.
const (
	// MaxSourceBytes is the most text, each inclusion of a file counted.
	MaxSourceBytes = 64 << 20
	// MaxIncludes is how many #include directives may be followed.
	MaxIncludes = 20_000
	// MaxIncludeDepth is how deep includes may nest.
	MaxIncludeDepth = 64
	// MaxExpansion is how many tokens macros may expand to.
	MaxExpansion = 16_000_000
	// MaxOperators is how many operators and brackets one expression may chain.
	MaxOperators = 2000
	// MaxMembers is how many members a struct or a block may have, with those of
	// the structs in it at every depth. An array counts as one element.
	MaxMembers = scan.MaxMembers
)

// ErrNoShaderc is wrapped by the error of [New] if libshaderc cannot be loaded.
var ErrNoShaderc = errors.New("compiling GLSL needs libshaderc")

// Options adjust a [Compiler]. The zero value is ready to use.
type Options struct {
	// Defines holds macros, by name, that every source starts with.
	Defines map[string]string
	// IncludeDirs are searched, in order, for an #include that is not beside
	// the including file. They are paths of the same kind as the source's.
	IncludeDirs []string
	// Debug keeps source text and line numbers for graphics debuggers.
	Debug bool
	// Library is the path of libshaderc. The default is the value of
	// SINTER_SHADERC or, if that is empty, the system's copy. Where none can be
	// loaded, or the path is glslc's, that program is run for each file, which
	// is a hundred times slower.
	Library string
	// OnRead, if set, is told the path of each file that [Compiler.CompileFile]
	// opens, includes too. It is called concurrently.
	OnRead func(path string)
}

// Compiler compiles GLSL. All its methods may be called concurrently. Keep one
// for the life of the program: it needs no closing.
type Compiler struct {
	library *shaderc.Library
	macros  []shaderc.Macro
	dirs    []string
	debug   bool
	onRead  func(path string)
}

var macroName = lazy.Regexp(`^[A-Za-z_]\w*(\([\w, ]*\))?$`)

// New loads libshaderc and returns a compiler.
func New(options Options) (*Compiler, error) {
	c := &Compiler{dirs: slices.Clone(options.IncludeDirs), debug: options.Debug, onRead: options.OnRead}
	for _, name := range slices.Sorted(maps.Keys(options.Defines)) {
		value := options.Defines[name]
		if !macroName().MatchString(name) || strings.HasPrefix(name, "GL_") {
			return nil, fmt.Errorf("%q cannot be the name of a macro", name)
		}
		if strings.ContainsAny(value, "\x00\r\n") || strings.HasSuffix(value, `\`) {
			return nil, fmt.Errorf("the value of the macro %s must be one line of text", name)
		}
		c.macros = append(c.macros, shaderc.Macro{Name: name, Value: value})
	}
	var err error
	if c.library, err = shaderc.Open(options.Library); err != nil {
		return nil, fmt.Errorf("%w: install the Vulkan SDK or your system's glslc package, or set SINTER_SHADERC to a copy (%w)", ErrNoShaderc, err)
	}
	return c, nil
}

// Compile compiles the file at a path of fsys. It reads that file and every
// include through fsys.Open, each once, and refuses a path that leads outside.
// A path under "sinter/" that fsys lacks is a built-in file.
//
// The error for a fault in the sources is an [ErrorList].
func (c *Compiler) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	// A material loader says so when a newer save has made the module useless.
	if s, ok := fsys.(interface{ Context() context.Context }); ok {
		stoppable := *c
		stoppable.library = c.library.Until(s.Context())
		c = &stoppable
	}
	return c.compile(fsTree{fsys}, name)
}

// CompileFile is [Compiler.Compile] for a path of the operating system, as a
// command line wants it: includes may use ".." and absolute paths, so it is not
// for sources from strangers.
func (c *Compiler) CompileFile(path string) (*spirv.Module, error) {
	return c.compile(reportingTree{newOSTree(path), c.onRead}, path)
}

// reportingTree tells onRead, unless that is nil, of each file that it opens.
type reportingTree struct {
	tree
	onRead func(path string)
}

func (t reportingTree) open(path string) (fs.File, error) {
	f, err := t.tree.open(path)
	if err == nil && t.onRead != nil {
		t.onRead(path)
	}
	return f, err
}

func (c *Compiler) compile(t tree, name string) (*spirv.Module, error) {
	files, err := newFileSet(t, c.dirs, name)
	if err != nil {
		return nil, err
	}
	u := &unit{Compiler: c, files: files}
	if err := u.scan(); err != nil {
		return nil, err
	}
	for {
		compiled, standIns, err := u.compileWithOpenSize()
		if err != nil {
			return nil, err
		}
		m, err := u.makeLinkable(compiled, standIns)
		if err == nil || u.callAll {
			return m, err
		}
		u.callAll = true
	}
}
