package material

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// reader takes typed values out of one TOML file. After a fault it goes on with
// a zero value, so that one run finds them all.
type reader struct {
	problems
	file string
}

// fields says what to do with each key that a table may have.
type fields map[string]func(*tomltree.Node)

func (r *reader) at(n *tomltree.Node) place { return place{r.file, n.Line} }

func (r *reader) errorf(n *tomltree.Node, format string, args ...any) {
	r.addf(r.at(n), format, args...)
}

func (r *reader) mistyped(n *tomltree.Node, want string) {
	name := n.Key
	if name == "" {
		name = "this entry"
	}
	r.errorf(n, "%s must be %s, not %s", name, want, values.Describe(n.Value))
}

func (r *reader) table(n *tomltree.Node, what string, known fields) {
	if !n.IsTable() {
		r.mistyped(n, "a table")
		return
	}
	for _, entry := range n.Children {
		if read, ok := known[entry.Key]; ok {
			read(entry)
		} else {
			r.errorf(entry, "unknown key %q in %s%s", entry.Key, what, spell.Choices(entry.Key, slices.Sorted(maps.Keys(known))))
		}
	}
}

// tables returns the entries of an array of tables.
func (r *reader) tables(n *tomltree.Node) []*tomltree.Node {
	if !n.IsList() {
		r.errorf(n, "write [[%s]], with two brackets, before each %[1]s", n.Key)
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
		r.errorf(n, "the path is empty")
	case strings.ContainsAny(text, "\b\t\n\f\r\x1b"):
		r.errorf(n, `the path %q holds a control character; between double quotes, write / for \`, text)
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
	v, err := wholeNumber(n.Value, least, most)
	if err != nil {
		r.errorf(n, "%s %w", n.Key, err)
	}
	return v
}

// word returns the position of n's value among words.
func (r *reader) word(n *tomltree.Node, words string) int {
	i, err := wordIndex(n.Value, words)
	if err != nil {
		r.errorf(n, "%s", strings.TrimSpace(n.Key+" "+err.Error()))
	}
	return i
}

// version reports whether this release can read the file.
func (r *reader) version(root *tomltree.Node) bool {
	n := root.Get("version")
	if n == nil {
		return true
	}
	if v := r.integer(n, 1, math.MaxInt32); v > FormatVersion {
		r.errorf(n, "the file is of format version %d, and this release reads up to %d; upgrade Sinter", v, FormatVersion)
		return false
	}
	return true
}

// params returns the reader of a table of values, which it adds to into by
// dotted names, with their paths made relative to the root.
func (r *reader) params(into *map[string]any, where origins) func(*tomltree.Node) {
	var add func(prefix string, table *tomltree.Node)
	add = func(prefix string, table *tomltree.Node) {
		for _, n := range table.Children {
			if n.IsTable() {
				add(prefix+n.Key+".", n)
				continue
			}
			name := valueName(prefix+n.Key, n.Value)
			if first, ok := where[origin{"params", name}]; ok {
				r.errorf(n, "%s is already set on line %d", name, first.line)
			}
			(*into)[name], where[origin{"params", name}] = r.rebase(name, n), r.at(n)
		}
	}
	return func(n *tomltree.Node) {
		if !n.IsTable() {
			r.mistyped(n, "a table")
			return
		}
		if *into == nil {
			*into = make(map[string]any, len(n.Children))
		}
		add("", n)
	}
}

// rebase returns a value with its image paths made relative to the root. A
// string is a path unless it is a colour, a built-in image or a setting's word.
func (r *reader) rebase(name string, n *tomltree.Node) any {
	switch value := n.Value.(type) {
	case string:
		if isColor(value) || builtinTexel(value) != nil || value == "" || isSamplerSetting(name) {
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
