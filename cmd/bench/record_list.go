//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// listedVertex reads a matrix for each object too, which the loops by hand are spared.
const listedVertex = `#version 450
layout(location = 8) in mat4 model;
layout(location = 12) in uint row;
uint sinterRow() { return row; }
void main() { gl_Position = model[3]; }
`

// listedFiles is a crowd's files with a template that can draw from a table.
func listedFiles() fstest.MapFS {
	files := crowdFiles()
	files["crowd.vert"] = &fstest.MapFile{Data: []byte(listedVertex)}
	return files
}

// listedCrowd is a crowd in a table, and a list of it.
type listedCrowd struct {
	*crowd
	list    *materialsystem.DrawList[scene.Instance]
	mesh    materialsystem.Mesh
	objects []scene.Instance
	ids     []materialsystem.ObjectID
	moved   int
}

// compareLists times all that a draw list does in a frame, its uploads included.
// The materials still have a pipeline each, and the list gets the instances unsorted.
func (b *bench) compareLists(s *stand, inC peer) error {
	return s.withCrowdIn(materialsystem.Table, listedFiles(), usualMaterials, usualInstances, func(c *crowd) (err error) {
		c.pass = c.system.NewPass(materialsystem.PassDesc{Name: "forward", Target: s.target.Target(), Vertex: forward.WithInstances(vulkan.VertexLayout{}, 0)})
		if err := c.system.Warm(context.Background(), c.materials, []*materialsystem.Pass{c.pass}, nil); err != nil {
			return err
		}
		l := &listedCrowd{crowd: c, mesh: materialsystem.Mesh{Count: 3}}
		l.objects = make([]scene.Instance, len(c.instances))
		l.ids = make([]materialsystem.ObjectID, len(c.instances))
		for i := range l.objects {
			l.objects[i].Model[12] = float32(i)
		}
		l.list, err = materialsystem.NewDrawList[scene.Instance](s.device, materialsystem.DrawListOptions{})
		if err != nil {
			return err
		}
		defer l.list.Close()
		l.fill()
		against := func(t target) peer { return peer{inC.name, inC.work, t} }
		return errors.Join(
			b.compare(row{"record a draw list, kept", "Go", crowdSize}, s.recording(l.kept), against(faster(10))),
			b.compare(row{"record a draw list, kept, 100 objects moved", "Go", crowdSize}, s.recording(l.edited), against(target{})),
			b.compare(row{"record a draw list, rebuilt", "Go", crowdSize}, s.recording(l.rebuilt), against(faster(2))),
			b.countListAllocations(l),
		)
	})
}

func (l *listedCrowd) fill() {
	l.list.Clear()
	for i, in := range l.instances {
		l.ids[i] = l.list.Add(materialsystem.Object[scene.Instance]{Instance: in, Mesh: &l.mesh, Data: l.objects[i]})
	}
}

func (l *listedCrowd) kept(r *vulkan.Recorder) error { return l.list.Record(r, l.pass, nil) }

func (l *listedCrowd) edited(r *vulkan.Recorder) error {
	for range 100 {
		l.moved = (l.moved + 97) % len(l.objects)
		l.objects[l.moved].Model[13]++
		l.list.SetData(l.ids[l.moved], l.objects[l.moved])
	}
	return l.kept(r)
}

func (l *listedCrowd) rebuilt(r *vulkan.Recorder) error {
	l.fill()
	return l.kept(r)
}

func (b *bench) countListAllocations(l *listedCrowd) error {
	least := ^uint64(0)
	_, err := l.recording(func(r *vulkan.Recorder) error {
		n, err := allocations(func() error { return errors.Join(l.rebuilt(r), l.edited(r)) })
		least = min(least, n)
		return err
	})(4)
	b.figure(row{"record a draw list: allocations", "Go", crowdSize}, fmt.Sprint(least), "0", least == 0)
	return err
}
