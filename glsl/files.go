package glsl

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/shaders"
)

const builtInPrefix = "sinter/"

// file is one source, read and decoded.
type file struct {
	*scan.File
	path     string // what errors call it
	recorded string // what the module calls it
	// label is what the compiler calls it. Unlike a path, it cannot be mistaken
	// for other parts of a message or a #line directive, and any system takes it
	// as the name of a file.
	label   string
	number  int // its position in fileSet.list
	text    string
	builtIn bool
}

// fileSet holds the files of one compile. It reads each once, so that every
// pass sees the same text even while an editor is saving.
type fileSet struct {
	tree    tree
	dirs    []string
	list    []*file // the root first
	byLabel map[string]*file
	byID    map[string]*file
	found   map[request]answer
	bytes   int // in list
	// failure is why an #include failed. It ends the compile.
	failure error
	// sites is filled by snapshot.
	sites map[string]site
}

type request struct {
	from   *file
	name   string
	angled bool
}

type answer struct {
	file *file
	err  error
}

// newFileSet reads the root and every file that an #include names, whatever #if
// it is under. A failure counts only once the preprocessor follows that #include.
func newFileSet(t tree, dirs []string, name string) (*fileSet, error) {
	s := &fileSet{tree: t, dirs: dirs, byLabel: map[string]*file{}, byID: map[string]*file{}, found: map[request]answer{}}
	if _, err := s.search([]string{"."}, forwardSlashes(name)); err != nil {
		return nil, ErrorList{{File: name, Message: err.Error(), cause: err}}
	}
	for i := 0; i < len(s.list); i++ {
		for _, include := range s.list[i].Includes {
			_, _ = s.find(request{s.list[i], include.Name, include.Angled})
		}
	}
	return s, nil
}

func (s *fileSet) root() *file { return s.list[0] }

func (s *fileSet) mentions(a, b string) bool {
	return slices.ContainsFunc(s.list, func(f *file) bool { return strings.Contains(f.text, a) || strings.Contains(f.text, b) })
}

// search loads name from the first of folders that has it, or else from the
// built-in files.
func (s *fileSet) search(folders []string, name string) (*file, error) {
	failure, builtIn := fs.ErrNotExist, []string{path.Clean(name)}
	for i, folder := range folders {
		p, err := s.tree.join(folder, name)
		if err != nil {
			if i == 0 {
				failure = err
			}
			continue
		}
		if f, err := s.load(s.tree, p, false); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return f, err
		}
		builtIn = append(builtIn, p)
	}
	for _, p := range builtIn {
		if strings.HasPrefix(p, builtInPrefix) {
			if f, err := s.load(fsTree{shaders.FS}, p, true); err == nil {
				return f, nil
			}
		}
	}
	return nil, failure
}

func (s *fileSet) load(t tree, p string, builtIn bool) (*file, error) {
	id := t.identity(p)
	if f := s.byID[id]; f != nil {
		return f, nil
	}
	text, err := readText(t, p, MaxSourceBytes-s.bytes)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // the caller names the file
	}
	if err != nil {
		return nil, err
	}
	s.bytes += len(text)
	f := &file{path: p, recorded: t.record(p), label: "[" + strconv.Itoa(len(s.list)) + "]", number: len(s.list), text: text, builtIn: builtIn}
	f.File = scan.ScanFile(f.label, text)
	s.list, s.byLabel[f.label], s.byID[id] = append(s.list, f), f, f
	return f, nil
}

var (
	errTooLarge = fmt.Errorf("the source is over the limit of %d MiB", MaxSourceBytes>>20)
	errTooMany  = fmt.Errorf("there are more than the limit of %d includes", MaxIncludes)
	errTooDeep  = fmt.Errorf("includes nest deeper than the limit of %d", MaxIncludeDepth)
)

// readText returns a file as UTF-8 with "\n" ending its lines.
func readText(t tree, path string, limit int) (string, error) {
	f, err := t.open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
		return "", errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", errTooLarge
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return "", err
	}
	if slices.Contains(data, 0) {
		return "", errors.New("not GLSL text and not SPIR-V: it holds NUL bytes; save GLSL as UTF-8")
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // glslang refuses an #include on a last line that has no end
	}
	return text, nil
}

