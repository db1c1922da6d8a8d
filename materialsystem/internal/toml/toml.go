// Package toml reads material files and template files, and writes the first.
//
// The keys of each table, their types and their allowed words are data, here and
// in state.go. The same tables read a file and describe it to editors ([Schema]).
package toml

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/reflect"
)

// MaxEngineSets is how many descriptor sets a template may give the engine.
const MaxEngineSets = 31

// File is a material, a template, or with neither, some other program's. With both,
// it is of the same kind as the file that it extends. It is usable, though
// incomplete, when it has faults. Its paths are from the root.
type File struct {
	Material *MaterialFile
	Template *TemplateFile
	Faults   error
}

// Common is what several kinds of table have.
type Common struct {
	// Params holds values by dotted names.
	Params  map[string]any
	Origins Origins
}

// MaterialFile is what a material file says.
type MaterialFile struct {
	Common
	Template, Extends     string
	Libraries, SkipPasses []string
	Layers                []LayerTable
	Order                 []string
	State                 State
}

// LayerTable is one [[layer]].
type LayerTable struct {
	Common
	Name, Shader string
	Disabled     bool
	Opacity      *float64
	Mask         *MaskTable
}

// TemplateFile is what a template file says.
type TemplateFile struct {
	Common
	Extends          string
	Hooks, Libraries []string
	EngineSets       *int
	Passes           []PassTable
}

// PassTable is one [[pass]].
type PassTable struct {
	Origins Origins
	Name    string
	Mains   []Main
	State   PassState
	// Overrides, if given, has a bit for each group of state that a material may change.
	Overrides *uint8
	Disabled  bool
}

// Main names the main module of one stage.
type Main struct {
	Stage  reflect.Stage
	Shader string
}

var materialKeys = append(keys[MaterialFile]{
	readElsewhere[MaterialFile]("version", versionType),
	key("template", value[string]{pathValue.typ, (*reader).templateName}, func(t *MaterialFile) *string { return &t.Template }),
	key("extends", pathValue, func(t *MaterialFile) *string { return &t.Extends }),
	listKey("libraries", pathValue, func(t *MaterialFile) (*[]string, Origins) { return &t.Libraries, t.Origins }),
	listKey("skip_passes", textValue, func(t *MaterialFile) (*[]string, Origins) { return &t.SkipPasses, t.Origins }),
	listKey("order", textValue, func(t *MaterialFile) (*[]string, Origins) { return &t.Order, t.Origins }),
	key("state", tableOf("state", stateKeys), func(t *MaterialFile) *State { return &t.State }),
	key("layer", tablesOf(value[LayerTable]{layerKeys.describe(), (*reader).layer}), func(t *MaterialFile) *[]LayerTable { return &t.Layers }),
}, within(valueKeys, func(t *MaterialFile) *Common { return &t.Common })...)

var layerKeys = append(keys[LayerTable]{
	key("name", textValue, func(t *LayerTable) *string { return &t.Name }),
	key("shader", pathValue, func(t *LayerTable) *string { return &t.Shader }),
	key("enabled", disabledValue, func(t *LayerTable) *bool { return &t.Disabled }),
	key("opacity", opacityValue, func(t *LayerTable) **float64 { return &t.Opacity }),
	key("mask", maskValue, func(t *LayerTable) **MaskTable { return &t.Mask }),
}, within(valueKeys, func(t *LayerTable) *Common { return &t.Common })...)

var templateKeys = append(keys[TemplateFile]{
	readElsewhere[TemplateFile]("version", versionType),
	key("extends", value[string]{pathValue.typ, (*reader).templateName}, func(t *TemplateFile) *string { return &t.Extends }),
	listKey("hooks", textValue, func(t *TemplateFile) (*[]string, Origins) { return &t.Hooks, t.Origins }),
	listKey("libraries", pathValue, func(t *TemplateFile) (*[]string, Origins) { return &t.Libraries, t.Origins }),
	key("engine_sets", optional(integer[int](0, MaxEngineSets)), func(t *TemplateFile) **int { return &t.EngineSets }),
	key("pass", tablesOf(value[PassTable]{passKeys.describe(), (*reader).pass}), func(t *TemplateFile) *[]PassTable { return &t.Passes }),
}, within(valueKeys, func(t *TemplateFile) *Common { return &t.Common })...)

var passKeys = append(keys[PassTable]{
	key("name", textValue, func(t *PassTable) *string { return &t.Name }),
	key("state", tableOf("state", passStateKeys), func(t *PassTable) *PassState { return &t.State }),
	key("enabled", disabledValue, func(t *PassTable) *bool { return &t.Disabled }),
	key("overrides", optional(value[uint8]{oneOrList(groupValue.typ), (*reader).groups}), func(t *PassTable) **uint8 { return &t.Overrides }),
}, mainKeys()...)

// valueKeys are two names for one table.
var valueKeys = keys[Common]{
	{keyType{"params", &valueType{kind: valuesKind}}, (*reader).values},
	{keyType{"constants", &valueType{kind: valuesKind}}, (*reader).values},
}

var (
	versionType   = &valueType{kind: integerKind, min: 1, max: pack.FormatVersion}
	disabledValue = converted(flagValue, func(on bool) bool { return !on })
	groupValue    = word[uint8](groupWords)
)

