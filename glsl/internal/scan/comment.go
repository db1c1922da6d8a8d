package scan

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
)

// A preprocessor drops comments. So each one that has annotations is stood in
// for by a marker, a word that goes wherever the preprocessor takes the code
// beside it: into macros, past #line, and nowhere under a false #if.
const markerPrefix = "sinter_stand_in_comment_"

// Comment is the annotations in one line of a comment.
type Comment struct {
	Annotations []Annotation

	offset int
	// marker is empty if there is no code that the comment could be about.
	marker   string
	markerAt int
	// trails is set if it is about the code before the marker, and not after.
	trails bool
	// near is the word beside a comment in parentheses. Its marker follows them,
	// since in a macro's argument it might be pasted into a name.
	near string
	// span is how many further lines the macro call after the marker may take.
	span int
}

// item is a token, one line of a comment, or a whole directive.
type item struct {
	kind       itemKind
	text       string
	start, end int
	pos        Pos
}

type itemKind uint8

const (
	tokenItem itemKind = iota
	commentItem
	directiveItem
)

// scanComments returns a file's annotated comments, each with a place for its marker.
func scanComments(name, text string) (comments []*Comment) {
	var items []item
	l := lexer{src: text, pos: Pos{File: name, Line: 1}}
	l.onToken = func(text string, start int) {
		if text != "" {
			items = append(items, item{tokenItem, text, start, l.at, l.pos})
		}
	}
	l.onComment = func(line string, start int) {
		items = append(items, item{commentItem, line, start, start, l.pos})
	}
	l.onDirective = func(d directive) {
		first := len(items) - 1
		for items[first].start > d.start {
			first--
		}
		comments = append(comments, directiveComments(d, items[first:])...)
		items = append(items[:first], item{kind: directiveItem})
	}
	for l.next().text != "" {
	}
	comments = append(comments, placeComments(items)...)
	slices.SortStableFunc(comments, func(a, b *Comment) int { return a.offset - b.offset })
	for i, c := range comments {
		if c.marker == markerPrefix {
			c.marker = markerFor(name + strconv.Itoa(i))
		}
	}
	return comments
}

func markerFor(identity string) string {
	hash := fnv.New64a()
	hash.Write([]byte(identity))
	return markerPrefix + strconv.FormatUint(hash.Sum64(), 36)
}

// directiveComments gives markers only to the body of a macro that may declare
// something. One that is a value might be used in an #if.
func directiveComments(d directive, items []item) []*Comment {
	var macro Macro
	if d.word(0) == "define" {
		macro = newMacro(d)
	}
	head := 1 + len(d.words)
	if macro.mayDeclare() {
		head -= len(macro.body)
	}
	for i := range items {
		if head > 0 && items[i].kind == tokenItem {
			items[i].kind = directiveItem
			head--
		}
	}
	comments := placeComments(items)
	for i, c := range comments {
		if c.marker == "" {
			continue
		}
		// Two headers may define one macro, but only with the same tokens.
		identity := fmt.Sprint(d.words, i, c.trails)
		for _, a := range c.Annotations {
			identity += a.Key + " " + a.Value
		}
		c.marker = markerFor(identity)
	}
	return comments
}

// neighbours is what surrounds an item, as positions in its list, or -1.
type neighbours struct {
	previous, next int // tokens, with no directive and, for next, no blank line between
	word           int // the last word so far
	equals         int // the "=" of the statement so far
	// closer is the ")" that ends the argument list around it, or starting after it.
	closer int
	// partner is the ")" of the "(" that follows it.
	partner int
}

func findNeighbours(items []item) []neighbours {
	around := make([]neighbours, len(items))
	state := neighbours{-1, -1, -1, -1, -1, -1}
	var opens []int // for each open parenthesis, the token before it
	listStart, listDepth := 0, 0
	for i, it := range items {
		around[i] = state
		if it.kind == commentItem {
			continue
		}
		switch {
		case it.kind == directiveItem, it.text == ";", it.text == "{", it.text == "}":
			listDepth = 0
			state.equals = -1
		case it.text == "=" && listDepth == 0:
			state.equals = i
		case it.text == "(":
			opens = append(opens, state.previous)
			if listDepth == 0 && state.previous >= 0 && state.previous == state.word {
				listStart = state.previous + 1
			} else if listDepth == 0 {
				listStart = i + 1
			}
			listDepth++
		case it.text == ")" && len(opens) > 0:
			if name := opens[len(opens)-1]; name >= 0 {
				around[name].partner = i
			}
			opens = opens[:len(opens)-1]
			for j := listStart; listDepth == 1 && j < i; j++ {
				around[j].closer = i
			}
			listDepth = max(listDepth-1, 0)
		case (token{text: it.text}).isWord():
			state.word = i
		}
		state.previous = i
		if it.kind == directiveItem {
			state.previous = -1
		}
	}
	for i := len(items) - 2; i >= 0; i-- {
		switch following := items[i+1]; {
		case following.kind == directiveItem || following.pos.Line > items[i].pos.Line+1:
		case following.kind == tokenItem:
			around[i].next = i + 1
		default:
			around[i].next = around[i+1].next
		}
	}
	return around
}

// placeComments returns the annotated comments among items. Those that can have
// a marker get the bare prefix for one.
func placeComments(items []item) (comments []*Comment) {
	var around []neighbours
	for i, it := range items {
		if it.kind != commentItem {
			continue
		}
		list := annotations(it.text, it.pos)
		if list == nil {
			continue
		}
		if around == nil {
			around = findNeighbours(items)
		}
		c := &Comment{Annotations: list, offset: it.start}
		c.place(items, around, i)
		comments = append(comments, c)
	}
	return comments
}

func (c *Comment) place(items []item, around []neighbours, i int) {
	n := around[i]
	sharesLine := func(other int) bool { return other >= 0 && items[other].pos.Line == items[i].pos.Line }
	is := func(other int, text string) bool { return other >= 0 && items[other].text == text }
	c.trails = sharesLine(n.previous) && (!is(n.previous, "{") || !sharesLine(n.next))
	switch {
	case !c.trails && n.next < 0:
		return
	case n.closer >= 0 && sharesLine(n.equals):
		c.markerAt = items[n.equals].end
	case n.closer >= 0:
		c.markerAt = items[n.closer].end
		if !c.trails {
			c.near = items[n.next].text
		} else if n.word >= 0 {
			c.near = items[n.word].text
		}
		c.trails = true
	case is(n.previous, "#") || is(n.next, "#"): // an operand of ##
		return
	case c.trails:
		c.markerAt = items[n.previous].end
	default:
		c.markerAt = items[n.next].start
		if end := around[n.next].partner; end >= 0 {
			c.span = items[end].pos.Line - items[n.next].pos.Line
		}
	}
	c.marker = markerPrefix
}

// Markers returns the edits that let [Source.Annotate] find the file's comments
// in text that has been preprocessed. They move no line.
func (f *File) Markers() (edits []Edit) {
	for _, c := range f.comments {
		if c.marker != "" {
			edits = append(edits, Edit{c.markerAt, c.markerAt, " " + c.marker + " "})
		}
	}
	return edits
}
