package main

import (
	"path/filepath"
)

// Demo times the demo from the start of its process until its first frame is
// saved. No other program draws this gallery, so the baselines are the demo
// itself: with the same gallery as GLSL, which it must compile first; and with
// one unlit material, which leaves the device, the stage and the frame.
func (b *bench) Demo() error {
	r := row{"demo, start to first frame", "process", "15 materials"}
	if !b.wants(r) {
		return nil
	}
	demo, err := b.program("./cmd/demo")
	if err != nil {
		return err
	}
	bare, err := b.writeFile("demo-bare/bare.toml", []byte(`template = "sinter/unlit"`))
	if err != nil {
		return err
	}
	showing := func(what ...string) side {
		return process(demo, append([]string{"--size", "640x400", "-o", filepath.Join(b.scratch, "demo.png")}, what...)...)
	}
	return b.compare(r, showing(),
		peer{name: "the same from GLSL", work: showing("--edit", filepath.Join(b.scratch, "demo-sources"))},
		peer{name: "the same with 1 unlit material", work: showing(bare)})
}
