package main

import (
	"image/png"
	"os"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func TestHelloShowsRustOnSteel(t *testing.T) {
	gputest.Device(t) // skips or fails where there is no driver
	t.Chdir(t.TempDir())
	main()
	file, err := os.Open("hello.png")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	var rust, steel int
	for i := range 512 * 512 {
		if r, _, b, _ := picture.At(i%512, i/512).RGBA(); r > 2*b {
			rust++
		} else if b > r && r > 0x4000 {
			steel++
		}
	}
	if min(rust, steel) < 512*512/5 {
		t.Errorf("%d pixels of rust and %d of steel", rust, steel)
	}
}
