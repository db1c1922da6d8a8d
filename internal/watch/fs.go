// Package watch reports changes to the files that were asked of a file system.
//
// A name is watched before it is read, so no change can fall in between, and
// missing files are watched too. Only their folders are watched, not the tree,
// which may be a whole repository. A folder that is listed is watched for new
// entries as well, but for hidden ones.
package watch

import "io/fs"

// FS returns fsys with every name that is asked of it told to w first.
func (w *Watcher) FS(fsys fs.FS) fs.FS {
	plain := notingFS{fsys, w}
	if links, ok := fsys.(fs.ReadLinkFS); ok {
		return notingLinkFS{plain, links}
	}
	return plain
}

type notingFS struct {
	fsys    fs.FS
	watcher *Watcher
}

func (f notingFS) Open(name string) (fs.File, error) {
	f.watcher.note(name)
	return f.fsys.Open(name)
}

func (f notingFS) Stat(name string) (fs.FileInfo, error) {
	f.watcher.note(name)
	return fs.Stat(f.fsys, name)
}

func (f notingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	f.watcher.noteListed(name)
	return fs.ReadDir(f.fsys, name)
}

type notingLinkFS struct {
	notingFS
	links fs.ReadLinkFS
}

func (f notingLinkFS) Lstat(name string) (fs.FileInfo, error) {
	f.watcher.note(name)
	return f.links.Lstat(name)
}

func (f notingLinkFS) ReadLink(name string) (string, error) { return f.links.ReadLink(name) }
