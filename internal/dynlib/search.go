package dynlib

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/internal/installed"
)

// candidates returns what to ask a system for, in order, to load a name.
func candidates(system, name string) []string {
	if !installed.IsBare(name) {
		if system != "windows" {
			return []string{name}
		}
		// Windows looks beside a library for its dependencies only if the path is absolute.
		absolute, err := filepath.Abs(name)
		if err != nil {
			return nil
		}
		return []string{absolute}
	}
	switch system {
	case "windows":
		// The flags that leave out the current folder leave out PATH too.
		return append([]string{name}, existing(name, installed.Folders("PATH"))...)
	case "darwin":
		// dlopen tries the current folder for a bare name, so its other places are spelt out.
		return slices.Concat(
			existing(name, installed.Folders("DYLD_LIBRARY_PATH")),
			[]string{"@rpath/" + name},
			existing(name, applicationFolders()),
			existing(name, installed.Folders("DYLD_FALLBACK_LIBRARY_PATH")),
			existing(name, []string{"/usr/local/lib", "/usr/lib"}),
		)
	}
	return []string{name}
}

// applicationFolders returns where a macOS program ships its own libraries.
func applicationFolders() []string {
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	folder := filepath.Dir(program)
	return []string{folder, filepath.Join(folder, "..", "Frameworks")}
}

// existing returns the path of name in each of the folders that has it.
func existing(name string, folders []string) []string {
	var paths []string
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		_, err := os.Stat(path)
		if err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
