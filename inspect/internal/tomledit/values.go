package tomledit

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Set gives a path a value, which is spelt as TOML. A new key goes last in the
// nearest table that the file has, in that table's style.
func (f *File) Set(t Table, path Path, spelling string) error {
	if e := f.scopeOf(t).entry(path); e != nil {
		return f.apply(splice{span{e.valueStart, e.end}, spelling})
	}
	if err := f.Delete(t, path); err != nil { // it may be a table
		return err
	}
	s := f.scopeOf(t)
	home := s.containers[0]
	for _, c := range s.containers {
		if !c.repeats && c.path.Covers(path) && len(c.path) > len(home.path) {
			home = c
		}
	}
	key := path[len(home.path):]
	if len(key) > 1 && f.Get(t, path[:len(home.path)+1]...) == nil {
		spelling = "{ " + spellKey(key[1:]) + " = " + spelling + " }"
		key = key[:1]
	}
	if home.inline {
		return f.apply(f.appendItem(home.span, spansOf(home.entries), spellKey(key)+" = "+spelling)...)
	}
	return f.apply(f.appendLine(home, spellKey(key), spelling))
}

func spansOf(entries []*entry) []span {
	spans := make([]span, len(entries))
	for i, e := range entries {
		spans[i] = e.span
	}
	return spans
}

func (f *File) appendLine(c *container, key, spelling string) splice {
	if len(c.entries) == 0 {
		at := c.end
		if c == f.root.containers[0] && len(f.headers) > 0 {
			at = f.headers[0].block.start
		}
		return insertion(at, key+" = "+spelling+f.eol)
	}
	last := c.entries[len(c.entries)-1]
	indent := f.text[f.lineStart(last.start):last.start]
	gap := max(f.keyColumn(c)-utf8.RuneCountInString(key), 1)
	return insertion(f.lineEnd(last.end), indent+key+strings.Repeat(" ", gap)+"= "+spelling+f.eol)
}

// keyColumn returns how wide the keys are padded if a container's are aligned, and otherwise 0.
func (f *File) keyColumn(c *container) int {
	width := func(e *entry) int { return utf8.RuneCountInString(f.text[e.start:f.skipSpaces(e.keyEnd)]) }
	column := width(c.entries[0])
	if slices.ContainsFunc(c.entries, func(e *entry) bool { return width(e) != column }) {
		return 0
	}
	return column
}

// Delete takes out a value, or a table with all that is in it. Comments beside a value stay.
func (f *File) Delete(t Table, path Path) error {
	for {
		splices := f.nextDeletion(f.scopeOf(t), path)
		if splices == nil {
			return nil
		}
		if err := f.apply(splices...); err != nil {
			return err
		}
	}
}

func (f *File) nextDeletion(s *scope, path Path) []splice {
	// From the end, since a table's header may depend on an earlier one.
	for _, c := range slices.Backward(s.containers) {
		for _, e := range c.entries {
			if path.Covers(e.path) {
				return f.deleteEntry(e)
			}
		}
		if !c.inline && path.Covers(c.path) {
			return []splice{f.deleteLines(span{f.skipSpaces(c.start), f.headerEnd(c)})}
		}
	}
	return nil
}

// headerEnd returns the place after a header's closing brackets.
func (f *File) headerEnd(c *container) int {
	return c.keyEnd + len(f.text[c.keyEnd:]) - len(strings.TrimLeft(f.text[c.keyEnd:], " \t]"))
}

func (f *File) deleteEntry(e *entry) []splice {
	c := e.in
	if !c.inline {
		return []splice{f.deleteLines(e.span)}
	}
	around := f.text[c.start:e.start] + f.text[e.end:c.end]
	if len(c.entries) == 1 && c.owner != nil && !strings.Contains(around, "#") {
		return f.deleteEntry(c.owner)
	}
	return f.deleteItem(spansOf(c.entries), slices.Index(c.entries, e))
}

// deleteLines takes out something that has its lines to itself, but for a comment.
func (f *File) deleteLines(s span) splice {
	if f.isComment(s.end) {
		return splice{span: span{s.start, f.skipSpaces(s.end)}}
	}
	return splice{span: span{f.lineStart(s.start), f.lineEnd(s.end)}}
}

// withComma returns an item in brackets with the comma that follows it on its line, if one does.
func (f *File) withComma(item span) span {
	if next := f.skipSpaces(item.end); f.text[next] == ',' {
		item.end = next + len(",")
	}
	return item
}

// hasOwnLines reports whether an item in brackets shares its lines only with a comma and a comment.
func (f *File) hasOwnLines(item span) bool {
	return f.startsLine(item.start) && f.endsLine(f.withComma(item).end)
}

// deleteItem takes one of the items out of an inline table or a list, with one comma.
func (f *File) deleteItem(items []span, i int) []splice {
	item := f.withComma(items[i])
	cut := splice{span: item}
	switch {
	case f.hasOwnLines(items[i]):
		cut = f.deleteLines(item)
	case item != items[i]:
		cut.end = f.skipSpaces(item.end)
	case !f.startsLine(item.start):
		cut.start = len(strings.TrimRight(f.text[:item.start], " \t"))
	}
	if item != items[i] {
		return []splice{cut}
	}
	comma := f.commaAfter(item.end)
	if comma < 0 && i > 0 {
		comma = f.commaAfter(items[i-1].end)
	}
	if comma < 0 {
		return []splice{cut}
	}
	return []splice{cut, {span: span{comma, comma + len(",")}}}
}

// appendItem adds to the items between some brackets, on a line of its own if the last has one.
func (f *File) appendItem(brackets span, items []span, text string) []splice {
	if len(items) == 0 {
		inside := span{brackets.start + 1, brackets.end - 1}
		if strings.TrimSpace(f.text[inside.start:inside.end]) == "" {
			return []splice{{inside, " " + text + " "}}
		}
		return []splice{insertion(inside.start, " "+text)}
	}
	last := items[len(items)-1]
	if !f.hasOwnLines(last) {
		return []splice{insertion(last.end, ", "+text)}
	}
	line := f.text[f.lineStart(last.start):last.start] + text
	if f.withComma(last) != last {
		return []splice{insertion(f.lineEnd(last.end), line+","+f.eol)}
	}
	return []splice{insertion(last.end, ","), insertion(f.lineEnd(last.end), line+f.eol)}
}
