package glsl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/internal/shaderc"
)

// Error is one fault in a source file.
type Error struct {
	File    string
	Line    int // 0 for a fault of the whole file
	Message string

	cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns the reason that a file could not be read, if that is the fault.
func (e *Error) Unwrap() error { return e.cause }

// ErrorList is the faults that one compile found, in order. It is not empty.
type ErrorList []*Error

// Error returns one line for each fault.
func (l ErrorList) Error() string { return errors.Join(l.Unwrap()...).Error() }

// Unwrap returns the faults.
func (l ErrorList) Unwrap() []error {
	list := make([]error, len(l))
	for i, e := range l {
		list[i] = e
	}
	return list
}

func (u *unit) newError(pos scan.Pos, message string) *Error {
	if f := u.files.byLabel[pos.File]; f != nil {
		pos.File = f.path
	} else if pos.File == "" || pos.File == standInLabel {
		pos = scan.Pos{File: u.files.root().path}
	} else if _, err := strconv.Atoi(pos.File); err == nil { // from "#line LINE NUMBER"
		pos.File = u.files.root().path
	}
	return &Error{File: pos.File, Line: pos.Line, Message: message}
}

func (u *unit) errorAt(pos scan.Pos, format string, args ...any) error {
	return ErrorList{u.newError(pos, fmt.Sprintf(format, args...))}
}

// message is one error in the compiler's log.
type message struct {
	pos  scan.Pos
	text string
}

var (
	logLine     = lazy.Regexp(`^(.*?)(?::(-?\d+))?: error: (.*)$`)
	isTypeClash = lazy.Regexp(`cannot convert|wrong operand type`)
	logNoise    = lazy.Regexp(`^'' : +|^Linking [a-z -]+ stage: `)
)

func parseLog(log shaderc.Log) (list []message) {
	for line := range strings.Lines(string(log)) {
		if m := logLine().FindStringSubmatch(strings.TrimSpace(line)); m != nil {
			number, _ := strconv.Atoi(m[2]) // 0 if there is none
			list = append(list, message{scan.Pos{File: m[1], Line: max(number, 0)}, logNoise().ReplaceAllString(m[3], "")})
		}
	}
	list = slices.DeleteFunc(list, func(m message) bool { return m.text == "compilation terminated" })
	// glslang goes on with a made-up type after a fault, and then objects to that type.
	return slices.CompactFunc(list, func(a, b message) bool {
		return a.pos == b.pos && (isTypeClash().MatchString(a.text) || isTypeClash().MatchString(b.text))
	})
}

func (m message) wantsLaterSPIRV() bool {
	return strings.Contains(m.text, "targeted SPIR-V version") || strings.Contains(m.text, "requires SPIR-V")
}

// explain turns the compiler's log into faults in the user's files. s is the
// stand-ins that were compiled with them, or nil.
func (u *unit) explain(err error, s *standIns) error {
	log, ok := errors.AsType[shaderc.Log](err)
	if !ok {
		return fmt.Errorf("%s: %w", u.files.root().path, err)
	}
	messages := parseLog(log)
	if s != nil {
		messages = u.withoutStandIns(messages, s)
	}
	var list ErrorList
	nonASCII := map[string]map[int]rune{}
	for _, m := range messages {
		if failed, ok := u.files.failedInclude(m); ok {
			list = append(list, u.newError(failed.pos, failed.failure.Error()))
			list[len(list)-1].cause = failed.failure
			break // what follows is the result of the missing text
		}
		if f := u.files.byLabel[m.pos.File]; f != nil && nonASCII[f.label] == nil {
			nonASCII[f.label] = scan.NonASCII(f.text)
		}
		if r := nonASCII[m.pos.File][m.pos.Line]; r != 0 {
			m.text = fmt.Sprintf("the character %q (%[1]U) is allowed only in a comment", r)
		}
		list = append(list, u.newError(u.improve(m)))
	}
	if len(list) == 0 {
		return u.errorAt(scan.Pos{}, "the compiler failed: %s", strings.TrimSpace(string(log)))
	}
	return slices.CompactFunc(list, func(a, b *Error) bool { return *a == *b })
}

// withoutStandIns returns the messages that are about the user's text.
func (u *unit) withoutStandIns(messages []message, s *standIns) []message {
	inStandIn := func(m message) bool { return m.pos.File == standInLabel }
	first := slices.IndexFunc(messages, inStandIn)
	if first < 0 {
		return messages
	}
	if first > 0 {
		return messages[:first]
	}
	if u.source.Unfinished {
		return []message{{u.source.End, "syntax error, unexpected end of file"}}
	}
	m := messages[0]
	if f := s.byLine[m.pos.Line]; f != nil {
		_, cause, _ := strings.Cut(m.text, "' : ")
		return []message{{f.Pos, fmt.Sprintf("'%s' : a function with these parameters cannot be linked: %s", f.Name, strings.TrimSpace(cause))}}
	}
	if strings.Contains(m.text, standInPrefix) {
		m.text = "names that start with " + standInPrefix + " are reserved"
	}
	return []message{m}
}

// improve adds a place or a remedy to messages that lack one.
func (u *unit) improve(m message) (scan.Pos, string) {
	root := u.files.root()
	switch {
	case m.pos.Line == 0 && strings.Contains(m.text, "version") && root.Version[1] != 0:
		m.pos = scan.Pos{File: root.label, Line: 1 + strings.Count(root.text[:root.Version[0]], "\n")}
	case strings.Contains(m.text, "non-opaque uniforms outside a block"):
		m.text = "Vulkan allows only textures and samplers as lone uniforms; put this one in a block, as in uniform Params { float amount; };"
	case u.source == nil:
	case strings.HasPrefix(m.text, "Recursion detected"):
		m.text = "GLSL allows no recursion"
		for i, f := range u.source.Recursion() {
			if i == 0 {
				m.pos, m.text = f.Pos, m.text+": "+f.Name
			} else {
				m.text += " -> " + f.Name
			}
		}
	case u.stageIsDefault && (strings.Contains(m.text, "this stage") || strings.Contains(m.text, "no such layout identifier") ||
		strings.HasPrefix(m.text, "'gl_") && strings.Contains(m.text, "undeclared")):
		m.text += " (this file is compiled as a fragment shader; #pragma shader_stage(...) chooses another stage)"
	}
	return m.pos, strings.Join(strings.Fields(m.text), " ")
}
