// Package scan reads from GLSL what a compiler's SPIR-V does not tell:
// prototypes, parameter directions, which resources name their set and binding,
// where things are declared, and annotations in comments.
//
// It evaluates no directive: [ScanFile] lists them, and [Scan] reads what the
// compiler's own preprocessor made of them. It checks only annotations: any
// text gives some result, in linear time, and the compiler is left to find the
// errors. Lines must end in "\n".
package scan

import (
	"cmp"
	"strconv"
	"strings"
)

// Pos is a line as the compiler counts it, #line directives obeyed.
type Pos struct {
	File string
	Line int
	// Origin is the file that holds the line, if #line has given that another name.
	Origin string
}

// RealFile returns the name of the file that holds the line.
func (p Pos) RealFile() string { return cmp.Or(p.Origin, p.File) }

// token is a word, a number, a string or one punctuation character. Its text
// is empty at the end of the source.
type token struct {
	text  string
	pos   Pos
	start int // offset in the source
	row   int // line in the source, whatever #line says
}

func (t token) spot() spot { return spot{t.start, t.row} }

func (t token) isWord() bool { return t.text != "" && isWordByte(t.text[0]) && t.text[0] > '9' }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

// directive is a preprocessor line, split into tokens after its '#'.
type directive struct {
	words      []string
	start, end int
	operand    int // the offset of the second word
	pos        Pos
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
	row      int
	hasCode  bool // the current line has had a token
	lineBias int  // before GLSL 3.30, #line numbers itself rather than the next line
	// lineDirective is the name of the directive that renumbers lines, if any does.
	lineDirective string

	onDirective func(directive)
	onToken     func(text string, start int) // in directives too
	onComment   func(text string, start int) // once for each line of a comment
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
	t := token{start: l.at, pos: l.pos, row: l.row}
	end, isContinued := tokenEnd(l.src, l.at)
	t.text = l.src[l.at:end]
	if isContinued {
		l.passLines(strings.Count(t.text, "\n"))
		t.text = withoutContinuations(t.text)
	}
	l.at, l.hasCode = end, true
	if l.onToken != nil {
		l.onToken(t.text, t.start)
	}
	return t
}

// continuation joins two lines, even in the middle of a token.
const continuation = "\\\n"

func withoutContinuations(text string) string { return strings.ReplaceAll(text, continuation, "") }

// pastContinuations returns the offset of the first character that counts, from at on.
func pastContinuations(text string, at int) int {
	for at+1 < len(text) && text[at] == '\\' && text[at+1] == '\n' {
		at += len(continuation)
	}
	return at
}

func tokenEnd(src string, start int) (end int, isContinued bool) {
	end = min(start+1, len(src))
	switch {
	case start == len(src):
	case isWordByte(src[start]):
		for next := pastContinuations(src, end); next < len(src) && isWordByte(src[next]); next = pastContinuations(src, end) {
			isContinued = isContinued || next > end
			end = next + 1
		}
	case src[start] == '"':
		isEscaped := false
		for next := pastContinuations(src, end); next < len(src) && src[next] != '\n'; next = pastContinuations(src, end) {
			isContinued = isContinued || next > end
			end = next + 1
			if src[next] == '"' && !isEscaped {
				break
			}
			isEscaped = src[next] == '\\' && !isEscaped
		}
	}
	return end, isContinued
}

func (l *lexer) passLines(n int) {
	l.pos.Line += n
	l.row += n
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
			l.passLines(1)
			l.hasCode = false
		case '\\':
			if !strings.HasPrefix(rest, "\\\n") {
				return
			}
			l.at += 2
			l.passLines(1)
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
	second := pastContinuations(text, 1)
	switch {
	case strings.HasPrefix(text[second:], "*"):
		for i := second + 1; i < len(text); i++ {
			if text[i] != '*' {
				continue
			}
			if next := pastContinuations(text, i+1); strings.HasPrefix(text[next:], "/") {
				return next + 1
			}
		}
	case strings.HasPrefix(text[second:], "/"):
		for i := second + 1; i < len(text); i++ {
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
	start := l.at
	l.at += len(text)
	for more := true; more; {
		var line string
		line, text, more = strings.Cut(text, "\n")
		if l.onComment != nil {
			l.onComment(line, start)
		}
		if more {
			l.passLines(1)
		}
	}
}

func (l *lexer) directive() {
	d := directive{pos: l.pos, start: l.at}
	l.token()
	for {
		d.end = l.at
		if l.skipSpace(false); l.at == len(l.src) || l.src[l.at] == '\n' {
			break
		}
		t := l.token()
		d.words = append(d.words, t.text)
		if len(d.words) == 2 {
			d.operand = t.start
			d.callsAtOnce = strings.HasPrefix(l.src[pastContinuations(l.src, l.at):], "(")
		}
	}
	number, err := strconv.Atoi(d.word(1))
	switch {
	case err != nil:
	case d.word(0) == "version" && l.lineDirective == "line" && number < 330 && d.word(2) != "es":
		l.lineBias = 1
	case d.word(0) == l.lineDirective:
		l.pos.Line = number - 1 + l.lineBias
		if strings.HasPrefix(d.word(2), `"`) {
			l.pos.File = strings.Trim(d.word(2), `"`)
		}
	}
	l.onDirective(d)
}

// segmentLine is a #line that a source's own cannot be taken for.
const segmentLine = "sinter_stand_in_line"

func writeLineDirective(b *strings.Builder, line int, file string) {
	b.WriteString("\n#" + segmentLine + " " + strconv.Itoa(line) + ` "` + file + "\"\n")
}
