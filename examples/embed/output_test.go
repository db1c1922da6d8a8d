package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePictureReplacesNoOtherKindOfFile(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.png")
	if err := os.WriteFile(notes, []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	err := run(t.Context(), notes, "", false)
	kept, _ := os.ReadFile(notes)
	if err == nil || !strings.Contains(err.Error(), "not a PNG") || string(kept) != "mine" {
		t.Errorf("got %v, and %d bytes", err, len(kept))
	}
}