// find returns the file that an #include names.
func (s *fileSet) find(r request) (*file, error) {
	if a, ok := s.found[r]; ok {
		return a.file, a.err
	}
	if len(s.found) >= MaxIncludes {
		return nil, errTooMany
	}
	name, folders := forwardSlashes(r.name), append(slices.Clip(s.dirs), s.tree.home())
	switch beside := path.Dir(r.from.path); {
	case strings.HasPrefix(name, builtInPrefix):
	case r.angled:
		folders = append(folders, s.tree.below(s.root().path)...)
	case r.from.builtIn:
		name = path.Join(beside, name)
	default:
		folders = append([]string{beside}, s.dirs...)
	}
	f, err := s.search(folders, name)
	if errors.Is(err, fs.ErrNotExist) {
		err = notFound(name, r.angled)
	}
	s.found[r] = answer{f, err}
	return f, err
}

func notFound(name string, angled bool) error {
	switch {
	case strings.HasPrefix(name, builtInPrefix):
	case angled:
		return fmt.Errorf(`%w in the root or an include folder; write "%s" for a path from this file`, fs.ErrNotExist, name)
	default:
		return fmt.Errorf("%w beside this one or in an include folder", fs.ErrNotExist)
	}
	known, _ := fs.Glob(shaders.FS, builtInPrefix+"*.glsl") // the pattern is valid
	if nearest := spell.Nearest(name, known); nearest != "" {
		return fmt.Errorf("%w; did you mean <%s>?", fs.ErrNotExist, nearest)
	}
	return fs.ErrNotExist
}

// includer returns the answer to #include for one pass over the root file.
func (s *fileSet) includer(v view) shaderc.Includer {
	p := &includePass{files: s, view: v, open: []*file{s.root()}, seen: map[*file]bool{s.root(): true}, bytes: len(s.root().text)}
	return func(name string, angled bool, depth int) (label, text string, err error) {
		if s.failure != nil {
			return "", "", errInclude
		}
		if label, text, err = p.include(name, angled, depth); err != nil {
			s.failure = cannotInclude(name, err)
			return "", "", errInclude
		}
		return label, text, nil
	}
}

func cannotInclude(name string, cause error) error {
	return fmt.Errorf(`cannot include "%s": %w`, name, cause)
}

// errInclude marks where in the compiler's log a fileSet's failure belongs.
var errInclude = errors.New("the include failed")

type includePass struct {
	files        *fileSet
	view         view
	open         []*file // by depth
	seen         map[*file]bool
	count, bytes int
}

func (p *includePass) include(name string, angled bool, depth int) (label, text string, err error) {
	p.open = p.open[:min(max(depth, 1), len(p.open))]
	f, err := p.files.find(request{p.open[len(p.open)-1], name, angled})
	if err != nil {
		return "", "", err
	}
	p.open = append(p.open, f)
	text = p.view.ending
	if !f.Once || !p.seen[f] {
		text = p.files.included(f, p.view, nil)
		p.bytes += len(f.text)
	}
	p.seen[f] = true
	p.count++
	switch {
	case depth > MaxIncludeDepth:
		return "", "", p.tooDeep()
	case p.count > MaxIncludes:
		return "", "", errTooMany
	case p.bytes > MaxSourceBytes:
		return "", "", errTooLarge
	}
	return f.label, text, nil
}

// tooDeep names the cycle, if there is one. A file may well be open twice for a
// while, until its guard stops it.
func (p *includePass) tooDeep() error {
	last := len(p.open) - 1
	for i := last - 1; i >= 0; i-- {
		if p.open[i] == p.open[last] {
			return cycleError(p.open[i:])
		}
	}
	return errTooDeep
}

func cycleError(cycle []*file) error {
	paths := make([]string, len(cycle))
	for i, f := range cycle {
		paths[i] = f.path
	}
	return fmt.Errorf("include cycle: %s; break it, or add #pragma once", strings.Join(paths, " -> "))
}
