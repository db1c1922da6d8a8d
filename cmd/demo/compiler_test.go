package main

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIncludeFoldersAndMacrosReachTheCompiler(t *testing.T) {
	folder := redBall(t)
	include := filepath.Join(folder, "include")
	if err := os.Mkdir(include, 0o755); err != nil {
		t.Fatal(err)
	}
	save(t, include, "tone.glsl", "const vec3 TONE = vec3(RED, 0, BLUE);\n")
	save(t, folder, "palette.glsl", "#version 450\n#include <tone.glsl>\nvec3 favourite() { return TONE; }\n")
	picture := headless(t, "--size", "90x60", "-I", include, "-D", "RED=0", "-D", "BLUE", folder)
	if got := color.RGBAModel.Convert(picture.At(45, 30)); got != blue {
		t.Errorf("got %v, want blue", got)
	}

	for want, args := range map[string][]string{
		"outside the root":       {"--headless", "-I", t.TempDir(), folder},
		"gallery comes compiled": {"--headless", "-D", "BLUE"},
	} {
		out, err := demo(t, nil, args...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("demo %v: want a failure that says %q; got %v\n%s", args, want, err, out)
		}
	}
}
