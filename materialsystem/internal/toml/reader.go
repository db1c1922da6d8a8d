package toml

import (
	"math"
	"strings"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// reader takes typed values out of one TOML file. After a fault it goes on with
// a zero value, so that one run finds them all.
type reader struct {
	fault.List
	file string
	// isRegistered reports whether a template is one made in Go, whose name is no path.
	isRegistered func(template string) bool
}

func (r *reader) at(n *tomltree.Node) fault.Place { return fault.Place{File: r.file, Line: n.Line} }

func (r *reader) refuse(n *tomltree.Node, format string, args ...any) {
	r.Addf(r.at(n), format, args...)
}

func (r *reader) mistyped(n *tomltree.Node, want string) {
	name := n.Key
	if name == "" {
		name = "this entry"
	}
	r.refuse(n, "%s must be %s, not %s", name, want, values.Describe(n.Value))
}

// tables returns the entries of an array of tables.
func (r *reader) tables(n *tomltree.Node) []*tomltree.Node {
	if !n.IsList() {
		r.refuse(n, "write [[%s]], with two brackets, before each %[1]s", n.Key)
		return nil
	}
	return n.Children
}

// oneOrMore returns a list's elements, or a lone value as a list.
func oneOrMore(n *tomltree.Node) []*tomltree.Node {
	if n.IsList() {
		return n.Children
	}
	return []*tomltree.Node{n}
}

func (r *reader) text(n *tomltree.Node) string {
	text, ok := n.Value.(string)
	if !ok {
		r.mistyped(n, "a string")
	}
	return text
}

func (r *reader) path(n *tomltree.Node) string {
	text := r.text(n)
	switch {
	case n.Value == "":
		r.refuse(n, "the path is empty")
	case strings.ContainsAny(text, "\b\t\n\f\r\x1b"):
		r.refuse(n, `the path %q holds a control character; between double quotes, write / for \`, text)
	}
	model, part, isReference := gltffile.Cut(text)
	if isReference {
		return paths.RelativeTo(r.file, model) + "#" + part
	}
	return paths.RelativeTo(r.file, text)
}

func (r *reader) flag(n *tomltree.Node) bool {
	flag, ok := n.Value.(bool)
	if !ok {
		r.mistyped(n, "true or false")
	}
	return flag
}

func (r *reader) number(n *tomltree.Node) float32 {
	switch v := n.Value.(type) {
	case int64:
		return float32(v)
	case float64:
		if math.Abs(v) <= math.MaxFloat32 {
			return float32(v)
		}
	}
	r.mistyped(n, "a finite number")
	return 0
}

func (r *reader) integer(n *tomltree.Node, least, most int) int {
	v, err := WholeNumber(n.Value, least, most)
	if err != nil {
		r.refuse(n, "%s %w", n.Key, err)
	}
	return v
}

// word returns the position of n's value among words.
func (r *reader) word(n *tomltree.Node, words string) int {
	i, err := WordIndex(n.Value, words)
	if err != nil {
		r.refuse(n, "%s", strings.TrimSpace(n.Key+" "+err.Error()))
	}
	return i
}

// version reports whether this release can read the file.
func (r *reader) version(root *tomltree.Node) bool {
	n := root.Get("version")
	if n == nil {
		return true
	}
	if v := r.integer(n, 1, math.MaxInt32); v > pack.FormatVersion {
		r.refuse(n, "the file is of format version %d, and this release reads up to %d; upgrade Sinter", v, pack.FormatVersion)
		return false
	}
	return true
}

// params adds a table of values to into by dotted names, with their paths made relative to the root.
func (r *reader) params(into map[string]any, where Origins, prefix string, table *tomltree.Node) {
	for _, n := range table.Children {
		if n.IsTable() {
			r.params(into, where, prefix+n.Key+".", n)
			continue
		}
		name := ValueName(prefix+n.Key, n.Value)
		if first, ok := where[Origin{"params", name}]; ok {
			r.refuse(n, "%s is already set on line %d", name, first.Line)
		}
		into[name] = r.rebase(name, n)
		where[Origin{"params", name}] = r.at(n)
	}
}

// rebase returns a value with its image paths made relative to the root. A
// string is a path unless it is a colour, a built-in image or a setting's word.
func (r *reader) rebase(name string, n *tomltree.Node) any {
	switch value := n.Value.(type) {
	case string:
		if IsColor(value) || paths.BuiltinTexel(value) != nil || value == "" || isSamplerSetting(name) {
			return value
		}
		return r.path(n)
	case []any:
		list := make([]any, len(value))
		for i, element := range n.Children {
			list[i] = r.rebase(name, element)
		}
		return list
	case map[string]any:
		table := make(map[string]any, len(value))
		for _, entry := range n.Children {
			table[entry.Key] = r.rebase(name+"."+entry.Key, entry)
		}
		return table
	}
	return n.Value
}
