//go:build peers

package main

import (
	"errors"
	"slices"
	"time"

	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// LinkDriver checks that the driver compiles and runs a linked shader as
// quickly as the same program compiled whole.
func (b *bench) LinkDriver() error {
	compiler, err := loadShaderc()
	if err != nil {
		return err
	}
	for _, named := range b.workloads() {
		compiling, running := row{"linked shader", "driver compiles", named.name}, row{"linked shader", "driver runs", named.name}
		if !slices.Contains([]string{"small", "typical", "generated typical"}, named.name) || !b.wants(compiling) && !b.wants(running) {
			continue
		}
		w, err := named.load()
		if err != nil {
			return err
		}
		linked, linkErr := w.link()
		whole, wholeErr := compiler.compile(w.whole, computeShader)
		ours, oursErr := newDispatcher(linked)
		theirs, theirsErr := newDispatcher(whole)
		if err := errors.Join(linkErr, wholeErr, oursErr, theirsErr); err != nil {
			return err
		}
		err = errors.Join(
			b.compare(compiling, selfTimed(ours.compile), peer{"compiled whole", selfTimed(theirs.compile), within(1.05)}),
			b.compare(running, ours.run, peer{"compiled whole", theirs.run, within(1.05)}),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// dispatcher runs a workload's module. Each measurement opens a device of its
// own, so that no pipeline cache, ours or the driver's, has seen the module.
type dispatcher struct{ module *spirv.Module }

func newDispatcher(data []byte) (dispatcher, error) {
	m, err := spirv.Parse("workload", data)
	return dispatcher{m}, err
}

// compile includes the first dispatch, which is when lavapipe generates code.
func (d dispatcher) compile() (time.Duration, error) {
	first, _, err := d.measure(0)
	return first, err
}

func (d dispatcher) run(n int) (time.Duration, error) {
	const batch = 5 // so that opening the device is not most of the wait
	_, rest, err := d.measure(n * batch)
	return rest / batch, err
}

func (d dispatcher) measure(dispatches int) (first, rest time.Duration, err error) {
	device, err := vulkan.Open(vulkan.Config{})
	if err != nil {
		return 0, 0, err
	}
	defer device.Close()
	buffer, err := device.NewBuffer(vulkan.BufferDesc{Size: 1024, Usage: vulkan.StorageUsage})
	if err != nil {
		return 0, 0, err
	}
	defer buffer.Close()

	start := time.Now()
	pipeline, err := device.NewComputePipeline(vulkan.ComputeDesc{Shader: vulkan.Shader{Module: d.module}})
	if err != nil {
		return 0, 0, err
	}
	defer pipeline.Close()
	set, err := pipeline.Layout().NewSet(0, "", vulkan.Write{Resource: buffer.Range(0, 0)})
	if err != nil {
		return 0, 0, err
	}
	defer set.Close()
	dispatch := func(groups int) error {
		return device.Submit(func(r *vulkan.Recorder) error {
			r.BindPipeline(pipeline)
			r.BindSet(0, set)
			r.Dispatch(groups, 1, 1)
			return nil
		})
	}
	err = dispatch(1)
	first = time.Since(start)
	for ; dispatches > 0 && err == nil; dispatches-- {
		err = dispatch(4096)
	}
	return first, time.Since(start) - first, err
}
