// Package glslscan reads from GLSL what a compiler's SPIR-V does not tell:
// prototypes, parameter directions, which resources name their set and binding,
// where things are declared, and annotations in comments.
//
// It checks nothing: any text gives some result, in linear time, and the
// compiler is left to find the errors. Lines must end in "\n".
package glslscan

import (
	"strconv"
	"strings"
)

// Pos is a line as the compiler counts it, #line directives obeyed.
type Pos struct {
	File string
	Line int
}

// token is a word, a number, a string or one punctuation character. Its text
// is empty at the end of the source.
type token struct {
	text  string
	pos   Pos
	start int // offset in the source
	// stretch counts the #line directives before it, and so tells apart the
	// same line of a file that is included twice.
	stretch int
}

func (t token) isWord() bool { return t.text != "" && isWordByte(t.text[0]) && t.text[0] > '9' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

// directive is a preprocessor line, split into tokens after its '#'.
type directive struct {
	words      []string
	start, end int
	// callsAtOnce is set if "(" follows the second word with no space between.
	callsAtOnce bool
}

func (d directive) word(i int) string {
	if i < len(d.words) {
		return d.words[i]
	}
	return ""
}

type lexer struct {
	src      string
	at       int
	pos      Pos
	stretch  int
	hasCode  bool // the current line has had a token
	lineBias int  // before GLSL 3.30, #line numbers itself rather than the next line

	onDirective func(directive)
	onToken     func(text string, start int)                // in directives too
	onComment   func(text string, pos Pos, trailsCode bool) // once for each line of a comment
}

// next returns the next token outside directives.
func (l *lexer) next() token {
	for {
		l.skipSpace(true)
		if l.hasCode || !strings.HasPrefix(l.src[l.at:], "#") {
			return l.token()
		}
		l.directive()
	}
}

func (l *lexer) token() token {
	src, start := l.src, l.at
	end := min(start+1, len(src))
	switch {
	case start == len(src):
	case isWordByte(src[start]):
		for end < len(src) && isWordByte(src[end]) {
			end++
		}
	case src[start] == '"':
		for end < len(src) && src[end] != '\n' {
			if end++; src[end-1] == '"' {
				break
			} else if strings.HasPrefix(src[end-1:], `\"`) || strings.HasPrefix(src[end-1:], `\\`) {
				end++
			}
		}
	}
	l.at, l.hasCode = end, true
	if l.onToken != nil {
		l.onToken(src[start:end], start)
	}
	return token{src[start:end], l.pos, start, l.stretch}
}

// skipSpace passes blanks and comments, and line ends too if lines is set.
func (l *lexer) skipSpace(lines bool) {
	for l.at < len(l.src) {
		switch rest := l.src[l.at:]; rest[0] {
		case ' ', '\t', '\v', '\f':
			l.at++
		case '\n':
			if !lines {
				return
			}
			l.at++
			l.pos.Line++
			l.hasCode = false
		case '\\':
			if !strings.HasPrefix(rest, "\\\n") {
				return
			}
			l.at += 2
			l.pos.Line++
		case '/':
			n := commentLength(rest)
			if n == 0 {
				return
			}
			l.comment(rest[:n])
		default:
			return
		}
	}
}

// commentLength returns the length of the comment that starts text, or 0.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "/*"):
		if n := strings.Index(text[2:], "*/"); n >= 0 {
			return n + 4
		}
	case strings.HasPrefix(text, "//"):
		for i := 2; i < len(text); i++ {
			if text[i] == '\n' && text[i-1] != '\\' {
				return i
			}
		}
	default:
		return 0
	}
	return len(text)
}

func (l *lexer) comment(text string) {
	l.at += len(text)
	trails := l.hasCode
	for more := true; more; {
		var line string
		line, text, more = strings.Cut(text, "\n")
		if l.onComment != nil {
			l.onComment(line, l.pos, trails)
		}
		if more {
			l.pos.Line++
			trails = false
		}
	}
}

func (l *lexer) directive() {
	d := directive{start: l.token().start}
	for {
		d.end = l.at
		if l.skipSpace(false); l.at == len(l.src) || l.src[l.at] == '\n' {
			break
		}
		d.words = append(d.words, l.token().text)
		if len(d.words) == 2 {
			d.callsAtOnce = strings.HasPrefix(l.src[l.at:], "(")
		}
	}
	number, err := strconv.Atoi(d.word(1))
	switch {
	case err != nil:
	case d.word(0) == "version" && number < 330 && d.word(2) != "es":
		l.lineBias = 1
	case d.word(0) == "line":
		l.stretch++
		l.pos.Line = number - 1 + l.lineBias
		if strings.HasPrefix(d.word(2), `"`) {
			l.pos.File = strings.Trim(d.word(2), `"`)
		}
	}
	l.onDirective(d)
}
