package scan

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
)

// Annotation is "@key value" in a comment.
type Annotation struct {
	Key, Value string
	// Pos is where the comment is in its file, whatever #line says.
	Pos Pos

	// leads is set if the line of the comment starts with an annotation.
	leads bool
	// isProse is set if this may be a sentence that happens to hold a key.
	isProse bool
}

// annotations splits one line of a comment. A value runs to the next key, or to
// the start of a further comment. Nothing counts after that, so that a
// declaration that has been commented out does not pass its annotations on.
func annotations(comment string, pos Pos) []Annotation {
	if !strings.Contains(comment, "@") {
		return nil
	}
	comment = strings.TrimSuffix(strings.TrimSuffix(comment, "*/"), `\`)
	words := strings.Fields(strings.TrimLeft(comment, "/*!< \t"))
	if n := slices.IndexFunc(words, endsAnnotations); n >= 0 {
		words = words[:n]
	}
	var list []Annotation
	end := len(words)
	for i, word := range slices.Backward(words) {
		if !isKey(word) {
			continue
		}
		a := newAnnotation(word, strings.Join(words[i+1:end], " "))
		a.Pos = pos
		a.leads = isKey(words[0]) && !isDoxygenTag(words[0])
		a.isProse = isDoxygenTag(words[0]) || a.readsAsProse(words[:i])
		list = append(list, a)
		end = i
	}
	slices.Reverse(list)
	return list
}

func isKey(word string) bool { return word[0] == '@' && (token{text: word[1:]}).isWord() }

func endsAnnotations(word string) bool {
	return strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*") || strings.Contains(word, ";//") || strings.Contains(word, ";/*")
}

// isDoxygenTag reports a tag that starts a line of documentation.
func isDoxygenTag(word string) bool {
	tag, _, _ := strings.Cut(word, "[")
	switch tag {
	case "@param", "@return", "@returns", "@brief", "@details", "@note", "@see", "@author", "@todo", "@warning", "@example":
		return true
	}
	return false
}

// newAnnotation also takes a known key as "@sRGB", "@wrap=clamp" or "@range(0, 1)".
func newAnnotation(word, value string) Annotation {
	end := strings.IndexAny(word, ":=(")
	if end < 0 {
		end = len(word)
	}
	key := strings.ToLower(word[:end])
	if notes.Known(notes.Key(key)) == nil {
		return Annotation{Key: word, Value: value}
	}
	return Annotation{Key: key, Value: strings.Trim(word[end:]+" "+value, ":= ")}
}

func (a Annotation) known() *notes.Annotation { return notes.Known(notes.Key(a.Key)) }

// readsAsProse judges a known key by its value and by the words before it.
func (a Annotation) readsAsProse(before []string) bool {
	known := a.known()
	switch {
	case known == nil:
		return true
	case a.leads:
		return !a.hasForm(known.Form) && len(notes.Words(a.Value)) > 1
	case !a.hasForm(known.Form):
		return true
	}
	last := before[len(before)-1]
	startsClause := strings.ContainsAny(last[len(last)-1:], ".;:!?)") || slices.ContainsFunc(before[max(len(before)-5, 0):], isKey)
	return !startsClause && !a.hasForm(notes.Numbers)
}

func (a Annotation) hasForm(form notes.Form) bool {
	words := notes.Words(a.Value)
	areNumbers := len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !strings.ContainsAny(word[:1], "0123456789+-.#")
	})
	switch form {
	case notes.Flag:
		return a.Value == "" || a.Value == "true" || a.Value == "false"
	case notes.Word:
		return len(words) == 1
	case notes.Names:
		return len(words) > 0
	case notes.Numbers:
		return areNumbers
	}
	return len(words) == 1 || areNumbers
}
