package toml

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
)

// Kind is a sort of TOML value.
type Kind uint8

// The kinds.
const (
	Text    Kind = iota
	Path         // a string, relative to its file
	Word         // one of Words, in any letter case
	Flag         // a boolean
	Number       // any finite number
	Integer      // from Min to Max
	Table        // with Keys
	Values       // a table of parameters, whose names and types the shaders give
	List         // of Of[0]
	Either       // any of Of
)

// Type says what a value may be.
type Type struct {
	Kind     Kind
	Words    []string
	Min, Max int
	Keys     []Key
	Of       []Type
}

// Key is one that a table may have.
type Key struct {
	Name string
	Type Type
}

// MaterialType describes a material file, from the tables that read one.
func MaterialType() Type { return materialKeys.describe() }

// TemplateType describes a template file, from the tables that read one.
func TemplateType() Type { return templateKeys.describe() }

// value is a type, and how to read it as a V.
type value[V any] struct {
	Type
	read func(*reader, *tomltree.Node) V
}

// field is a key, and how to read it into a T.
type field[T any] struct {
	Key
	read func(*reader, *tomltree.Node, *T)
}

// keys is all that a table may have.
type keys[T any] []field[T]

// key returns a field whose value goes to a place in a T.
func key[T, V any](name string, v value[V], at func(*T) *V) field[T] {
	return field[T]{Key{name, v.Type}, func(r *reader, n *tomltree.Node, into *T) { *at(into) = v.read(r, n) }}
}

// within returns the fields of a part of a T.
func within[T, Part any](fields keys[Part], at func(*T) *Part) keys[T] {
	var all keys[T]
	for _, f := range fields {
		all = append(all, field[T]{f.Key, func(r *reader, n *tomltree.Node, into *T) { f.read(r, n, at(into)) }})
	}
	return all
}

// readElsewhere returns a field that the table's reader passes over.
func readElsewhere[T any](name string, t Type) field[T] {
	return field[T]{Key{name, t}, func(*reader, *tomltree.Node, *T) {}}
}

func (k keys[T]) describe() Type {
	t := Type{Kind: Table}
	for _, f := range k {
		t.Keys = append(t.Keys, f.Key)
	}
	return t
}

func (k keys[T]) has(name string) bool {
	return slices.ContainsFunc(k, func(f field[T]) bool { return f.Name == name })
}

func (k keys[T]) names() []string {
	var names []string
	for _, f := range k {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return names
}

// read fills a T from a table, which errors call what. explain, if not nil, may
// give a better message for an unknown key, or "".
func (k keys[T]) read(r *reader, table *tomltree.Node, what string, into *T, explain func(key string) string) {
	if !table.IsTable() {
		r.mistyped(table, "a table")
		return
	}
	for _, n := range table.Children {
		i := slices.IndexFunc(k, func(f field[T]) bool { return f.Name == n.Key })
		switch {
		case i >= 0:
			k[i].read(r, n, into)
		case explain != nil && explain(n.Key) != "":
			r.refuse(n, "%s", explain(n.Key))
		default:
			r.refuse(n, "unknown key %q in %s%s", n.Key, what, spell.Choices(n.Key, k.names()))
		}
	}
}

var (
	textValue   = value[string]{Type{Kind: Text}, (*reader).text}
	pathValue   = value[string]{Type{Kind: Path}, (*reader).path}
	flagValue   = value[bool]{Type{Kind: Flag}, (*reader).flag}
	numberValue = value[float32]{Type{Kind: Number}, (*reader).number}
)

func integer[V ~int | ~uint8 | ~uint32](least, most int) value[V] {
	return value[V]{Type{Kind: Integer, Min: least, Max: most}, func(r *reader, n *tomltree.Node) V { return V(r.integer(n, least, most)) }}
}

// word reads one of some words as its position among them.
func word[V ~uint8](words string) value[V] {
	return value[V]{Type{Kind: Word, Words: strings.Fields(words)}, func(r *reader, n *tomltree.Node) V { return V(r.word(n, words)) }}
}

func converted[V, W any](v value[V], convert func(V) W) value[W] {
	return value[W]{v.Type, func(r *reader, n *tomltree.Node) W { return convert(v.read(r, n)) }}
}

// optional reads a value for a field that is nil while its key is absent.
func optional[V any](v value[V]) value[*V] { return converted(v, func(read V) *V { return &read }) }

func either(types ...Type) Type { return Type{Kind: Either, Of: types} }

func listOf(element Type) Type { return Type{Kind: List, Of: []Type{element}} }

// oneOrList is the type of what [oneOrMore] takes.
func oneOrList(element Type) Type { return either(element, listOf(element)) }

// tablesOf reads an array of tables.
func tablesOf[V any](table value[V]) value[[]V] {
	return value[[]V]{listOf(table.Type), func(r *reader, list *tomltree.Node) (all []V) {
		for _, n := range r.tables(list) {
			all = append(all, table.read(r, n))
		}
		return all
	}}
}
