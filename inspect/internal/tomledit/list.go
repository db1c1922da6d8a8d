package tomledit

import (
	"fmt"
	"slices"
	"strings"
)

// Append adds a table to the list, with some strings under their keys, given in turn.
func (f *File) Append(keysAndTexts ...string) error {
	width := 0
	for pair := range slices.Chunk(keysAndTexts, 2) {
		width = max(width, len(pair[0]))
	}
	if f.inlineList != nil {
		width = 0
	}
	var entries []string
	for pair := range slices.Chunk(keysAndTexts, 2) {
		entries = append(entries, fmt.Sprintf("%-*s = %s", width, spellKey(Path{pair[0]}), Spell(pair[1])))
	}
	if f.inlineList != nil {
		return f.appendInline("{ " + strings.Join(entries, ", ") + " }")
	}
	return f.appendBlock("[[" + f.list + "]]" + f.eol + strings.Join(entries, f.eol) + f.eol)
}

// AppendFrom adds a table of another file to the list, with its comments if the two write their lists alike.
func (f *File) AppendFrom(other *File, t Table) error {
	switch {
	case f.inlineList != nil:
		if other.inlineList != nil {
			return f.appendInline(f.withOwnEOL(other.Source(t)))
		}
		return f.appendInline(Spell(other.valuesOf(t)))
	case other.inlineList == nil:
		return f.appendBlock(f.withOwnEOL(other.Source(t)))
	}
	block := "[[" + f.list + "]]" + f.eol
	for _, e := range other.tables[t].containers[0].entries {
		block += f.withOwnEOL(other.text[e.start:e.end]) + f.eol
	}
	return f.appendBlock(block)
}

func (f *File) withOwnEOL(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", f.eol)
}

func (f *File) appendInline(table string) error {
	return f.apply(f.appendItem(span{f.inlineList.valueStart, f.inlineList.end}, f.inlineTables(), table)...)
}

func (f *File) appendBlock(block string) error {
	at := len(f.text)
	if f.Len() > 0 {
		blocks := f.blocksOf(Table(f.Len() - 1))
		at = blocks[len(blocks)-1].end
	}
	if at > 0 && !strings.HasSuffix(f.text[:at], "\n"+f.eol) {
		block = f.eol + block
	}
	return f.apply(insertion(at, block))
}

func (f *File) inlineTables() []span {
	spans := make([]span, f.Len())
	for i, s := range f.tables {
		spans[i] = s.containers[0].span
	}
	return spans
}

// blocksOf returns the lines of a table that has headers. There are several runs
// of them only if another table's header comes between its own.
func (f *File) blocksOf(t Table) (blocks []span) {
	previous := -1
	for _, c := range f.tables[t].containers {
		if c.inline {
			continue
		}
		if len(blocks) > 0 && f.headers[previous+1] == c {
			blocks[len(blocks)-1].end = c.block.end
			previous++
			continue
		}
		blocks = append(blocks, c.block)
		previous = slices.Index(f.headers, c)
	}
	return blocks
}

// Source returns the text of one of the list's tables, with its comments.
func (f *File) Source(t Table) string {
	spans := []span{f.tables[t].containers[0].span}
	if f.inlineList == nil {
		spans = f.blocksOf(t)
	}
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(f.text[s.start:s.end])
	}
	return text.String()
}

// Remove takes a table out of the list, with the comments in it and directly above it.
func (f *File) Remove(t Table) error {
	if f.inlineList != nil {
		return f.apply(f.deleteItem(f.inlineTables(), int(t))...)
	}
	var splices []splice
	for _, block := range f.blocksOf(t) {
		splices = append(splices, f.deleteBlock(block))
	}
	return f.apply(splices...)
}

// deleteBlock also takes the empty lines before a block, so that gaps do not add up.
func (f *File) deleteBlock(block span) splice {
	for block.start > 0 && strings.TrimSpace(f.text[f.lineStart(block.start-1):block.start]) == "" {
		block.start = f.lineStart(block.start - 1)
	}
	return splice{span: block}
}

// Reorder puts the list's tables, each with its comments, in an order that has each once.
func (f *File) Reorder(order []Table) error {
	var splices []splice
	for place, t := range order {
		switch {
		case Table(place) == t:
		case f.inlineList != nil:
			splices = append(splices, f.moveInline(t, Table(place))...)
		default:
			blocks := f.blocksOf(Table(place))
			splices = append(splices, splice{blocks[0], f.Source(t)})
			for _, block := range blocks[1:] {
				splices = append(splices, f.deleteBlock(block))
			}
		}
	}
	return f.apply(splices...)
}

func (f *File) moveInline(from, to Table) []splice {
	tables := f.inlineTables()
	splices := []splice{{tables[to], f.Source(from)}}
	if slices.ContainsFunc(tables, func(table span) bool { return !f.hasOwnLines(table) }) {
		return splices
	}
	comment := func(t Table) span {
		end := f.withComma(tables[t]).end
		return span{end, f.contentEnd(end)}
	}
	moved := comment(from)
	return append(splices, splice{comment(to), f.text[moved.start:moved.end]})
}
