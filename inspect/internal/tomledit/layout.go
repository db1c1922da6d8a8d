package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeys is the material reader's limit. Unmarshal's time grows with its square.
const maxKeys = 1 << 14

// span is some bytes of the text.
type span struct{ start, end int }

// entry is one "key = value".
type entry struct {
	span
	path               Path
	keyEnd, valueStart int
	in                 *container
}

// container is a run of entries: an inline table, or the lines under a header or at the top of the file.
type container struct {
	// span holds the braces, or the header's line.
	span
	path    Path
	entries []*entry
	inline  bool
	// owner is the entry whose value an inline table is, if it is one's.
	owner *entry
	// repeats marks a table of some other list, which no path can tell from its neighbours.
	repeats bool
	// keyEnd is where a header's key ends.
	keyEnd int
	// block holds a header with its entries, and the comments that touch them.
	block span
}

// scope is all the containers of a [Table], in the file's order. The first is its own.
type scope struct{ containers []*container }

func (s *scope) entry(path Path) *entry {
	for _, c := range s.containers {
		i := slices.IndexFunc(c.entries, func(e *entry) bool { return slices.Equal(e.path, path) })
		if i >= 0 && !c.repeats {
			return c.entries[i]
		}
	}
	return nil
}

// layout is where everything is in a text that ends with a line end.
type layout struct {
	text   string
	root   scope
	tables []*scope
	// inlineList is the list's entry, if it is written in brackets.
	inlineList *entry
	headers    []*container
}

func (l *layout) scopeOf(t Table) *scope {
	if t == Root {
		return &l.root
	}
	return l.tables[t]
}

type scanner struct {
	*layout
	list string
	keys int
}

// scan leaves faults of syntax for Unmarshal to find.
func scan(text, list string) (*layout, error) {
	s := scanner{layout: &layout{text: text}, list: list}
	current := new(container)
	within := &s.root
	within.containers = append(within.containers, current)
	var p unstable.Parser
	p.Reset([]byte(text))
	for p.NextExpression() {
		e := p.Expression()
		if e.Kind == unstable.KeyValue {
			added := s.addEntry(within, current, e)
			current.block.end = s.lineEnd(added.end)
		} else {
			within, current = s.addHeader(e)
		}
		if s.keys > maxKeys {
			return nil, &SyntaxError{1, fmt.Sprintf("the file has over %d keys, which is the limit", maxKeys)}
		}
	}
	s.attachComments()
	return s.layout, nil
}

func (s *scanner) keyOf(e *unstable.Node) (path Path, at span) {
	for parts := e.Key(); parts.Next(); {
		part := parts.Node()
		if path == nil {
			at.start = int(part.Raw.Offset)
		}
		at.end = int(part.Raw.Offset + part.Raw.Length)
		path = append(path, string(part.Data))
	}
	s.keys += len(path)
	return path, at
}

func (s *scanner) addHeader(e *unstable.Node) (*scope, *container) {
	path, key := s.keyOf(e)
	line := span{s.lineStart(key.start), s.lineEnd(key.end)}
	c := &container{span: line, block: line, path: path, keyEnd: key.end}
	within := &s.root
	opensTable := e.Kind == unstable.ArrayTable && slices.Equal(path, Path{s.list})
	if opensTable {
		s.tables = append(s.tables, new(scope))
	}
	if path[0] == s.list && len(s.tables) > 0 {
		within = s.tables[len(s.tables)-1]
		c.path = path[1:]
	}
	c.repeats = e.Kind == unstable.ArrayTable && !opensTable ||
		slices.ContainsFunc(within.containers, func(outer *container) bool { return outer.repeats && outer.path.Covers(c.path) })
	within.containers = append(within.containers, c)
	s.headers = append(s.headers, c)
	return within, c
}

