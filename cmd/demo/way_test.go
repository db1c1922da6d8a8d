package main

import (
	"testing"
	"time"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

func TestANewLayerIsMergedAfterItsReload(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := redBall(t)
	o := &options{Path: folder, Draw: materialsystem.Merged, Size: render.Size{Width: 16, Height: 16}}
	device := gputest.Device(t)
	canvas := gputest.Keep(render.NewCanvas(device, o.Size))(t)
	renderer := gputest.Keep(render.NewStudio(device, canvas.Target()))(t)
	g, err := openGallery(t.Context(), renderer, o)
	check(err)
	defer g.close()
	check(g.library.Settle(t.Context()))
	check(g.mergeFirst(t.Context()))
	ball := g.exhibits[0].material.Material()
	if way, why := ball.Way(); way != materialsystem.Merged || g.library.Stats().PipelinesCreated != 0 {
		t.Fatalf("it starts %v (%s), with %+v", way, why, g.library.Stats())
	}

	check(g.goLive(t.Context()))
	save(t, folder, "ball.toml", ballMaterial+"[[layer]]\nshader = 'sinter/rim'\n")
	g.library.Changed(material.Change{Path: "ball.toml"})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		check(device.Submit(g.library.BeginFrame))
		g.update()
		way, why := ball.Way()
		if way == materialsystem.Merged && len(g.exhibits[0].layers()) == 2 && !g.merging.isRunning {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("it stays %v: %s", way, why)
		}
	}
	if len(g.warned) > 0 {
		t.Errorf("it warned of %v", g.warned)
	}
}
