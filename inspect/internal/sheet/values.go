package sheet

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/tomledit"
)

// Param is a parameter, or a part of one.
type Param struct {
	// Layer is "" for a library's or a main module's, whose Name then starts with that of its module.
	Layer, Name string
	Kind        Kind
}

// Kind says how a parameter is written.
type Kind uint8

// The kinds.
const (
	Uniform Kind = iota
	Constant
	Image
	// Opacity is the layer's own, which has a key outside its params.
	Opacity
)

// FullName returns the name that a material knows the parameter by.
func (p Param) FullName() string {
	if p.Layer == "" {
		return p.Name
	}
	return p.Layer + "." + p.Name
}

// Names returns the one full name of a parameter that has several, such as
// "paint.opacity" and "paint.@opacity". It returns any other name as it is.
type Names func(name string) string

// Covers reports whether a name is another, or that of a part of it.
func Covers(whole, name string) bool {
	rest, found := strings.CutPrefix(name, whole)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// given is a leaf that gives a value to a parameter.
type given struct {
	table tomledit.Table
	path  tomledit.Path
	name  string
}

// isMaskSource reports a leaf without which its layer's mask would be none.
func (g given) isMaskSource() bool {
	return g.table != tomledit.Root && (slices.Equal(g.path, tomledit.Path{"mask"}) || slices.Equal(g.path, tomledit.Path{"mask", "file"}))
}

// nameOf returns the full name of the parameter that a leaf sets, or "". A leaf
// of the root has no layer. The names of a layer's blend are the marked ones.
func nameOf(layer string, leaf tomledit.Leaf) string {
	isValues := func(key string) bool { return key == "params" || key == "constants" }
	keys := leaf.Path
	switch {
	case isValues(keys[0]):
		keys = keys[1:]
	case layer == "":
		return ""
	case keys[0] == "opacity":
		keys = tomledit.Path{"@opacity"}
	case keys[0] != "mask":
		return ""
	case len(keys) == 1 || keys[1] == "file":
		keys = tomledit.Path{"@mask"}
	case keys[1] == "scale":
		keys = tomledit.Path{"@maskScale"}
	case keys[1] == "offset":
		keys = tomledit.Path{"@maskOffset"}
	case isValues(keys[1]):
		keys = slices.Concat(tomledit.Path{"@mask"}, keys[2:])
	default:
		return ""
	}
	name := Param{Layer: layer, Name: strings.Join(keys, ".")}.FullName()
	if text, isText := leaf.Value.(string); isText && (!strings.HasPrefix(text, "#") || strings.Contains(text, ".")) {
		return strings.TrimSuffix(name, ".file")
	}
	return name
}

// givens lists the file's values, each after those that it overrides.
func (s *Sheet) givens(names Names) (list []given) {
	add := func(t tomledit.Table, layer string) {
		leaves := s.file.Leaves(t)
		for _, isParams := range []bool{false, true} {
			for _, leaf := range leaves {
				name := nameOf(layer, leaf)
				if name != "" && isParams == (leaf.Path[0] != "mask" && leaf.Path[0] != "opacity") {
					list = append(list, given{t, leaf.Path, names(name)})
				}
			}
		}
	}
	for i, layer := range s.names() {
		add(tomledit.Table(i), layer)
	}
	add(tomledit.Root, "")
	return list
}

// Given lists the full names of what the file gives values to and [Sheet.Reset] would take out.
func (s *Sheet) Given(names Names) (list []string) {
	for _, g := range s.givens(names) {
		if !g.isMaskSource() {
			list = append(list, g.name)
		}
	}
	return list
}

// Set gives a parameter a value, where the file has it if it does. An image's path is from the root.
func (s *Sheet) Set(p Param, value any, names Names) error {
	if file, isText := value.(string); isText && p.Kind == Image {
		value = s.Relative(file)
	}
	name := names(p.FullName())
	var exact, whole *given
	var parts []given
	for _, g := range s.givens(names) {
		switch {
		case g.name == name:
			exact = &g
		case Covers(g.name, name):
			whole = &g
		case Covers(name, g.name) && (p.Kind != Image || g.name == name+".faces"): // a new image keeps its settings
			parts = append(parts, g)
		}
	}
	for _, part := range parts {
		if err := s.file.Delete(part.table, part.path); err != nil {
			return err
		}
	}
	// The root's values replace a layer's, parts and all.
	isAtRoot := p.Layer == "" || whole != nil && whole.table == tomledit.Root
	if exact != nil && (!isAtRoot || exact.table == tomledit.Root) {
		return s.file.Set(exact.table, exact.path, tomledit.Spell(value))
	}
	if isAtRoot {
		return s.add(tomledit.Root, p.FullName(), p.Kind, value)
	}
	t, err := s.ownTable(p.Layer)
	if err != nil {
		return err
	}
	if p.Kind == Opacity {
		return s.file.Set(t, tomledit.Path{"opacity"}, tomledit.Spell(value))
	}
	return s.add(t, p.Name, p.Kind, value)
}

// add writes a value that a table does not have yet.
func (s *Sheet) add(t tomledit.Table, name string, kind Kind, value any) error {
	path := tomledit.Path{"params"}
	if kind == Constant {
		path[0] = "constants"
	}
	for key, rest, more := "", name, true; more; {
		key, rest, more = strings.Cut(rest, ".")
		there := s.file.Get(t, slices.Concat(path, tomledit.Path{key})...)
		_, isTable := there.(map[string]any)
		if more && there != nil && !isTable { // a whole value is in the way of a table of its parts
			key, more = key+"."+rest, false
		}
		path = append(path, key)
		if !more && isTable && kind == Image {
			path = append(path, "file")
		}
	}
	return s.file.Set(t, path, tomledit.Spell(value))
}

// Reset takes out the file's values for a parameter and its parts, so that it has
// the inherited one or its default.
func (s *Sheet) Reset(p Param, names Names) error {
	name := names(p.FullName())
	for _, g := range s.givens(names) {
		if !Covers(name, g.name) || g.isMaskSource() {
			continue
		}
		if err := s.file.Delete(g.table, g.path); err != nil {
			return err
		}
	}
	return s.dropIfEmpty(p.Layer)
}
