package inspect

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sinter/sinter/materialsystem"
)

// problem is one fault, with the lines of source around it if it has a place.
type problem struct {
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Message   string   `json:"message"`
	FirstLine int      `json:"firstLine"`
	Source    []string `json:"source"`
}

// problems keeps those of the newest event, so that files are read once for each.
type problems struct {
	mu     sync.Mutex
	events uint64
	list   []problem
	broken []uint64
}

func (in *Inspector) problemsOf(status materialsystem.Status) (list []problem, broken []uint64) {
	p := &in.problems
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.list == nil || p.events != status.Events {
		p.events = status.Events
		p.list = explain(status.Err, in.readDrawn)
		p.broken = in.readersOf(p.list)
	}
	return p.list, p.broken
}

func (in *Inspector) readersOf(list []problem) (ids []uint64) {
	if len(list) == 0 {
		return nil
	}
	for _, m := range in.materials() {
		linked := m.Linked()
		if slices.ContainsFunc(list, func(p problem) bool { return p.File == m.Name() || linked != nil && linked.Reads(p.File) }) {
			ids = append(ids, m.ID())
		}
	}
	return ids
}

// readDrawn returns the text that a system's errors are about: a file's draft, or else the file.
func (in *Inspector) readDrawn(name string) ([]byte, error) {
	for _, d := range in.documents.unsaved() {
		if draft := d.draft.Load(); d.file == name && draft != nil {
			return *draft, nil
		}
	}
	return in.system.ReadFile(name)
}

// The compiler and the linker keep their own types of error, and a host's compiler
// may have any. What they share is how they spell a place.
var placed = regexp.MustCompile(`(?s)^([^:\n]+\.\w+)(?::(\d+))?: (.*)$`)

const (
	maxProblems   = 100
	linesAround   = 2
	maxLineLength = 400
)

func explain(err error, read func(name string) ([]byte, error)) []problem {
	list := []problem{}
	faults := split(err)
	for _, fault := range faults[:min(len(faults), maxProblems)] {
		p := problem{Message: fault.Error()}
		if match := placed.FindStringSubmatch(p.Message); match != nil {
			p.File, p.Message = match[1], match[3]
			p.Line, _ = strconv.Atoi(match[2])
		}
		if p.Line > 0 {
			text, _ := read(p.File) // the message stands without it
			p.quote(text)
		}
		list = append(list, p)
	}
	if more := len(faults) - maxProblems; more > 0 {
		list = append(list, problem{Message: fmt.Sprintf("and %d more", more)})
	}
	return list
}

// split undoes errors.Join.
func split(err error) (faults []error) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case isJoined:
		for _, inner := range joined.Unwrap() {
			faults = append(faults, split(inner)...)
		}
	case err != nil:
		faults = []error{err}
	}
	return faults
}

func (p *problem) quote(text []byte) {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	p.FirstLine = max(p.Line-linesAround, 1)
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number-linesAround > p.Line {
			return
		}
		if number >= p.FirstLine {
			p.Source = append(p.Source, strings.TrimRight(string(line[:min(len(line), maxLineLength)]), "\r\n"))
		}
	}
}
