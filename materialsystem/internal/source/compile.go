package source

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/sinter/sinter/spirv"
)

// maxCompilesOfOneFile bounds the threads and the memory that saves can tie up in
// a compiler that neither ends nor can be stopped. A further version waits.
const maxCompilesOfOneFile = 8

// compiles holds the compiles that are running for any snapshot of a lineage.
// Each has a goroutine of its own, so that nobody has to wait for it, and serves
// every snapshot that agrees with it, so that a save of another file does not
// start it again.
type compiles struct {
	mu      sync.Mutex
	running map[string][]*compile
	// changed is closed, and forgotten, when a compile reads a file or ends.
	changed chan struct{}
}

// compile is one call of the compiler. compiles.mu guards it.
type compile struct {
	ctx     context.Context
	abandon context.CancelFunc
	waiters int
	files   []*File // read so far
	done    bool
	module  *spirv.Module
	err     error
}

// CompileFunc compiles a source, reading everything through fsys.
type CompileFunc func(fsys fs.FS, name string) (*spirv.Module, error)

// waiter is one caller of [Snapshot.Compile].
type waiter struct {
	ctx      context.Context
	snapshot *Snapshot
	compile  CompileFunc
}

// Compile returns a source's module and adds its files to d, unless ctx ends first.
func (s *Snapshot) Compile(ctx context.Context, run CompileFunc, source *File, d *Deps) (*spirv.Module, error) {
	w := waiter{ctx, s, run}
	all := &s.compiles
	unfit := map[*compile]bool{}
	for w.ctx.Err() == nil {
		c, changed := all.join(w, source, unfit)
		if c == nil {
			w.awaitChange(changed)
			continue
		}
		if all.follow(w, c) {
			for _, f := range c.files {
				s.Read(f.Name, d)
			}
			return c.module, c.err
		}
		unfit[c] = true
	}
	return nil, w.ctx.Err()
}

func (w waiter) awaitChange(changed <-chan struct{}) {
	select {
	case <-changed:
	case <-w.ctx.Done():
	}
}

// join returns a compile to follow, which it starts if need be. If there is no
// room for one, it returns what to wait for.
func (all *compiles) join(w waiter, source *File, unfit map[*compile]bool) (*compile, <-chan struct{}) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if c := source.compiled; c != nil && !unfit[c] {
		c.waiters++
		return c, nil
	}
	running := all.running[source.Name]
	for _, c := range running {
		if !unfit[c] && c.ctx.Err() == nil {
			c.waiters++
			return c, nil
		}
	}
	for _, c := range running {
		if c.waiters == 0 {
			c.abandon()
		}
	}
	if len(running) >= maxCompilesOfOneFile {
		return nil, all.nextChange()
	}
	c := &compile{waiters: 1, files: []*File{source}}
	c.ctx, c.abandon = context.WithCancel(context.Background())
	if all.running == nil {
		all.running = map[string][]*compile{}
	}
	all.running[source.Name] = append(running, c)
	go all.run(w, c, source)
	return c, nil
}

func (all *compiles) run(w waiter, c *compile, source *File) {
	name := source.Name
	module, err := w.compile(compilerFS{w.snapshot, c}, name)
	all.mu.Lock()
	defer all.mu.Unlock()
	c.module, c.err = module, err
	c.done = true
	if err == nil {
		source.compiled = c
	}
	all.running[name] = slices.DeleteFunc(all.running[name], func(other *compile) bool { return other == c })
	if len(all.running[name]) == 0 {
		delete(all.running, name)
	}
	all.announce()
}

// follow waits for a compile that w has joined. It reports false as soon as that
// has read a file which w sees otherwise, or w's context ends.
func (all *compiles) follow(w waiter, c *compile) bool {
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		c.waiters--
	}()
	for checked := 0; w.ctx.Err() == nil; {
		all.mu.Lock()
		read := c.files[checked:]
		done := c.done
		changed := all.nextChange()
		all.mu.Unlock()
		if w.snapshot.differs(read) {
			return false
		}
		if done {
			return true
		}
		checked += len(read)
		w.awaitChange(changed)
	}
	return false
}

// nextChange needs the lock.
func (all *compiles) nextChange() <-chan struct{} {
	if all.changed == nil {
		all.changed = make(chan struct{})
	}
	return all.changed
}

// announce needs the lock.
func (all *compiles) announce() {
	if all.changed != nil {
		close(all.changed)
		all.changed = nil
	}
}

// compilerFS shows a snapshot's files to a compiler, and notes which it asks for.
type compilerFS struct {
	snapshot *Snapshot
	compile  *compile
}

// Context ends when nobody wants the module any more. See material.Compiler.
func (s compilerFS) Context() context.Context { return s.compile.ctx }

func (s compilerFS) Open(name string) (fs.File, error) {
	var read Deps
	f := s.snapshot.Read(name, &read)
	all := &s.snapshot.compiles
	all.mu.Lock()
	s.compile.files = append(s.compile.files, read.Files...)
	all.announce()
	all.mu.Unlock()
	return f.open()
}
