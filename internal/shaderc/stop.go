package shaderc

import (
	"context"
	"path/filepath"
	"sync/atomic"
)

// maxAbandoned is how many unwanted jobs may be running in this process, where
// nothing can stop them, before new ones go to a program that can be killed.
const maxAbandoned = 3

var abandoned atomic.Int32

// Until returns the library for jobs that are wanted only until ctx ends. The
// answer of [Library.InProcess] may differ from l's.
func (l *Library) Until(ctx context.Context) *Library {
	bound := *l
	if l.InProcess() && abandoned.Load() >= maxAbandoned {
		if program, err := findProgram(); err == nil {
			bound = *program
		}
	}
	bound.wanted = ctx
	return &bound
}

func findProgram() (*Library, error) {
	if tools := toolsFolder(); tools != "" {
		if program, err := openProgram(filepath.Join(tools, "bin", programName)); err == nil {
			return program, nil
		}
	}
	return openProgram(programName)
}

// countIfAbandoned counts a job in this process from when it is unwanted until end is called.
func (l *Library) countIfAbandoned() (end func()) {
	stop := context.AfterFunc(l.wanted, func() { abandoned.Add(1) })
	return func() {
		if !stop() {
			abandoned.Add(-1)
		}
	}
}
