package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var genDirective = regexp.MustCompile(`(?ms)^package (\w+)$.*^//go:generate go run \S+/cmd/sinter (gen [^\n]*)`)

func TestCommittedGeneratedCodeIsCurrent(t *testing.T) {
	for _, file := range []string{"examples/boat/main.go", "examples/shadertest/main.go", "cmd/bench/internal/shaderfuncs/doc.go"} {
		t.Run(file, func(t *testing.T) {
			t.Chdir(filepath.Join("..", "..", filepath.Dir(file)))
			source, err := os.ReadFile(filepath.Base(file))
			directive := genDirective.FindStringSubmatch(string(source))
			if directive == nil {
				t.Fatalf("no go:generate line: %v", err)
			}
			var line struct {
				Gen genCommand `cmd:""`
			}
			if _, err := kong.Must(&line).Parse(strings.Fields(directive[2])); err != nil {
				t.Fatal(err)
			}
			committed, _ := os.ReadFile(line.Gen.Output)
			line.Gen.Package, line.Gen.Output = directive[1], filepath.Join(t.TempDir(), "fresh.go")
			if err := line.Gen.Run(nil); err != nil {
				t.Fatal(err)
			}
			if fresh, _ := os.ReadFile(line.Gen.Output); !bytes.Equal(fresh, committed) {
				t.Errorf("it is out of date; run go generate ./%s", filepath.Dir(file))
			}
		})
	}
}
