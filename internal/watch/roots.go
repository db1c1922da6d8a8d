package watch

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// usesKqueue is true where watching a folder opens everything in it. A root's parent
// may be a home folder, whose entries would use up descriptors and make macOS ask
// for permission, so there the roots are polled to see them replaced.
var usesKqueue = slices.Contains([]string{"darwin", "ios", "dragonfly", "freebsd", "netbsd", "openbsd"}, runtime.GOOS)

// pollEvery is less than patience, so that deleting and recreating a root is one save.
const pollEvery = 100 * time.Millisecond

// folderAt returns the folder that has a path, or nil. A link to one is not a
// folder, since its target is asked for by its own name.
func folderAt(osPath string) fs.FileInfo {
	info, err := os.Lstat(osPath)
	if err != nil || !info.IsDir() {
		return nil
	}
	return info
}

// queueReplacedRoots queues the event that watching the parent would give, for each
// root that is not the folder that was watched. It reports whether there was one.
func (w *Watcher) queueReplacedRoots() (found bool) {
	w.queueMu.Lock()
	defer w.queueMu.Unlock()
	for root, watched := range w.polled {
		current := folderAt(root)
		if (current != nil || watched != nil) && !os.SameFile(current, watched) {
			w.polled[root] = current
			w.queue = append(w.queue, fsnotify.Event{Name: root, Op: fsnotify.Create})
			found = true
		}
	}
	return found
}
