package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestCheckWatchFollowsSaves(t *testing.T) {
	folder := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	save := func(name, text string) {
		t.Helper()
		path := filepath.Join(folder, name)
		must(os.MkdirAll(filepath.Dir(path), 0o755))
		must(os.WriteFile(path, []byte(text), 0o644))
	}
	const material = "template = 'sinter/unlit'\n[[layer]]\nshader = 'tint.glsl'\n"
	save("a.toml", material)
	save("tint.glsl", "#version 450\n#include <sinter/surface.glsl>\n#include \"tone.glsl\"\nvoid surface(inout Surface s) { s.baseColor = TONE; }")
	save("tone.glsl", "const vec3 TONE = vec3(1);")

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sinter", "check", "--watch", "--no-validate", ".")
	cmd.Dir = folder
	pipe, err := cmd.StdoutPipe()
	must(err)
	cmd.Stderr = cmd.Stdout
	must(cmd.Start())
	lines := bufio.NewScanner(pipe)
	await := func(start string) {
		t.Helper()
		for lines.Scan() {
			t.Log(lines.Text())
			if strings.HasPrefix(filepath.ToSlash(lines.Text()), start) {
				return
			}
		}
		t.Fatalf("no line starts with %q", start)
	}

	await("ok: 1 material, 0 templates, 1 shader")
	save("tone.glsl", "\nconst vec3 TONE = oops;")
	await("tone.glsl:2:")
	await("failed")
	save("tone.glsl", "const vec3 TONE = vec3(0);")
	await("ok: 1 material")
	save("b.toml", material)
	await("ok: 2 materials")
	save("new/deep/c.toml", material)
	await("new/deep/c.toml:3:")
	removed := "new"
	if runtime.GOOS == "windows" {
		removed = "new/deep/c.toml" // Wine keeps a deleted folder while it is watched, and does not tell the watcher
	}
	must(os.RemoveAll(filepath.Join(folder, removed)))
	await("ok: 2 materials")
	must(os.Remove(filepath.Join(folder, "b.toml")))
	await("ok: 1 material")

	if runtime.GOOS == "windows" { // where a process cannot be sent an interrupt
		cancel()
		_ = cmd.Wait()
		return
	}
	must(cmd.Process.Signal(os.Interrupt))
	must(cmd.Wait())
}