// Parse reads a file, or returns an error if it is not TOML or is from a later
// release. isRegistered reports whether a template's name is that of one made in Go.
func Parse(name string, text []byte, isRegistered func(template string) bool) (File, error) {
	var file File
	root, syntax := tomltree.Parse(text)
	if syntax != nil {
		return file, &fault.Error{File: name, Line: syntax.Line, Err: syntax}
	}
	if !isTemplate(root) && !isMaterial(root) {
		return file, nil
	}
	r := &reader{file: name, isRegistered: isRegistered}
	if !r.version(root) {
		return file, r.Err()
	}
	if isTemplate(root) {
		file.Template = r.template(root)
	} else {
		file.Material = &MaterialFile{Common: Common{Origins: r.originsOf(root)}}
		materialKeys.read(r, root, "a material", file.Material, nil)
	}
	file.Faults = r.Err()
	if couldBeEither(root) {
		file.Template = r.template(root) // with the same faults
	}
	return file, nil
}

func (r *reader) template(root *tomltree.Node) *TemplateFile {
	t := &TemplateFile{Common: Common{Origins: r.originsOf(root)}}
	templateKeys.read(r, root, "a template", t, nil)
	return t
}

func isTemplate(root *tomltree.Node) bool {
	hasList := func(key string) bool { return root.Get(key) != nil && root.Get(key).IsList() }
	if root.Get("extends") != nil && root.Get("layer") == nil && root.Get("template") == nil {
		return root.Get("pass") != nil || root.Get("hooks") != nil || root.Get("engine_sets") != nil
	}
	return root.Get("template") == nil && root.Get("extends") == nil && (hasList("pass") || hasList("hooks"))
}

// couldBeEither reports a file that extends another, with only keys that both kinds of file have.
func couldBeEither(root *tomltree.Node) bool {
	return root.Get("extends") != nil && !slices.ContainsFunc(root.Children, func(n *tomltree.Node) bool {
		return !materialKeys.has(n.Key) || !templateKeys.has(n.Key)
	})
}

// isMaterial allows for misspelling, so that a slip does not hide a file from a check.
func isMaterial(root *tomltree.Node) bool {
	keys := []string{"template", "extends", "layer"}
	return slices.ContainsFunc(root.Children, func(n *tomltree.Node) bool {
		if slices.Contains(keys, n.Key) {
			return true
		}
		near := spell.Nearest(n.Key, keys)
		return near != "" && (near == "layer" && n.IsList() || near != "layer" && !n.IsTable())
	})
}

// originsOf starts the origins of a table with the table itself and its keys.
func (r *reader) originsOf(table *tomltree.Node) Origins {
	where := Origins{{}: r.at(table)}
	for _, n := range table.Children {
		where[Origin{Key: n.Key}] = r.at(n)
	}
	return where
}

// listKey returns a field of one or more strings, which notes where each was written.
func listKey[T any](name string, element value[string], at func(*T) (*[]string, Origins)) field[T] {
	return field[T]{keyType{name, oneOrList(element.typ)}, func(r *reader, list *tomltree.Node, into *T) {
		texts, where := at(into)
		*texts = []string{} // an empty list is not an absent one
		for _, n := range oneOrMore(list) {
			text := element.read(r, n)
			*texts = append(*texts, text)
			where[Origin{name, text}] = r.at(n)
		}
	}}
}

func (r *reader) templateName(n *tomltree.Node) string {
	if name := r.text(n); r.isRegistered(name) {
		return name
	}
	return r.path(n)
}

func (r *reader) values(n *tomltree.Node, into *Common) {
	if !n.IsTable() {
		r.mistyped(n, "a table")
		return
	}
	if into.Params == nil {
		into.Params = make(map[string]any, len(n.Children))
	}
	r.params(into.Params, into.Origins, "", n)
}

func (r *reader) layer(table *tomltree.Node) LayerTable {
	l := LayerTable{Common: Common{Origins: r.originsOf(table)}}
	layerKeys.read(r, table, "a layer", &l, func(key string) string {
		if spell.Nearest(key, layerKeys.names()) != "" {
			return ""
		}
		return cmp.Or(misplaced(key, "layer", "template", "extends", "libraries", "skip_passes", "order", "state"),
			fmt.Sprintf("unknown key %q in a layer, which takes name, shader, params, constants, opacity, mask and enabled; for a parameter, write params = { %[1]s = ... }", key))
	})
	return l
}

func (r *reader) pass(table *tomltree.Node) PassTable {
	p := PassTable{Origins: r.originsOf(table)}
	passKeys.read(r, table, "a pass", &p, func(key string) string { return misplaced(key, "pass", "extends", "hooks", "libraries", "engine_sets") })
	return p
}

// misplaced explains a top-level key that TOML has put in the table above it. For any other it returns "".
func misplaced(key, header string, topLevel ...string) string {
	if !slices.Contains(topLevel, key) {
		return ""
	}
	return fmt.Sprintf("%s is for the whole file, but here it belongs to a [[%s]]; move it above the first one", key, header)
}

func (r *reader) groups(list *tomltree.Node) (bits uint8) {
	for _, n := range oneOrMore(list) {
		bits |= 1 << groupValue.read(r, n)
	}
	return bits
}
