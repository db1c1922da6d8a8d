// Package fault gives errors the places in users' files that caused them.
package fault

import (
	"strconv"
)

// Error is one fault in a file. Users know it as material.Error.
type Error struct {
	File string
	Line int // 0 if the fault has no line
	Err  error
}

func (e *Error) Error() string {
	at := e.File
	if e.Line != 0 {
		at += ":" + strconv.Itoa(e.Line)
	}
	if at == "" {
		return e.Err.Error()
	}
	return at + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }
