package main

import "path/filepath"

// Demo times the demo from the start of its process until its first frame is
// saved. No other program draws this gallery, so the baselines are the demo
// itself: with the same gallery as GLSL, which it must compile first; with one
// unlit material, which leaves the device, the stage and the frame; and without
// Mesa's shader cache, as on its very first start.
func (b *bench) Demo() error {
	r := row{"demo, start to first frame", "process", "the gallery"}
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
	showing := func(cacheOff string, what ...string) side {
		return process("env", append([]string{
			"MESA_SHADER_CACHE_DISABLE=" + cacheOff, "MESA_SHADER_CACHE_DIR=" + filepath.Join(b.scratch, "demo-cache"),
			demo, "--size", "640x400", "-o", filepath.Join(b.scratch, "demo.png"),
		}, what...)...)
	}
	return b.compare(r, showing("false"),
		peer{name: "the same from GLSL", work: showing("false", "--edit", filepath.Join(b.scratch, "demo-sources"))},
		peer{name: "the same with 1 unlit material", work: showing("false", bare)},
		peer{name: "the same with no driver cache", work: showing("true")})
}
