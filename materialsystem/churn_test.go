package materialsystem_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// Every call that may come from another goroutine, against frames and reloads.
func TestEverythingAtOnce(t *testing.T) {
	r := newRig(t, files{"all.toml": layers("image", "list", "add"), "add.glsl": shade("uniform P { float b; };", "c.b += b;"), "g.png": pngOf(green)})
	in := r.instance("all", "image.map", "g.png", "list.list", []rgba{red}, "add.b", 1)
	m, ctx := in.Material(), t.Context()
	b, def := lookup[float32](t, m, "add.b"), m.Linked().Definition()
	r.expect(in, white)
	before := r.Stats()

	var group sync.WaitGroup
	var running atomic.Int32
	for _, work := range []func(i int) error{
		func(i int) error {
			text := shade(fmt.Sprintf("uniform P { vec4 pad[%d]; float b; };", 1+i%3*10), "c.b += b;")
			r.Changed(material.Change{Path: "add.glsl", Data: []byte(text)}, material.Change{Path: "g.png", Data: []byte(pngOf(slices.Repeat([]rgba{green}, 1+i%5)...))})
			return r.Wait(ctx)
		},
		func(i int) error {
			return errors.Join(b.Set(in, 1), in.Set("image.map", []any{"g.png", stripes(green)}[i%2]), in.Set("list.list", []rgba{red, {}, {}}[:1+i/2%3]))
		},
		func(int) error { return m.Redefine(ctx, def) },
		func(int) error {
			p := r.NewPass(materialsystem.PassDesc{Name: "depth", Target: r.target.Target()})
			defer p.Close()
			preload, err := r.Replay(ctx, r.Usage(), nil)
			preload.Close()
			return errors.Join(err, r.Warm(ctx, []*materialsystem.Material{m}, []*materialsystem.Pass{p}, nil))
		},
		func(int) error {
			other, err := r.Load(ctx, "all")
			if err != nil {
				return err
			}
			streamed := r.LoadAsync("all", in, r.pass)
			defer streamed.Close()
			defer other.Close()
			defer time.Sleep(2 * time.Millisecond)
			return errors.Join(other.NewInstance().Set("image.map", "g.png"), streamed.NewInstance().Set("list.list", []rgba{blue}))
		},
	} {
		running.Add(1)
		group.Go(func() {
			defer running.Add(-1)
			for i := range 60 {
				if err := work(i); err != nil {
					t.Error(err)
				}
				time.Sleep(3 * time.Millisecond)
			}
		})
	}
	for running.Load() > 0 && !t.Failed() {
		r.expect(in, white)
	}
	group.Wait()
	for range 3 { // a commit can ask for one more round
		check(t, r.Wait(ctx))
		r.expect(in, white)
	}
	for _, e := range r.events {
		if e.Err != nil || e.Unplaced != nil {
			t.Errorf("got %+v", e)
		}
	}
	after := r.Stats()
	equal(t, "materials, instances, pipelines, textures and sets", [...]int{after.Materials, after.Instances, after.Pipelines, after.Textures, after.Sets},
		[...]int{before.Materials, before.Instances, before.Pipelines, before.Textures, before.Sets})
	equal(t, "late pipelines", after.LatePipelines, before.LatePipelines)
}