func (s *scanner) addEntry(within *scope, c *container, node *unstable.Node) *entry {
	path, key := s.keyOf(node)
	e := &entry{span: span{key.start, int(node.Raw.Offset + node.Raw.Length)}, path: slices.Concat(c.path, path), keyEnd: key.end, in: c}
	e.valueStart = s.skipSpaces(s.skipSpaces(key.end) + len("="))
	c.entries = append(c.entries, e)
	value := node.Value()
	switch value.Kind {
	case unstable.InlineTable:
		s.addInline(within, &container{path: e.path, owner: e, repeats: c.repeats}, value)
	case unstable.Array:
		isList := within == &s.root && slices.Equal(e.path, Path{s.list})
		if isList {
			s.inlineList = e
		}
		s.addElements(value, isList)
	}
	return e
}

// addElements only counts the keys in any list but ours.
func (s *scanner) addElements(list *unstable.Node, isOurs bool) {
	for elements := list.Children(); elements.Next(); {
		switch element := elements.Node(); element.Kind {
		case unstable.Array:
			s.addElements(element, false)
		case unstable.InlineTable:
			table := new(scope)
			s.addInline(table, new(container), element)
			if isOurs {
				s.tables = append(s.tables, table)
			}
		}
	}
}

func (s *scanner) addInline(within *scope, c *container, table *unstable.Node) {
	c.inline = true
	c.start = int(table.Raw.Offset)
	within.containers = append(within.containers, c)
	end := c.start + len("{")
	for children := table.Children(); children.Next() && s.keys <= maxKeys; {
		end = s.addEntry(within, c, children.Node()).end
	}
	if comma := s.commaAfter(end); comma >= 0 {
		end = comma + len(",")
	}
	c.end = s.skipBlank(end) + len("}")
}

// attachComments gives each header's block the comment lines directly above it,
// and then those directly below. The ones that open the file are the file's.
func (l *layout) attachComments() {
	floor := l.root.containers[0].block.end
	for _, c := range l.headers {
		start := c.block.start
		for start > floor && l.isComment(l.lineStart(start-1)) {
			start = l.lineStart(start - 1)
		}
		if start > 0 {
			c.block.start = start
		}
		floor = c.block.end
	}
	ceiling := len(l.text)
	for _, c := range slices.Backward(l.headers) {
		for c.block.end < ceiling && l.isComment(c.block.end) {
			c.block.end = l.lineEnd(c.block.end)
		}
		ceiling = c.block.start
	}
}

func (l *layout) lineStart(at int) int { return strings.LastIndexByte(l.text[:at], '\n') + 1 }

// lineEnd returns the start of the next line.
func (l *layout) lineEnd(at int) int { return at + strings.IndexByte(l.text[at:], '\n') + 1 }

// contentEnd returns where a line's end begins.
func (l *layout) contentEnd(at int) int {
	return at + len(strings.TrimRight(l.text[at:l.lineEnd(at)], "\r\n"))
}

func (l *layout) skipSpaces(at int) int {
	return len(l.text) - len(strings.TrimLeft(l.text[at:], " \t"))
}

func (l *layout) isComment(at int) bool { return strings.HasPrefix(l.text[l.skipSpaces(at):], "#") }

// startsLine reports whether only spaces come before a place on its line.
func (l *layout) startsLine(at int) bool { return l.skipSpaces(l.lineStart(at)) == at }

// endsLine reports whether only spaces and a comment come after a place on its line.
func (l *layout) endsLine(at int) bool {
	return l.isComment(at) || l.skipSpaces(at) == l.contentEnd(at)
}

// skipBlank passes spaces, line ends and comments.
func (l *layout) skipBlank(at int) int {
	for at < len(l.text) && l.endsLine(at) {
		at = l.lineEnd(at)
	}
	return l.skipSpaces(at)
}

// commaAfter returns the place of the comma that follows an item in brackets, or -1.
func (l *layout) commaAfter(end int) int {
	if next := l.skipBlank(end); strings.HasPrefix(l.text[next:], ",") {
		return next
	}
	return -1
}
