//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// Watching times the reload of one file among many that are watched, without the
// wait for the save to settle.
func (b *bench) Watching() error {
	return onStand(vulkan.Config{}, func(s *stand) error {
		var sides []side
		for _, n := range []int{10_000, 1000} {
			system, edit, err := s.watched(filepath.Join(b.scratch, fmt.Sprint("watched", n)), n)
			if system != nil {
				defer system.Close()
			}
			if err != nil {
				return err
			}
			sides = append(sides, edit)
		}
		return b.compare(row{"reload one file", "Go", "10,000 materials watched"}, sides[0], peer{"a tenth as many", sides[1], within(12)})
	})
}

// watched loads n material files from folders of 20, and returns the timing of an edit to one.
func (s *stand) watched(dir string, n int) (*materialsystem.System, side, error) {
	if err := os.CopyFS(dir, crowdFiles()); err != nil {
		return nil, nil, err
	}
	var event *materialsystem.Event
	system, err := materialsystem.New(s.device, os.DirFS(dir), materialsystem.Options{Compiler: s.compiler, OnEvent: func(e materialsystem.Event) { event = &e }})
	if err != nil {
		return nil, nil, err
	}
	edits := 0
	save := func(name string) error {
		edits++
		path := filepath.Join(dir, name)
		text := fmt.Appendf(nil, "template = '../crowd'\n[[layer]]\nshader = '../layer'\nparams = { amount = %d }\n", edits)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644))
	}
	for i := 0; i < n && err == nil; i++ {
		name := fmt.Sprintf("%d/%d.toml", i/20, i)
		if err = save(name); err == nil {
			_, err = system.Load(context.Background(), name)
		}
	}
	return system, selfTimed(func() (time.Duration, error) {
		err := save("0/0.toml")
		for event = nil; event == nil && err == nil; time.Sleep(50 * time.Microsecond) {
			err = s.device.Submit(system.BeginFrame)
		}
		if err != nil {
			return 0, err
		}
		return event.Times.Total - event.Times.Settle, event.Err
	}), errors.Join(err, system.Watch(dir), system.Wait(context.Background()), s.device.Submit(system.BeginFrame))
}
