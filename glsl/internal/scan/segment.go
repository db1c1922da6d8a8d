package scan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Edit replaces the text from one offset to another.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns text after edits, which must not overlap. It sorts them.
func Apply(text string, edits []Edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var b strings.Builder
	b.Grow(len(text))
	at := 0
	for _, e := range edits {
		b.WriteString(text[at:e.Start])
		b.WriteString(e.Text)
		at = e.End
	}
	b.WriteString(text[at:])
	return b.String()
}

// Replace returns the edit that puts one line of text in the place of a span,
// and moves no later line.
func (f *File) Replace(s Span, text string) Edit {
	return Edit{s.Start, s.End, text + strings.Repeat(" \\\n", strings.Count(f.text[s.Start:s.End], "\n"))}
}

// Segment is a run of a file that the preprocessor reads whole or not at all:
// it ends at each conditional directive and at each #include.
type Segment struct {
	file  *File
	index int
}

func (s Segment) span() (span Span, line int) {
	span, line = Span{0, len(s.file.text)}, 1
	if s.index > 0 {
		span.Start, line = s.file.forks[s.index-1].Start, s.file.forks[s.index-1].line
	}
	if s.index < len(s.file.forks) {
		span.End = s.file.forks[s.index].Start
	}
	return span, line
}

const probePrefix = "sinter_stand_in_segment_"

// Directives returns the edits that leave nothing but the file's directives.
func (f *File) Directives() []Edit {
	edits := make([]Edit, 0, len(f.directives)+1)
	at := 0
	for _, d := range append(slices.Clip(f.directives), Span{len(f.text), len(f.text)}) {
		edits = append(edits, Edit{at, d.Start, strings.Repeat("\n", strings.Count(f.text[at:d.Start], "\n"))})
		at = d.End
	}
	return edits
}

// Probes is [File.Directives] with a line added to each segment, by which
// [ActiveSegments] knows it. number is the file's position in the list for that.
func (f *File) Probes(number int) []Edit {
	edits := f.Directives()
	for i := range len(f.forks) + 1 {
		span, _ := Segment{f, i}.span()
		edits = append(edits, Edit{span.End, span.End, probePrefix + strconv.Itoa(number) + "_" + strconv.Itoa(i) + "\n"})
	}
	return edits
}

// ActiveSegments returns the segments that the preprocessor read, in order,
// given its output for the files' probes.
func ActiveSegments(files []*File, output string) (segments []Segment) {
	for word := range strings.FieldsSeq(output) {
		numbers, isProbe := strings.CutPrefix(word, probePrefix)
		first, second, _ := strings.Cut(numbers, "_")
		file, _ := strconv.ParseUint(first, 10, 31)
		index, err := strconv.ParseUint(second, 10, 31)
		if isProbe && err == nil && int(file) < len(files) && int(index) <= len(files[file].forks) {
			segments = append(segments, Segment{files[file], int(index)})
		}
	}
	return segments
}

// HasStranded reports whether the file, under any #if, has a known annotation
// with no code beside it.
func (f *File) HasStranded() bool {
	return slices.ContainsFunc(f.comments, func(c *Comment) bool { return c.marker == "" && c.strandedFaults() != nil })
}

// Stranded returns a fault for each known annotation in segments that has no code beside it.
func Stranded(segments []Segment) (faults []Fault) {
	seen := map[Segment]bool{}
	for _, s := range segments {
		if seen[s] {
			continue
		}
		seen[s] = true
		span, _ := s.span()
		comments := s.file.comments
		i, _ := slices.BinarySearchFunc(comments, span.Start, func(c *Comment, offset int) int { return c.offset - offset })
		for ; i < len(comments) && comments[i].offset < span.End; i++ {
			if comments[i].marker == "" {
				faults = append(faults, comments[i].strandedFaults()...)
			}
		}
	}
	return faults
}
