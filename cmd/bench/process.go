package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// process times a program from its start to its exit.
func process(program string, args ...string) side {
	return call(func() error { return execute(program, args...) })
}

// execute runs a program. A failure's error holds what it printed.
func execute(program string, args ...string) error {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

// program builds one of the repository's commands, such as "./cmd/sinter", once
// in a run, and returns its path. "./cmd/bench/empty" is the least that a Go
// program with cgo can cost.
func (b *bench) program(pkg string) (string, error) {
	if path, ok := b.programs[pkg]; ok {
		return path, nil
	}
	path := filepath.Join(b.scratch, filepath.Base(pkg))
	if err := execute("go", "build", "-o", path, pkg); err != nil {
		return "", err
	}
	b.programs[pkg] = path
	return path, nil
}

// tool returns the newest copy of a peer's program: the one in SINTER_TOOLS, or
// else the one on PATH.
func tool(name string) string {
	if path, err := exec.LookPath(filepath.Join(os.Getenv("SINTER_TOOLS"), "bin", name)); err == nil {
		return path
	}
	return name
}

// writeFile puts data in the run's scratch folder and returns the path.
func (b *bench) writeFile(name string, data []byte) (string, error) {
	path := filepath.Join(b.scratch, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o644)
}
