package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A save is over when its files have been quiet for this long.
	quiet = 20 * time.Millisecond
	// A file that is missing or empty is probably halfway through a save.
	patience = 300 * time.Millisecond
	// A file that is never quiet is reported this often.
	longest = 2 * time.Second
)

// Watcher watches the names that go through [Watcher.FS]. Its methods may be
// called concurrently.
type Watcher struct {
	report func(names []string, since time.Time)
	warn   func(error)
	kqueue bool // usesKqueue, except in tests

	mu sync.Mutex
	// names is keyed in lower case, since a file system may report another case
	// than the one that was asked for.
	names   map[string][]string
	folders map[string]bool
	// listed holds those of the folders whose new entries are reported.
	listed map[string]bool
	// recent holds the names that were asked for since the last call of KeepOnly.
	recent  map[string]bool
	roots   []string
	notify  *fsnotify.Watcher
	closed  bool
	running sync.WaitGroup

	// Events are queued apart from mu: on some systems adding a watch, which is
	// done under mu, waits until the earlier events have been received.
	queueMu sync.Mutex
	queue   []fsnotify.Event
	lost    bool
	// polled holds the folder that each root was when it was last watched, or nil
	// if there was none. It is empty unless kqueue is set.
	polled map[string]fs.FileInfo
}

// New returns a watcher that is idle until [Watcher.Add]. From a goroutine of its
// own it reports the files and folders of each save, and when it saw the first.
func New(report func(names []string, since time.Time), warn func(error)) *Watcher {
	return &Watcher{
		report: report, warn: warn, kqueue: usesKqueue,
		listed: map[string]bool{},
		names:  map[string][]string{}, recent: map[string]bool{}, folders: map[string]bool{".": true}, polled: map[string]fs.FileInfo{},
	}
}

// Add watches a folder of the operating system as the root of the file system.
// An overlay has several.
func (w *Watcher) Add(dir string) error {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err == nil && folderAt(root) == nil {
		err = errors.New("it is not a folder")
	}
	if err == nil {
		err = w.add(root)
	}
	if err != nil {
		return fmt.Errorf("watch %s: %w", dir, err)
	}
	return nil
}

func (w *Watcher) add(root string) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return fs.ErrClosed
	}
	if w.notify == nil {
		if w.notify, err = fsnotify.NewWatcher(); err != nil {
			return err
		}
		arrived := make(chan struct{}, 1)
		w.running.Go(func() { w.receive(arrived) })
		w.running.Go(func() { w.settle(arrived) })
	}
	if !slices.Contains(w.roots, root) {
		w.roots = append(w.roots, root)
	}
	if !w.kqueue {
		_ = w.notify.Add(filepath.Dir(root)) // only to see the root replaced; it may be out of bounds
	}
	for folder := range w.folders {
		if err := w.watch(root, folder); err != nil {
			return err
		}
	}
	return nil
}

// Close stops the watcher, and returns after its last report.
func (w *Watcher) Close() {
	w.mu.Lock()
	notify := w.notify
	w.closed, w.roots = true, nil
	w.mu.Unlock()
	if notify != nil {
		notify.Close()
	}
	w.running.Wait()
}

func (w *Watcher) watch(root, folder string) error {
	osPath := filepath.Join(root, filepath.FromSlash(folder))
	info := folderAt(osPath)
	if w.kqueue && folder == "." {
		w.queueMu.Lock()
		w.polled[root] = info
		w.queueMu.Unlock()
	}
	if info == nil {
		return nil // its parent, or the poll, will say when it appears
	}
	if err := w.notify.Add(osPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("changes in %s will be missed: %w", osPath, err)
	}
	return nil
}

func (w *Watcher) watchInEachRoot(folder string) {
	for _, root := range w.roots {
		if err := w.watch(root, folder); err != nil {
			w.warn(err)
		}
	}
}

func (w *Watcher) note(name string) {
	if fs.ValidPath(name) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.recent[name] = true
		w.noteLocked(name)
	}
}

// KeepOnly stops watching all but some names, and those that were asked for since
// the last call, which may be on their way into use.
func (w *Watcher) KeepOnly(names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	wanted := map[string]bool{".": true}
	for _, name := range slices.AppendSeq(slices.Clip(names), maps.Keys(w.recent)) {
		for ; !wanted[name]; name = path.Dir(name) {
			wanted[name] = true
		}
	}
	w.recent = map[string]bool{}
	for key, spellings := range w.names {
		w.names[key] = slices.DeleteFunc(spellings, func(name string) bool { return !wanted[name] })
		if len(w.names[key]) == 0 {
			delete(w.names, key)
		}
	}
	for folder := range w.folders {
		if !wanted[folder] {
			w.unwatch(folder)
			delete(w.folders, folder)
			delete(w.listed, folder)
		}
	}
}

func (w *Watcher) unwatch(folder string) {
	for _, root := range w.roots {
		_ = w.notify.Remove(filepath.Join(root, filepath.FromSlash(folder))) // it may have gone with its folder
	}
}

