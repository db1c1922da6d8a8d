// Package installed says where to look for programs and libraries. That is never
// the current folder, which may be a mod that a stranger wrote.
package installed

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// Folders returns the absolute entries of an environment variable such as PATH.
// An empty or relative one would stand for the current folder.
func Folders(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(folder string) bool { return !filepath.IsAbs(folder) })
}

// IsBare reports whether a name has no folder, and so has to be searched for.
func IsBare(name string) bool { return filepath.Base(name) == name }

// Program returns the absolute path of a program. A bare name is looked for on PATH.
//
// [exec.LookPath] alone would give up on meeting the name in the current folder,
// which would let a file there turn a check off.
func Program(name string) (string, error) {
	if runtime.GOOS == "windows" && filepath.Ext(name) == "" {
		name += ".exe" // a batch file would take its arguments for commands
	}
	if !IsBare(name) {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	for _, folder := range Folders("PATH") {
		path, err := exec.LookPath(filepath.Join(folder, name))
		if err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
