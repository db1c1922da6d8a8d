package materialsystem_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

// stuckCompiler does not return from a source that says "stuck" until it is released.
type stuckCompiler struct {
	material.Compiler
	entered  atomic.Int32
	released chan struct{}
	release  func()
}

func (c *stuckCompiler) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	if text, _ := fs.ReadFile(fsys, name); strings.Contains(string(text), "stuck") {
		c.entered.Add(1)
		<-c.released
	}
	return c.Compiler.Compile(fsys, name)
}

func paint(color string) string { return shade("", "c = vec4("+color+", 1);") }

func stuck(color string) string { return paint(color) + "// stuck\n" }

func newStuckRig(t *testing.T) (*rig, *stuckCompiler) {
	r := newRig(t, files{"a.toml": layers("a"), "a.glsl": paint("1, 0, 0"), "b.toml": layers("b"), "b.glsl": paint("1, 0, 0")})
	c := &stuckCompiler{released: make(chan struct{})}
	c.Compiler, _ = sharedCompiler() // the rig has checked it
	c.release = sync.OnceFunc(func() { close(c.released) })
	r.System = gputest.Keep(materialsystem.New(r.device, os.DirFS(r.dir), materialsystem.Options{Compiler: c}))(t)
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target()})
	t.Cleanup(c.release)
	return r, c
}

func (r *rig) save(name, text string) {
	r.write(files{name: text})
	r.Changed(material.Change{Path: name})
}

func (r *rig) awaitStuck(c *stuckCompiler, count int32) {
	r.t.Helper()
	r.await("the compile start", func() bool { return c.entered.Load() == count })
}

// promptly fails the test if call does not return.
func promptly(t *testing.T, what string, call func()) {
	t.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	select {
	case <-done:
	case <-time.After(20 * time.Second):
		t.Fatalf("%s waits for the compiler", what)
	}
}

func TestAStuckCompileHoldsUpNoOtherSave(t *testing.T) {
	r, c := newStuckRig(t)
	a, b := r.instance("a"), r.instance("b")
	r.save("a.glsl", stuck("1, 1, 1"))
	r.awaitStuck(c, 1)
	r.save("b.glsl", paint("0, 1, 0"))
	r.awaitColor("another material's save", b, green)
	r.save("b.glsl", paint("0, 0, 1"))
	r.awaitColor("its next save", b, blue)
	r.expect(a, red)
	equal(t, "compiles of the stuck source", c.entered.Load(), 1)

	r.save("a.glsl", paint("0, 1, 0"))
	r.awaitColor("a newer save", a, green)
	c.release()
	check(t, r.Wait(t.Context()))
	r.expect(a, green, b, blue)
}

func TestASlowCompileIsShownWhenItEnds(t *testing.T) {
	r, c := newStuckRig(t)
	a, b := r.instance("a"), r.instance("b")
	r.save("a.glsl", stuck("1, 1, 1"))
	r.awaitStuck(c, 1)
	r.save("b.glsl", paint("0, 1, 0"))
	r.awaitColor("another material's save", b, green)
	c.release()
	r.awaitColor("the slow save", a, white)
}

func TestASaveMendsAStuckBackgroundLoad(t *testing.T) {
	r, c := newStuckRig(t)
	r.write(files{"a.glsl": stuck("1, 1, 1")})
	var a *instance
	for range 4 {
		a = r.LoadAsync("a", nil, r.pass).NewInstance()
	}
	r.awaitStuck(c, 1)
	r.save("a.glsl", paint("0, 1, 0"))
	r.awaitColor("the newer save", a, green)
}

func TestASaveMendsAFailedLoadThatNoFrameHasSeen(t *testing.T) {
	r := newRig(t, files{"a.toml": layers("a"), "a.glsl": ""}) // as in the middle of a save
	a := r.LoadAsync("a", nil, r.pass).NewInstance()
	check(t, r.Wait(t.Context()))
	check(t, r.edit(files{"a.glsl": paint("0, 1, 0")}).Err)
	r.expect(a, green)
}

func TestACancelledLoadIsNotRemembered(t *testing.T) {
	for _, name := range []string{"a.glsl", "dots.frag"} {
		r, c := newStuckRig(t)
		text, err := os.ReadFile(r.path(name))
		check(t, err)
		r.write(files{name: string(text) + "// stuck\n"})
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() { ended <- errorOf(r.Load(ctx, "a")) }()
		r.awaitStuck(c, 1)
		cancel()
		promptly(t, "Load", func() { equal(t, "cancelled", errors.Is(<-ended, context.Canceled), true) })
		c.release()
		r.expect(r.instance("a"), red)
	}
}

func TestStuckCompilesAreBoundedAndCloseLeavesThem(t *testing.T) {
	const limit = 8
	r, c := newStuckRig(t)
	r.instance("a")
	for i := range int32(3 * limit) {
		r.save("a.glsl", stuck(fmt.Sprint("0, 0, ", i)))
		r.awaitStuck(c, min(i+1, limit))
		r.draw()
	}
	var calls sync.WaitGroup
	calls.Go(func() { wantError(t, errorOf(r.Load(context.Background(), "a")), "closed") })
	r.LoadAsync("a", nil)
	r.draw()
	promptly(t, "Close", r.Close)
	promptly(t, "Load", calls.Wait)
	equal(t, "compiles", c.entered.Load(), limit)
}