func (w *Watcher) noteLocked(name string) {
	key := strings.ToLower(name)
	if slices.Contains(w.names[key], name) {
		return
	}
	w.names[key] = append(w.names[key], name)
	w.noteFolder(path.Dir(name))
}

func (w *Watcher) noteFolder(folder string) {
	if !w.folders[folder] {
		w.noteLocked(folder)
		w.folders[folder] = true
		w.watchInEachRoot(folder)
	}
}

func (w *Watcher) noteListed(folder string) {
	if fs.ValidPath(folder) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.recent[folder] = true
		w.listed[folder] = true
		w.noteFolder(folder)
	}
}

// newEntry returns the name of what an event has put in a listed folder, or "".
func (w *Watcher) newEntry(event fsnotify.Event) string {
	if !event.Has(fsnotify.Create) || strings.HasPrefix(filepath.Base(event.Name), ".") {
		return ""
	}
	for _, folder := range w.namesOf(filepath.Dir(event.Name)) {
		if w.listed[folder] {
			return path.Join(folder, filepath.Base(event.Name))
		}
	}
	return ""
}

// rewatch moves the watches in and under a folder to whatever now has their names.
func (w *Watcher) rewatch(top string) {
	// Parents first, so that each sees a child that appears meanwhile.
	var under []string
	for folder := range w.folders {
		if top == "." || folder == top || strings.HasPrefix(folder, top+"/") {
			under = append(under, folder)
		}
	}
	slices.Sort(under)
	for _, folder := range under {
		if w.kqueue {
			// fsnotify forgets a renamed folder but keeps its old files open, and
			// closes those only when a watch of that name is removed.
			w.watchInEachRoot(folder)
		}
		w.unwatch(folder)
		w.watchInEachRoot(folder)
	}
}

func (w *Watcher) receive(arrived chan<- struct{}) {
	defer close(arrived)
	var poll <-chan time.Time
	if w.kqueue {
		poll = time.Tick(pollEvery)
	}
	for {
		select {
		case <-poll:
			if !w.queueReplacedRoots() {
				continue
			}
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			w.queueMu.Lock()
			w.queue = append(w.queue, event)
			w.queueMu.Unlock()
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			w.queueMu.Lock()
			w.lost = true
			w.queueMu.Unlock()
		}
		select {
		case arrived <- struct{}{}:
		default:
		}
	}
}

// collect adds the names of the queued events to changed, and reports whether any was wanted.
func (w *Watcher) collect(changed map[string]bool) bool {
	w.queueMu.Lock()
	events, lost := w.queue, w.lost
	w.queue, w.lost = nil, false
	w.queueMu.Unlock()

	w.mu.Lock()
	defer w.mu.Unlock()
	touched := map[string]bool{}
	if lost {
		touched["."] = true
	}
	for _, event := range events {
		if name := w.newEntry(event); name != "" {
			touched[name] = true
		}
		for _, name := range w.namesOf(event.Name) {
			// Some systems say that a folder was written whenever a file in it is.
			if !w.folders[name] || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
				touched[name] = true
			}
		}
	}
	for name := range touched {
		changed[name] = true
		if w.folders[name] {
			w.rewatch(name)
		}
	}
	return len(touched) > 0
}

func (w *Watcher) namesOf(osPath string) (names []string) {
	for _, root := range w.roots {
		if name, err := filepath.Rel(root, osPath); name == "." {
			names = append(names, name)
		} else if err == nil {
			names = append(names, w.names[strings.ToLower(filepath.ToSlash(name))]...)
		}
	}
	return names
}

// unfinished reports whether any of the names is missing or empty in every root.
func (w *Watcher) unfinished(names map[string]bool) bool {
	w.mu.Lock()
	roots := w.roots
	// A new entry that nobody has asked for may be an editor's temporary file, gone for good.
	asked := slices.DeleteFunc(slices.Collect(maps.Keys(names)), func(name string) bool {
		return name != "." && w.names[strings.ToLower(name)] == nil
	})
	w.mu.Unlock()
	for _, name := range asked {
		if !slices.ContainsFunc(roots, func(root string) bool {
			info, err := os.Stat(filepath.Join(root, filepath.FromSlash(name)))
			return err == nil && (info.IsDir() || info.Size() > 0)
		}) {
			return true
		}
	}
	return false
}

// settle joins events into saves.
func (w *Watcher) settle(arrived <-chan struct{}) {
	var first, last time.Time
	changed := map[string]bool{}
	timer := time.NewTimer(quiet)
	timer.Stop()
	for {
		select {
		case _, open := <-arrived:
			if !open {
				return
			}
		case <-timer.C:
		}
		fresh := len(changed) == 0
		if w.collect(changed) {
			last = time.Now()
			if fresh {
				first = last
			}
		}
		switch still := time.Since(last); {
		case len(changed) == 0:
		case time.Since(first) < longest && still < quiet:
			timer.Reset(quiet - still)
		case time.Since(first) < longest && still < patience && w.unfinished(changed):
			timer.Reset(quiet)
		default:
			w.report(slices.Sorted(maps.Keys(changed)), first)
			clear(changed)
		}
	}
}
