// Package tomledit changes a TOML file and leaves the rest of its bytes as they
// were: comments, order, spelling, spacing, line ends and encoding.
//
// It knows the root table, and the tables of one list in it, whether those are
// written under [[headers]] or inline. Each change splices the text and parses it
// again, so a File is always valid TOML.
package tomledit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Path is the keys from a [Table] down to a value.
type Path []string

// Covers reports whether other is p, or lies within it.
func (p Path) Covers(other Path) bool { return len(p) <= len(other) && slices.Equal(p, other[:len(p)]) }

// Table is [Root], or the index of one of the list's tables.
type Table int

// Root is the file's own table, without the list.
const Root Table = -1

// Leaf is a value that is not a table.
type Leaf struct {
	Path  Path
	Value any
}

// File is a TOML file. It is for one goroutine.
type File struct {
	list     string
	encoding encoding.Encoding
	eol      string
	// lacksEOL says that the text's last line end is not the file's.
	lacksEOL bool
	*layout
	values map[string]any
}

// Parse reads a file. list is the key of its list of tables, which may be absent.
func Parse(data []byte, list string) (*File, error) {
	f := &File{list: list, encoding: encodingOf(data), eol: "\n"}
	decoded, err := f.encoding.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	text := string(decoded)
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		f.eol = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		f.lacksEOL = true
		text += f.eol
	}
	if err := f.load(text); err != nil {
		return nil, err
	}
	if !bytes.Equal(f.Bytes(), data) {
		return nil, &SyntaxError{1, "the file's encoding is damaged"}
	}
	return f, nil
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// SyntaxError reports where a file cannot be read.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// load replaces the text, or after an error leaves it.
func (f *File) load(text string) error {
	found, err := scan(text, f.list)
	if err != nil {
		return err
	}
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return &SyntaxError{line, strings.TrimPrefix(err.Error(), "toml: ")}
	}
	list, isList := values[f.list].([]any)
	if values[f.list] != nil && (!isList || len(list) != len(found.tables)) {
		return &SyntaxError{1, f.list + " must be a list of tables"}
	}
	f.layout = found
	f.values = values
	return nil
}

// Text returns the file as UTF-8, with no byte-order mark.
func (f *File) Text() string {
	if !f.lacksEOL {
		return f.text
	}
	return strings.TrimSuffix(strings.TrimSuffix(f.text, "\n"), "\r")
}

// Bytes returns the file in its own encoding. It is never nil.
func (f *File) Bytes() []byte {
	data, _ := f.encoding.NewEncoder().Bytes([]byte(f.Text())) // each of them holds all of Unicode
	return append([]byte{}, data...)
}

// Len counts the list's tables.
func (f *File) Len() int { return len(f.tables) }

func (f *File) valuesOf(t Table) map[string]any {
	if t != Root {
		return f.values[f.list].([]any)[t].(map[string]any)
	}
	root := maps.Clone(f.values)
	delete(root, f.list)
	return root
}

// Get returns a value as go-toml decodes it, or nil.
func (f *File) Get(t Table, path ...string) any {
	var value any = f.valuesOf(t)
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Leaves lists a table's values, in the order of their paths.
func (f *File) Leaves(t Table) []Leaf { return appendLeaves(nil, nil, f.valuesOf(t)) }

func appendLeaves(leaves []Leaf, prefix Path, table map[string]any) []Leaf {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		path := slices.Concat(prefix, Path{key})
		if inner, isTable := table[key].(map[string]any); isTable {
			leaves = appendLeaves(leaves, path, inner)
		} else {
			leaves = append(leaves, Leaf{path, table[key]})
		}
	}
	return leaves
}

// Spelling returns a value as the file writes it, or "" if there is none.
func (f *File) Spelling(t Table, path Path) string {
	if e := f.scopeOf(t).entry(path); e != nil {
		return f.text[e.valueStart:e.end]
	}
	if value := f.Get(t, path...); value != nil {
		return Spell(value)
	}
	return ""
}

// splice is new text for a span.
type splice struct {
	span
	text string
}

func insertion(at int, text string) splice { return splice{span{at, at}, text} }

// apply makes splices that do not overlap.
func (f *File) apply(splices ...splice) error {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	done := 0
	for _, s := range splices {
		text.WriteString(f.text[done:s.start])
		text.WriteString(s.text)
		done = s.end
	}
	text.WriteString(f.text[done:])
	return f.load(text.String())
}
