package toml

import (
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
)

// kind is a sort of TOML value.
type kind uint8

const (
	textKind    kind = iota
	pathKind         // a string, relative to its file
	wordKind         // one of words, in any letter case
	lettersKind      // a string of any of words, which are letters, in any case
	flagKind         // a boolean
	falseKind        // false, which stands for "none"
	numberKind       // from min to max
	integerKind      // from min to max
	tableKind        // with keys
	valuesKind       // a table of parameters, whose names and types the shaders give
	listKind         // of of[0]; with from min to max elements, unless max is 0
	eitherKind       // any of of
)

// valueType says what a value may be.
type valueType struct {
	kind     kind
	words    []string
	min, max float64
	keys     []keyType
	required string // a key that the table must have, if any
	of       []*valueType
}

// keyType is a key that a table may have.
type keyType struct {
	name string
	typ  *valueType
}

// value is a type, and how to read it as a V.
type value[V any] struct {
	typ  *valueType
	read func(*reader, *tomltree.Node) V
}

// field is a key, and how to read it into a T.
type field[T any] struct {
	keyType
	read func(*reader, *tomltree.Node, *T)
}

// keys is all that a table may have.
type keys[T any] []field[T]

// key returns a field whose value goes to a place in a T.
func key[T, V any](name string, v value[V], at func(*T) *V) field[T] {
	return field[T]{keyType{name, v.typ}, func(r *reader, n *tomltree.Node, into *T) { *at(into) = v.read(r, n) }}
}

// within returns the fields of a part of a T.
func within[T, Part any](fields keys[Part], at func(*T) *Part) keys[T] {
	all := make(keys[T], 0, len(fields))
	for _, f := range fields {
		all = append(all, field[T]{f.keyType, func(r *reader, n *tomltree.Node, into *T) { f.read(r, n, at(into)) }})
	}
	return all
}

// readElsewhere returns a field that the table's reader passes over.
func readElsewhere[T any](name string, t *valueType) field[T] {
	return field[T]{keyType{name, t}, func(*reader, *tomltree.Node, *T) {}}
}

func (k keys[T]) describe() *valueType {
	t := &valueType{kind: tableKind, keys: make([]keyType, 0, len(k))}
	for _, f := range k {
		t.keys = append(t.keys, f.keyType)
	}
	return t
}

func (k keys[T]) has(name string) bool {
	return slices.ContainsFunc(k, func(f field[T]) bool { return f.name == name })
}

func (k keys[T]) names() []string {
	var names []string
	for _, f := range k {
		names = append(names, f.name)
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
		i := slices.IndexFunc(k, func(f field[T]) bool { return f.name == n.Key })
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
	textValue   = value[string]{&valueType{kind: textKind}, (*reader).text}
	pathValue   = value[string]{&valueType{kind: pathKind}, (*reader).path}
	flagValue   = value[bool]{&valueType{kind: flagKind}, (*reader).flag}
	numberValue = value[float32]{&valueType{kind: numberKind, min: -math.MaxFloat32, max: math.MaxFloat32}, (*reader).number}
)

var falseType = &valueType{kind: falseKind}

func integer[V ~int | ~uint8 | ~uint32](least, most int) value[V] {
	return value[V]{&valueType{kind: integerKind, min: float64(least), max: float64(most)}, func(r *reader, n *tomltree.Node) V { return V(r.integer(n, least, most)) }}
}

// word reads one of some words as its position among them.
func word[V ~uint8](words string) value[V] {
	return value[V]{&valueType{kind: wordKind, words: strings.Fields(words)}, func(r *reader, n *tomltree.Node) V { return V(r.word(n, words)) }}
}

func converted[V, W any](v value[V], convert func(V) W) value[W] {
	return value[W]{v.typ, func(r *reader, n *tomltree.Node) W { return convert(v.read(r, n)) }}
}

// optional reads a value for a field that is nil while its key is absent.
func optional[V any](v value[V]) value[*V] { return converted(v, func(read V) *V { return &read }) }

func either(types ...*valueType) *valueType { return &valueType{kind: eitherKind, of: types} }

func listOf(element *valueType) *valueType {
	return &valueType{kind: listKind, of: []*valueType{element}}
}

// sizedList is the type of a list with from least to most elements.
func sizedList(element *valueType, least, most int) *valueType {
	return &valueType{kind: listKind, of: []*valueType{element}, min: float64(least), max: float64(most)}
}

// describeWith is describe for a table that must have a key.
func (k keys[T]) describeWith(required string) *valueType {
	t := k.describe()
	t.required = required
	return t
}

// oneOrList is the type of what [oneOrMore] takes.
func oneOrList(element *valueType) *valueType { return either(element, listOf(element)) }

// tablesOf reads an array of tables.
func tablesOf[V any](table value[V]) value[[]V] {
	return value[[]V]{listOf(table.typ), func(r *reader, list *tomltree.Node) (all []V) {
		for _, n := range r.tables(list) {
			all = append(all, table.read(r, n))
		}
		return all
	}}
}
