package material

import (
	"context"
	"io/fs"
	"slices"
	"sync"
	"time"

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
	deps    deps // so far
	done    bool
	module  *spirv.Module
	err     error
}

// compile returns a source's module and adds its files to d, unless l's context ends first.
func (l *Loader) compile(source *file, d *deps) (*spirv.Module, error) {
	all := &l.compiles
	unfit := map[*compile]bool{}
	for l.ctx.Err() == nil {
		c, changed := all.join(l, source, unfit)
		if c == nil {
			l.awaitChange(changed)
			continue
		}
		if all.follow(l, c) {
			*d = append(*d, c.deps...)
			return c.module, c.err
		}
		unfit[c] = true
	}
	return nil, l.ctx.Err()
}

func (l *Loader) awaitChange(changed <-chan struct{}) {
	select {
	case <-changed:
	case <-l.ctx.Done():
	}
}

// join returns a compile to follow, which it starts if need be. If there is no
// room for one, it returns what to wait for.
func (all *compiles) join(l *Loader, source *file, unfit map[*compile]bool) (*compile, <-chan struct{}) {
	all.mu.Lock()
	defer all.mu.Unlock()
	running := all.running[source.name]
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
	c := &compile{waiters: 1, deps: deps{source.dep}}
	c.ctx, c.abandon = context.WithCancel(context.Background())
	if all.running == nil {
		all.running = map[string][]*compile{}
	}
	all.running[source.name] = append(running, c)
	go all.run(l, c, source.name)
	return c, nil
}

func (all *compiles) run(l *Loader, c *compile, name string) {
	start := time.Now()
	module, err := l.options.Compiler.Compile(snapshotFS{l, c}, name)
	l.totals.compiles.since(start)
	all.mu.Lock()
	defer all.mu.Unlock()
	c.module, c.err, c.done = module, err, true
	all.running[name] = slices.DeleteFunc(all.running[name], func(other *compile) bool { return other == c })
	all.announce()
}

// follow waits for a compile that l has joined. It reports false as soon as that
// has read a file which l sees otherwise, or l's context ends.
func (all *compiles) follow(l *Loader, c *compile) bool {
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		c.waiters--
	}()
	for checked := 0; l.ctx.Err() == nil; {
		all.mu.Lock()
		read, done, changed := c.deps[checked:], c.done, all.nextChange()
		all.mu.Unlock()
		if l.differs(read) {
			return false
		}
		if done {
			return true
		}
		checked += len(read)
		l.awaitChange(changed)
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

// snapshotFS shows a loader's files to a compiler, and notes which it asks for.
type snapshotFS struct {
	loader  *Loader
	compile *compile
}

// Context ends when nobody wants the module any more. See [Compiler].
func (s snapshotFS) Context() context.Context { return s.compile.ctx }

func (s snapshotFS) Open(name string) (fs.File, error) {
	var read deps
	f := s.loader.read(name, &read)
	all := &s.loader.compiles
	all.mu.Lock()
	s.compile.deps = append(s.compile.deps, read...)
	all.announce()
	all.mu.Unlock()
	return f.open()
}
