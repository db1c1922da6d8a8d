//go:build peers

package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// update gives every instance a new colour, and records the uploads.
func (c *crowd) update(r *vulkan.Recorder, level float32) error {
	for i, in := range c.instances {
		if err := c.colors[i%len(c.colors)].Set(in, [4]float32{level, 0, 0, 1}); err != nil {
			return err
		}
	}
	return c.system.BeginFrame(r)
}

// updating times the host's side of a frame's updates.
func (s *stand) updating(update func(r *vulkan.Recorder, level float32) error) side {
	var level float32
	return selfTimed(func() (took time.Duration, err error) {
		level++
		err = s.device.Submit(func(r *vulkan.Recorder) error {
			start := time.Now()
			defer func() { took = time.Since(start) }()
			return update(r, level)
		})
		return took, err
	})
}

// Update times a new colour for every instance, beside uploading all the uniforms
// from one array, and then at ten times the size.
func (b *bench) Update() error {
	return onStand(vulkan.Config{}, func(s *stand) error {
		return errors.Join(b.updateIn(s, materialsystem.Bound), b.updateIn(s, materialsystem.Table))
	})
}

func (b *bench) updateIn(s *stand, way materialsystem.Way) error {
	work := fmt.Sprintf("update a colour, %v", way)
	return s.withCrowdIn(way, listedFiles(), usualMaterials, usualInstances, func(usual *crowd) error {
		if err := errors.Join(b.compareUpdating(work, usual), b.countUpdates(work, usual)); err != nil {
			return err
		}
		return s.withCrowdIn(way, listedFiles(), usualMaterials, 10*usualInstances, func(large *crowd) error {
			return b.compare(row{work, "Go", "100,000 instances"}, s.updating(large.update), peer{"a tenth as many", s.updating(usual.update), within(12)})
		})
	})
}

func (b *bench) compareUpdating(work string, c *crowd) error {
	blocks := make([][64]float32, len(c.instances)) // at the alignment that any device accepts
	buffer, err := c.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes(blocks)})
	if err != nil {
		return err
	}
	defer buffer.Close()
	whole := func(r *vulkan.Recorder, level float32) error {
		for i := range blocks {
			blocks[i][0] = level
		}
		return errors.Join(buffer.Write(0, vulkan.Bytes(blocks)), c.device.RecordUploads(r.Handle()))
	}
	return b.compare(row{work, "Go", crowdSize}, c.updating(c.update), peer{"uploading every block", c.updating(whole), within(2)})
}

func (b *bench) countUpdates(work string, c *crowd) error {
	var least, uploaded uint64 = ^uint64(0), 0
	for level := range 4 {
		before := c.device.Stats().UploadedBytes
		if err := c.device.Submit(func(r *vulkan.Recorder) error {
			n, err := allocations(func() error { return c.update(r, float32(-1-level)) })
			least = min(least, n)
			return err
		}); err != nil {
			return err
		}
		uploaded = (c.device.Stats().UploadedBytes - before) / uint64(len(c.instances))
	}
	b.figure(row{work + ": allocations", "Go", crowdSize}, fmt.Sprint(least), "0", least == 0)
	most := uint64(16)
	if way, _ := c.materials[0].Way(); way != materialsystem.Bound {
		most = 48 // the whole block, since one copy costs less than many
	}
	b.figure(row{work + ": bytes uploaded for each", "Go", crowdSize}, fmt.Sprint(uploaded), fmt.Sprint("at most ", most), uploaded <= most)
	return nil
}

// Crowd times loading materials and making instances, up to their first frame, at
// ten times the usual numbers.
func (b *bench) Crowd() error {
	return onStand(vulkan.Config{}, func(s *stand) error {
		making := func(materials, instances int) side {
			return call(func() error { return s.withCrowd(materials, instances, func(*crowd) error { return nil }) })
		}
		return b.compare(row{"load and instantiate", "Go", "100,000 instances of 2,000 materials"}, making(10*usualMaterials, 10*usualInstances),
			peer{"a tenth as many", making(usualMaterials, usualInstances), within(12)})
	})
}
