//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing/fstest"
	"time"

	"github.com/sinter/sinter/inspect"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// inspected is a game whose materials each have a file and an instance.
type inspected struct {
	*stand
	system *materialsystem.System
	pass   *materialsystem.Pass
	// instance is of the material that is edited.
	instance *materialsystem.Instance
	link     string
}

// withInspected makes a game for the length of a call, with or without an inspector.
func (s *stand) withInspected(materials int, hasInspector bool, use func(*inspected) error) error {
	files := crowdFiles()
	name := func(i int) string { return fmt.Sprintf("materials/group%d/material%d.toml", i%50, i) }
	for i := range materials {
		text := fmt.Sprintf("template = '../../crowd'\n\n[[layer]]\nshader = '../../layer'\nparams = { color = [1, 1, 1, 1], amount = %d }\n", i)
		files[name(i)] = &fstest.MapFile{Data: []byte(text)}
	}
	system, err := materialsystem.New(s.device, files, materialsystem.Options{Compiler: s.compiler})
	if err != nil {
		return err
	}
	defer system.Close()
	g := &inspected{stand: s, system: system, pass: system.NewPass(materialsystem.PassDesc{Name: "forward", Target: s.target.Target()})}
	for i := range materials {
		m, err := system.Load(context.Background(), name(i))
		if err != nil {
			return err
		}
		g.instance = m.NewInstance()
	}
	if hasInspector {
		inspector, err := inspect.Listen("localhost:0", system, inspect.Options{})
		if err != nil {
			return err
		}
		defer inspector.Close()
		g.link = inspector.URL()
	}
	if err := s.device.Submit(g.frame); err != nil {
		return err
	}
	return use(g)
}

func (g *inspected) frame(r *vulkan.Recorder) error {
	if err := g.system.BeginFrame(r); err != nil {
		return err
	}
	r.BeginPass(g.target, [4]float32{})
	defer r.EndPass()
	_, err := g.pass.Bind(r, g.instance)
	return err
}

// ask makes a request over loopback, as the page does, and reads the whole answer.
func (g *inspected) ask(method, address, body string) error {
	request, err := http.NewRequest(method, g.link+address, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}

func (g *inspected) asking(address string) side {
	return call(func() error { return g.ask(http.MethodGet, address, "") })
}

// changing runs from sending a slider's value to the end of the BeginFrame that switches to it.
func (g *inspected) changing() side {
	m := g.instance.Material()
	var amount float32
	return selfTimed(func() (took time.Duration, err error) {
		amount--
		start := time.Now()
		err = g.ask(http.MethodPost, fmt.Sprint("api/materials/", m.ID()), fmt.Sprintf(`{"do": "set", "name": "layer.amount", "value": %v, "gesture": "drag"}`, amount))
		if err != nil {
			return 0, err
		}
		err = g.device.Submit(func(r *vulkan.Recorder) error {
			defer func() { took = time.Since(start) }()
			return g.system.BeginFrame(r)
		})
		if shown, _ := g.instance.Get("layer.amount"); err == nil && shown != amount {
			err = fmt.Errorf("the next frame has %v, not %v", shown, amount)
		}
		return took, err
	})
}

// beginning times many frames' BeginFrame in one submission, since one is too quick for the clock.
func (g *inspected) beginning() side {
	return func(n int) (took time.Duration, err error) {
		err = g.device.Submit(func(r *vulkan.Recorder) (err error) {
			took, err = call(func() error { return g.system.BeginFrame(r) })(n)
			return err
		})
		return took, err
	}
}

// Inspector times the page's requests with many materials and with few, and what it costs a frame while no page is open.
func (b *bench) Inspector() error {
	const many, size = 5000, "5,000 materials"
	return onStand(vulkan.Config{}, func(s *stand) error {
		return s.withInspected(many, true, func(large *inspected) error {
			idle := s.withInspected(many, false, func(plain *inspected) error {
				return b.compare(row{"BeginFrame, inspector with no page", "Go", size}, large.beginning(), peer{"no inspector", plain.beginning(), within(1.05)})
			})
			return errors.Join(idle, s.withInspected(many/10, true, func(small *inspected) error {
				const tenth = "a tenth as many"
				return errors.Join(
					b.compare(row{"inspector: list", "HTTP", size}, large.asking("api/materials"), peer{tenth, small.asking("api/materials"), within(12)}),
					b.compare(row{"inspector: poll", "HTTP", size}, large.asking("api/state"), peer{tenth, small.asking("api/state"), within(1.5)}),
					b.compare(row{"inspector: change to frame", "HTTP", size}, large.changing(), peer{tenth, small.changing(), within(2)}),
				)
			}))
		})
	})
}
