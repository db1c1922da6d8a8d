package material

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Locate chooses the root folder for a file or a folder that a user has named,
// and returns its name under that root, for os.DirFS and [NewLoader].
//
// If root is not empty, it is the root. Otherwise that is the pack that holds
// the path, or the nearest folder above with a .git, a go.mod or a copy of the
// built-in files. Failing those, a folder is its own root, as it is for [Build].
// A file's is the parent of its folder, so that "../shared/x.glsl" works, or the
// working directory if that is further up.
func Locate(path, root string) (dir, name string, err error) {
	model, part, isReference := gltffile.Cut(path)
	if isReference {
		dir, name, err = Locate(model, root)
		if err != nil {
			return "", "", err
		}
		return dir, name + "#" + part, nil
	}
	target, err := realPath(path)
	if err != nil {
		return "", "", err
	}
	if root == "" {
		dir = chooseRoot(target)
	} else if dir, err = realPath(root); err != nil {
		return "", "", err
	}
	if name, err = filepath.Rel(dir, target); err != nil || !filepath.IsLocal(name) {
		return "", "", fmt.Errorf("%s: it is outside the root, %s", path, root)
	}
	return dir, filepath.ToSlash(name), nil
}

func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if filepath.IsAbs(resolved) {
		return resolved, nil
	}
	if resolved, err = filepath.Abs(resolved); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(resolved) // the working directory may be behind a link
}

func chooseRoot(target string) string {
	start, root := target, target
	if info, err := os.Stat(target); err != nil || !info.IsDir() {
		start = filepath.Dir(target)
		root = filepath.Dir(start)
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, marker := range [...]string{pack.ManifestName, ".git", "go.mod", paths.Builtins + "/lit.toml"} {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	if here, err := realPath("."); err == nil && root != target && here != filepath.Dir(here) {
		if below, err := filepath.Rel(here, root); err == nil && filepath.IsLocal(below) {
			return here
		}
	}
	return root
}
