package main

import (
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem/material"
)

func readText(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
}

func TestTheTutorialShowsTheseFilesWhole(t *testing.T) {
	page := readText("../../docs/tutorial.md")
	for _, language := range []string{"glsl", "toml"} {
		path := "materials/mended." + language
		if !strings.Contains(page, "```"+language+"\n"+readText(path)+"```") {
			t.Errorf("docs/tutorial.md does not show %s as it is", path)
		}
		if blocks := strings.Count(page, "```"+language); blocks != 1 {
			t.Errorf("docs/tutorial.md has %d blocks of %s, and only one is checked", blocks, language)
		}
	}
}

// colours counts the pixels of each kind in part of a picture.
type colours struct{ glaze, gold, red int }

func coloursIn(picture image.Image, left, right int) (found colours) {
	for y := range height {
		for x := left; x < right; x++ {
			r, g, b, _ := picture.At(x, y).RGBA()
			switch {
			case b > 2*r:
				found.glaze++
			case r > 2*g:
				found.red++
			case r > g && 2*g > 3*b:
				found.gold++
			}
		}
	}
	return found
}

func TestTheSourcesAndThePackDrawTheSameVases(t *testing.T) {
	device := gputest.Device(t)
	picture := run(device, "")
	left := coloursIn(picture, 0, width/2)
	if left.glaze < 20000 || left.gold < 1000 || left.red > 0 {
		t.Errorf("the left vase should have gold seams on blue, and has %+v", left)
	}
	right := coloursIn(picture, width/2, width)
	if right.glaze < 20000 || right.red < 1000 || right.gold > 0 {
		t.Errorf("the right vase should have red seams on blue, and has %+v", right)
	}

	packPath := filepath.Join(t.TempDir(), "game.zip")
	options := material.BuildOptions{Options: material.Options{Compiler: must(glsl.New(glsl.Options{}))}}
	must(material.Build(t.Context(), os.DirFS("materials"), packPath, options))
	t.Chdir(t.TempDir()) // away from the sources
	if !reflect.DeepEqual(run(device, packPath), picture) {
		t.Error("the pack draws another picture than its sources")
	}
}
