package main

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

// portableSamplers is the most samplers in a stage that Vulkan guarantees. Desktop
// GPUs allow far more, but MoltenVK allows only that, so a material can pass
// everywhere that its author looks and still fail on a Mac.
const portableSamplers = 16

// portability collects which devices a project's materials rule out.
type portability struct {
	project *project

	mu       sync.Mutex
	warnings []string
}

// watchPortability must be called before the project's options are used.
func (p *project) watchPortability() *portability {
	found := &portability{project: p}
	p.options.OnChecked = found.examine
	return found
}

func (p *portability) examine(m *material.Material) {
	for _, pass := range m.Passes {
		for _, stage := range pass.Stages {
			all := countSamplers(pass.Layout.Sets, stage.Stage)
			if all <= portableSamplers {
				continue
			}
			own := 0
			if pass.UsesSet {
				own = countSamplers(pass.Layout.Sets[len(pass.Layout.Sets)-1:], stage.Stage)
			}
			p.warn(fmt.Sprintf("%s: warning: it cannot be drawn on macOS or iOS, where MoltenVK allows %d samplers in a stage, or on other devices with that limit. "+
				"The %v stage of pass %q has %d: %d of the material's and %d of the template's. Pack maps into one image's channels, or declare texture2D and share a sampler.",
				p.project.show(m.Name), portableSamplers, stage.Stage, pass.Name, all, own, all-own))
			return
		}
	}
}

func countSamplers(sets []reflect.SetLayout, stage reflect.Stage) (count int) {
	for _, set := range sets {
		for _, b := range set.Bindings {
			hasSampler := b.Type == reflect.Sampler || b.Type == reflect.CombinedImageSampler
			if hasSampler && b.Stages&stage != 0 {
				count += int(b.Count)
			}
		}
	}
	return count
}

func (p *portability) warn(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warnings = append(p.warnings, text)
}

// print is called once a check has ended, and forgets what that found.
func (p *portability) print(w io.Writer) {
	slices.Sort(p.warnings)
	for _, text := range slices.Compact(p.warnings) {
		fmt.Fprintln(w, text)
	}
	p.warnings = nil
}
