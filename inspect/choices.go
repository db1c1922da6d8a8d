package inspect

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/spirv"
)

// choice is a file to pick. A page also takes a path that is typed, so the lists need not be complete.
type choice struct {
	Path  string `json:"path"`
	About string `json:"about,omitempty"`
}

// maxEntries bounds a walk, since a root may be a whole game's folder.
const maxEntries = 200_000

// filesWith lists the files that have one of some extensions, but for hidden ones. fsys may be nil.
func filesWith(ctx context.Context, fsys fs.FS, extensions ...string) (names []string) {
	if fsys == nil {
		return nil
	}
	entries := 0
	_ = fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		entries++
		switch {
		case entries > maxEntries || ctx.Err() != nil:
			return fs.SkipAll
		case err != nil || name == ".": // a folder that cannot be read offers nothing
		case e.IsDir() && strings.HasPrefix(e.Name(), "."):
			return fs.SkipDir
		case !e.IsDir() && !strings.HasPrefix(e.Name(), ".") && slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (in *Inspector) imageChoices(ctx context.Context, _ request) ([]choice, error) {
	var choices []choice
	files := filesWith(ctx, in.system.FS(), ".png", ".jpg", ".jpeg", ".ktx2", ".dds", ".hdr", ".tga", ".webp", ".tif", ".tiff", ".bmp")
	for _, name := range append(sheet.BuiltinImages(), files...) {
		choices = append(choices, choice{Path: name})
	}
	return choices, ctx.Err()
}

// layerChoices lists the shaders that define one of a material's hooks: the game's, and then the built-in ones.
func (in *Inspector) layerChoices(ctx context.Context, r request) ([]choice, error) {
	_, linked, err := in.loadedMaterial(r)
	if err != nil {
		return nil, err
	}
	hooks := linked.Template.Hooks
	defines := definitionOf(hooks)
	choices := []choice{}
	seen := map[string]bool{}
	// A source sorts before its compiled module, which stands for it in a pack.
	for _, file := range slices.Concat(filesWith(ctx, in.system.FS(), ".glsl", ".spv"), filesWith(ctx, shaders.FS, ".glsl")) {
		name := file
		if source := strings.TrimSuffix(file, ".spv"); path.Ext(source) != "" {
			name = source
		}
		if strings.HasPrefix(name, "sinter/") {
			name = strings.TrimSuffix(name, ".glsl")
		}
		if seen[name] || ctx.Err() != nil {
			continue
		}
		seen[name] = true
		data, _ := in.system.ReadFile(file) // one that cannot be read defines nothing
		if module, err := spirv.Parse(file, data); err == nil && exportsAny(module, hooks) {
			choices = append(choices, choice{Path: name})
		} else if versionLine.Match(data) && defines.Match(data) && !libraryLine.Match(data) {
			choices = append(choices, choice{name, firstSentence(data)})
		}
	}
	return choices, ctx.Err()
}

// Sources are only searched, since compiling all of a game's would take seconds.
var (
	versionLine  = regexp.MustCompile(`#[ \t]*version\b`)
	libraryLine  = regexp.MustCompile(`(?m)^// Library:`)
	firstComment = regexp.MustCompile(`(?m)(^//.*\n)+`)
)

func definitionOf(functions []string) *regexp.Regexp {
	quoted := make([]string, len(functions))
	for i, name := range functions {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return regexp.MustCompile(`(?m)^\s*\w+\s+(` + strings.Join(quoted, "|") + `)\s*\([^;{]*\{`)
}

func firstSentence(source []byte) string {
	const longest = 120
	comment := strings.ReplaceAll(string(firstComment.Find(source)), "//", " ")
	sentence, _, _ := strings.Cut(strings.Join(strings.Fields(comment), " ")+" ", ". ")
	runes := []rune(strings.TrimSpace(strings.TrimPrefix(sentence, "Layer:")))
	return string(runes[:min(len(runes), longest)])
}

func exportsAny(m *spirv.Module, functions []string) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if !spv.Decorates(in, spirv.DecorationLinkageAttributes) {
			continue
		}
		name, next := in.Text(3)
		if spirv.LinkageType(in.Word(next)) == spirv.LinkageTypeExport && slices.Contains(functions, name) {
			return true
		}
	}
	return false
}
