// Package confine reads a file system without following symbolic links out of
// it, which os.DirFS by itself does.
package confine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// ErrOutside reports a path or a link that leads out of the file system.
var ErrOutside = errors.New("it leads outside the root folder")

const maxLinks = 40

// Resolve returns the name that name stands for once links are followed, and
// the links on the way.
func Resolve(fsys fs.FS, name string) (resolved string, links []string, err error) {
	if !fs.ValidPath(name) {
		return "", nil, ErrOutside
	}
	linked, ok := fsys.(fs.ReadLinkFS)
	if !ok {
		return name, nil, nil
	}
	resolved = "."
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(resolved, part)
		if !fs.ValidPath(next) {
			return "", links, fmt.Errorf("%s is a symbolic link, and %w", links[len(links)-1], ErrOutside)
		}
		info, err := linked.Lstat(next)
		if errors.Is(err, syscall.ENOTDIR) {
			err = fs.ErrNotExist
		}
		if err != nil {
			return path.Join(next, rest), links, err
		}
		// Windows reports a junction as irregular.
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			resolved = next
			continue
		}
		target, err := linked.ReadLink(next)
		if err != nil && info.Mode()&fs.ModeSymlink == 0 {
			resolved = next
			continue
		}
		target = filepath.ToSlash(target)
		switch links = append(links, next); {
		case err != nil:
			return "", links, err
		case len(links) > maxLinks:
			return "", links[:1], errors.New("its symbolic links form a cycle")
		case path.IsAbs(target) || filepath.VolumeName(target) != "":
			return "", links, fmt.Errorf("%s is an absolute symbolic link; unless it is made relative, %w", next, ErrOutside)
		}
		rest = strings.TrimSuffix(target+"/"+rest, "/")
	}
	return resolved, links, nil
}

// Open opens a regular file or a folder.
func Open(fsys fs.FS, name string) (fs.File, error) {
	resolved, _, err := Resolve(fsys, name)
	if err != nil {
		return nil, err
	}
	return open(fsys, resolved)
}

func open(fsys fs.FS, name string) (fs.File, error) {
	// Opening a named pipe would wait for ever, so look first.
	if stat, ok := fsys.(fs.StatFS); ok {
		if info, err := stat.Stat(name); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0 {
			return nil, errors.New("it is not a regular file")
		}
	}
	return fsys.Open(name)
}

// ErrFolder reports a folder where a file was wanted.
var ErrFolder = errors.New("it is a folder, not a file")

// ReadFile returns a file of at most limit bytes. If links led to it, via lists
// them and the file itself.
func ReadFile(fsys fs.FS, name string, limit int64) (data []byte, via []string, err error) {
	resolved, via, err := Resolve(fsys, name)
	if via != nil && fs.ValidPath(resolved) {
		via = append(via, resolved)
	}
	if err != nil {
		return nil, via, err
	}
	f, err := open(fsys, resolved)
	if err != nil {
		return nil, via, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, via, err
	}
	if info.IsDir() {
		return nil, via, ErrFolder
	}
	var content bytes.Buffer
	if info.Size() <= limit {
		// Unlike Grow, make does not clear memory that is new from the system.
		content = *bytes.NewBuffer(make([]byte, 0, max(info.Size(), 0)+bytes.MinRead))
		_, err = content.ReadFrom(io.LimitReader(f, limit+1))
	}
	if max(info.Size(), int64(content.Len())) > limit {
		return nil, via, fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return content.Bytes(), via, err
}

// IsFile reports whether a name leads to something that is not a folder.
func IsFile(fsys fs.FS, name string) bool {
	name, _, err := Resolve(fsys, name)
	if err != nil {
		return false
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && !info.IsDir()
}

// Stat describes what a name leads to. via is as for [ReadFile].
func Stat(fsys fs.FS, name string) (info fs.FileInfo, via []string, err error) {
	resolved, via, err := Resolve(fsys, name)
	if err != nil {
		return nil, nil, err
	}
	if via != nil {
		via = append(via, resolved)
	}
	info, err = fs.Stat(fsys, resolved)
	return info, via, err
}
