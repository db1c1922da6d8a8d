package sinter

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

// The programs are the first release's examples and samples, byte for byte, less the
// tests that import internal packages. Never change them to suit new code.
func TestTheFirstReleasesProgramsStillWork(t *testing.T) {
	gputest.Device(t) // skips or fails where there is no driver
	const programs = "./testdata/releases/1/programs/"
	folder := t.TempDir()
	run(t, ".", "go", "test", "-vet=off", programs+"samples", programs+"boat", programs+"shadertest")
	run(t, ".", "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", folder, programs+"hello", programs+"embed")
	run(t, folder, filepath.Join(folder, "hello"))
	run(t, folder, filepath.Join(folder, "embed"), "-validate")

	for _, name := range []string{"hello.png", "embed.png"} {
		picture := readPicture(t, filepath.Join(folder, name))
		rusty := 0
		for i := 0; i < len(picture.Pix); i += 4 {
			if picture.Pix[i]/3 > picture.Pix[i+2]/2 {
				rusty++
			}
		}
		if percent := 100 * rusty / (len(picture.Pix) / 4); percent < 10 || percent > 80 {
			t.Errorf("rust covers %d%% of %s", percent, name)
		}
	}
}

func run(t *testing.T, folder string, words ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(words, " "), err, output)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}
