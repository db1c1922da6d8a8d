package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePictureReplacesNoMaterial(t *testing.T) {
	ball := filepath.Join(redBall(t), "ball.toml")
	said, err := demo(t, nil, "--size", "64x64", "-o", ball, ball).CombinedOutput()
	kept, _ := os.ReadFile(ball)
	if err == nil || !strings.Contains(string(said), "also an input") || string(kept) != ballMaterial {
		t.Errorf("%v: %s", err, said)
	}
}
