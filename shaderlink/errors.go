package shaderlink

import (
	"fmt"
	"strings"
)

// ErrorKind classifies an [Error].
type ErrorKind uint8

// The kinds of error.
const (
	BadModule    ErrorKind = iota + 1 // an input or an option that cannot be used at all
	Unresolved                        // an import that no module exports
	Mismatch                          // an export with the import's name and another signature
	Ambiguous                         // several exports fit one import
	Conflict                          // two modules disagree about a binding, location, built-in or constant
	Recursion                         // functions that call themselves
	WrongStage                        // an instruction or a variable that the stage may not use
	WrongVersion                      // the result would be newer than Options.MaxVersion
	BadLayer                          // a layer or a hook that breaks the rules of chaining
)

// Error is one reason that modules cannot be linked. A link returns all that it
// finds, joined with errors.Join.
type Error struct {
	Kind    ErrorKind
	Module  string
	Source  string // "FILE:LINE", if the module records it
	Symbol  string // the function, variable or constant at fault, if there is one
	Nearest string // a similarly spelt name, if there is one
	Message string
}

func (e *Error) Error() string {
	switch {
	case e.Source == "":
		return e.Module + ": " + e.Message
	case strings.HasPrefix(e.Source, e.Module+":"):
		return e.Source + ": " + e.Message
	}
	return fmt.Sprintf("%s: in %s: %s", e.Source, e.Module, e.Message)
}

// maxErrors keeps a hopeless link from spending its time on messages.
const maxErrors = 1000

// fail records an error about a global, unless an equal one is recorded.
func (l *linker) fail(kind ErrorKind, about ref, format string, args ...any) {
	l.failNear("", kind, about, format, args...)
}

// failNear is fail for an error that may be a misspelling of a name.
func (l *linker) failNear(nearest string, kind ErrorKind, about ref, format string, args ...any) {
	if len(l.errs) >= maxErrors {
		return
	}
	e := &Error{Kind: kind, Nearest: nearest}
	u := l.unit(about)
	e.Module, e.Message = u.module.Name(), fmt.Sprintf(format, args...)
	if about.slot != 0 {
		e.Symbol = u.nameOf(about.slot)
	}
	if int(about.slot) < len(u.symbols) {
		e.Source = u.symbols[about.slot].source
	}
	if text := e.Error(); !l.reported[text] {
		if l.reported == nil {
			l.reported = map[string]bool{}
		}
		l.reported[text] = true
		l.errs = append(l.errs, e)
	}
}

// place says where a global comes from, for use inside a message.
func (l *linker) place(r ref) string {
	in := &l.instances[r.in]
	place := in.unit.module.Name()
	if int(r.slot) < len(in.unit.symbols) {
		if source := in.unit.symbols[r.slot].source; strings.HasPrefix(source, place+":") {
			place = source
		} else if source != "" {
			place += " (" + source + ")"
		}
	}
	if in.layer != "" {
		return fmt.Sprintf("layer %q (%s)", in.layer, place)
	}
	return place
}
