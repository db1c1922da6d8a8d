package source_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/internal/source"
)

func TestALiveKnowsWhatIsInUseAndLittleElse(t *testing.T) {
	var known []string
	live := source.NewLive(fstest.MapFS{"held.glsl": {}}, func(names []string) { known = names })
	var held source.Deps
	live.Now(nil).Read("held.glsl", &held)
	for i := range 20_000 {
		live.Now(nil).Read(fmt.Sprint(i, ".png"), nil)
		if i%200 == 0 {
			runtime.GC()
		}
	}
	if len(known) > 2000 || !slices.Contains(known, "held.glsl") {
		t.Errorf("%d paths are known; the one in use is: %v", len(known), slices.Contains(known, "held.glsl"))
	}
	runtime.KeepAlive(&held)
}

func TestAnImageThatIsReadAgainMustBeTheSame(t *testing.T) {
	fsys := fstest.MapFS{"a.png": {Data: []byte("first")}}
	kept := source.New(fsys).Read("a.png", nil)
	lean := source.NewLean(fsys).Read("a.png", nil)
	runtime.GC()
	if data, err := lean.Bytes(); string(data) != "first" {
		t.Errorf("got %q, %v", data, err)
	}
	fsys["a.png"].Data = []byte("other")
	runtime.GC()
	if _, err := lean.Bytes(); !errors.Is(err, source.ErrChanged) {
		t.Errorf("a changed file gave %v", err)
	}
	if data, err := kept.Bytes(); string(data) != "first" {
		t.Errorf("a snapshot that keeps its files gave %q, %v", data, err)
	}
}
