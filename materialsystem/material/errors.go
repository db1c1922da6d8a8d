package material

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/fault"
)

// Error is one fault in a material or in a file that it needs. It has the fields
// File, Line (0 if the fault has none) and Err, which it wraps. A call reports
// all the faults that it finds, joined with errors.Join; those of the compiler
// and the linker keep their own types.
type Error = fault.Error

// place is where something was written.
type place struct {
	file string
	line int
}

// placeOf reads a "FILE:LINE" note, and falls back on a file.
func placeOf(source, file string) place {
	if i := strings.LastIndexByte(source, ':'); i > 0 {
		if line, err := strconv.Atoi(source[i+1:]); err == nil {
			return place{source[:i], line}
		}
	}
	return place{file: file}
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}

func (p place) errorf(format string, args ...any) error {
	return &Error{File: p.file, Line: p.line, Err: fmt.Errorf(format, args...)}
}

// problems gathers errors in order, each once.
type problems struct{ faults batch.Faults }

// add records the errors in err, and reports whether there were any.
func (p *problems) add(err error) bool { return p.faults.Add(err) }

func (p *problems) addf(at place, format string, args ...any) { p.add(at.errorf(format, args...)) }

func (p *problems) err() error { return p.faults.Err() }
