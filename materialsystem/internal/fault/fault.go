// Package fault gives errors the places in users' files that caused them.
package fault

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/batch"
)

// Error is one fault in a file. Users know it as material.Error.
type Error struct {
	File string
	Line int // 0 if the fault has no line
	Err  error
}

func (e *Error) Error() string {
	at := Place{e.File, e.Line}.String()
	if at == "" {
		return e.Err.Error()
	}
	return at + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Place is where something was written.
type Place struct {
	File string
	Line int
}

// PlaceOf reads a "FILE:LINE" note, and falls back on a file.
func PlaceOf(source, file string) Place {
	if i := strings.LastIndexByte(source, ':'); i > 0 {
		if line, err := strconv.Atoi(source[i+1:]); err == nil {
			return Place{source[:i], line}
		}
	}
	return Place{File: file}
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Errorf returns an [Error] at the place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{File: p.File, Line: p.Line, Err: fmt.Errorf(format, args...)}
}

// List gathers errors in order, each once.
type List struct{ faults batch.Faults }

// Add records the errors in err, and reports whether there were any.
func (p *List) Add(err error) bool { return p.faults.Add(err) }

// Addf records an [Error].
func (p *List) Addf(at Place, format string, args ...any) { p.Add(at.Errorf(format, args...)) }

// Err joins the errors, or returns nil if there are none.
func (p *List) Err() error { return p.faults.Err() }
