// Package tomltree reads TOML into a tree whose nodes know their lines, so that
// an error found long after parsing can still point into the file.
package tomltree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDepth is how deep tables and lists may nest.
const MaxDepth = 64

// Node is a value in a file.
type Node struct {
	Key  string // in a table
	Line int
	// Value is a string, int64, float64, bool, date, []any or map[string]any.
	Value any
	// Children are a table's entries in the file's order, or a list's elements.
	Children []*Node

	byKey  map[string]*Node
	offset int
	opened int // how many [[headers]] of this list have been met
}

// IsTable reports whether n is a table.
func (n *Node) IsTable() bool { return n.byKey != nil }

// IsList reports whether n is a list.
func (n *Node) IsList() bool {
	_, ok := n.Value.([]any)
	return ok
}

// Get returns a table's entry, or nil.
func (n *Node) Get(key string) *Node { return n.byKey[key] }

// SyntaxError reports where a file stops being TOML.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse returns the root table of a file.
func Parse(data []byte) (*Node, *SyntaxError) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if fault := checkKeys(data); fault != nil {
		return nil, fault
	}
	values := map[string]any{}
	if err == nil {
		err = toml.Unmarshal(data, &values)
	}
	if err != nil {
		return nil, explain(err, data)
	}
	root, ok := wrap(values, 0)
	if !ok {
		return nil, &SyntaxError{1, "tables and lists nest more than 64 deep"}
	}
	locate(root, data)
	newlines := make([]int, 0, len(data)/24)
	for i, c := range data {
		if c == '\n' {
			newlines = append(newlines, i)
		}
	}
	root.number(newlines, 0)
	return root, nil
}

// explain words the parser's error, with the cause if it is one that is hard to see.
func explain(err error, data []byte) *SyntaxError {
	e := &SyntaxError{1, strings.TrimPrefix(err.Error(), "toml: ")}
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return e
	}
	var column int
	e.Line, column = located.Position()
	line := bytes.SplitN(data, []byte("\n"), e.Line+1)
	if e.Line > len(line) || column < 1 || column > len(line[e.Line-1]) {
		return e
	}
	switch r, size := utf8.DecodeRune(line[e.Line-1][column-1:]); {
	case strings.Contains(e.Message, "escape"):
		e.Message += `; between double quotes, write / for \`
	case r == '\r' && column < len(line[e.Line-1]):
		e.Message = "a line ends in a lone carriage return; save the file with LF or CRLF"
	case size > 1:
		e.Message = fmt.Sprintf("TOML does not allow %#U here; retype it with plain spaces and quotes", r)
	}
	return e
}

func wrap(value any, depth int) (*Node, bool) {
	n := &Node{Value: value, offset: -1}
	if depth > MaxDepth {
		return nil, false
	}
	switch value := value.(type) {
	case map[string]any:
		n.byKey = make(map[string]*Node, len(value))
		for key, v := range value {
			child, ok := wrap(v, depth+1)
			if !ok {
				return nil, false
			}
			child.Key, n.byKey[key] = key, child
			n.Children = append(n.Children, child)
		}
	case []any:
		for _, v := range value {
			child, ok := wrap(v, depth+1)
			if !ok {
				return nil, false
			}
			n.Children = append(n.Children, child)
		}
	}
	return n, true
}

// locate gives nodes their offsets. Unmarshal has accepted data, so every key
// that the parser meets is in the tree.
func locate(root *Node, data []byte) {
	var p unstable.Parser
	p.Reset(data)
	for table := root; p.NextExpression(); {
		switch e := p.Expression(); e.Kind {
		case unstable.KeyValue:
			table.follow(e).locateValue(e.Value())
		case unstable.Table, unstable.ArrayTable:
			table = root.follow(e)
		}
	}
}

// follow walks an expression's dotted key down from n.
func (n *Node) follow(e *unstable.Node) *Node {
	for keys := e.Key(); keys.Next(); {
		key := keys.Node()
		if n = n.Get(string(key.Data)); n == nil {
			return new(Node)
		}
		n.seenAt(key)
		if e.Kind == unstable.ArrayTable && keys.IsLast() {
			n.opened++
		}
		if 0 < n.opened && n.opened <= len(n.Children) {
			n = n.Children[n.opened-1]
			n.seenAt(key)
		}
	}
	return n
}

func (n *Node) seenAt(at *unstable.Node) {
	if n.offset < 0 && at.Raw.Length > 0 {
		n.offset = int(at.Raw.Offset)
	}
}

func (n *Node) locateValue(value *unstable.Node) {
	n.seenAt(value)
	for i, children := 0, value.Children(); children.Next(); i++ {
		child := children.Node()
		if value.Kind == unstable.InlineTable && child.Kind == unstable.KeyValue {
			n.follow(child).locateValue(child.Value())
		} else if value.Kind == unstable.Array && i < len(n.Children) {
			n.Children[i].locateValue(child)
		}
	}
}

// number turns offsets into lines, and puts tables in the file's order.
func (n *Node) number(newlines []int, parent int) {
	n.offset = max(n.offset, parent)
	n.Line, _ = slices.BinarySearch(newlines, n.offset)
	n.Line++
	for _, child := range n.Children {
		child.number(newlines, n.offset)
	}
	if n.IsTable() {
		slices.SortFunc(n.Children, func(a, b *Node) int {
			return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.Key, b.Key))
		})
	}
}
