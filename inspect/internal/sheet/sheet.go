// Package sheet edits the text of a material file: its values and its stack of
// layers. It also merges two versions of one.
//
// It knows how a material is written, and nothing of shaders. Whether a value
// suits its parameter shows when the text is linked.
package sheet

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/tomledit"
)

// Sheet is a material file. It is for one goroutine. After an error it may hold part of a change.
type Sheet struct {
	name string
	file *tomledit.File
}

// Parse reads a file, whose name is its path from the root.
func Parse(name string, data []byte) (*Sheet, error) {
	file, err := tomledit.Parse(data, "layer")
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	s := &Sheet{name, file}
	seen := map[string]bool{}
	for _, layer := range s.names() {
		if layer == "" || seen[layer] {
			return nil, fmt.Errorf("%s: each layer needs a name of its own, and %q is not one", name, layer)
		}
		seen[layer] = true
	}
	return s, nil
}

// Bytes returns the file. It is never nil.
func (s *Sheet) Bytes() []byte { return s.file.Bytes() }

// Text returns the file as UTF-8.
func (s *Sheet) Text() string { return s.file.Text() }

// names lists the layers that the file has tables for, in its order.
func (s *Sheet) names() []string {
	names := make([]string, s.file.Len())
	for i := range names {
		names[i], _ = s.file.Get(tomledit.Table(i), "name").(string)
		if shader, _ := s.file.Get(tomledit.Table(i), "shader").(string); names[i] == "" && shader != "" {
			names[i] = defaultName(shader)
		}
	}
	return names
}

func defaultName(shader string) string {
	name, _, _ := strings.Cut(path.Base(strings.ReplaceAll(shader, `\`, "/")), ".")
	return name
}

// table returns a layer's table. It reports false if the file has none.
func (s *Sheet) table(layer string) (tomledit.Table, bool) {
	i := slices.Index(s.names(), layer)
	return tomledit.Table(i), i >= 0
}

// ownTable returns a layer's table, and adds one for a layer that is inherited.
func (s *Sheet) ownTable(layer string) (tomledit.Table, error) {
	if t, ok := s.table(layer); ok {
		return t, nil
	}
	t := tomledit.Table(s.file.Len())
	return t, s.file.Append("name", layer)
}

// dropIfEmpty removes the table of an inherited layer that says nothing any more, unless it has a comment.
func (s *Sheet) dropIfEmpty(layer string) error {
	t, ok := s.table(layer)
	if !ok || len(s.file.Leaves(t)) > 1 || s.file.Get(t, "name") == nil || strings.Contains(s.file.Source(t), "#") {
		return nil
	}
	return s.file.Remove(t)
}

// Relative returns a path from the root as the file has to write it.
func (s *Sheet) Relative(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "sinter/") || IsBuiltinImage(name) || name == "" || path.IsAbs(name) {
		return name
	}
	up := ""
	name = path.Clean(name)
	for dir := path.Dir(s.name); dir != "."; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			name = rest
			break
		}
		up += "../"
	}
	if up == "" && (strings.HasPrefix(name, "sinter/") || strings.HasPrefix(name, "#") || IsBuiltinImage(name)) {
		return "./" + name
	}
	return up + name
}

// BuiltinImages lists the names that stand for images of one texel.
func BuiltinImages() []string { return []string{"white", "black", "transparent", "flat-normal"} }

// IsBuiltinImage reports whether a name is one of [BuiltinImages].
func IsBuiltinImage(name string) bool { return slices.Contains(BuiltinImages(), name) }
