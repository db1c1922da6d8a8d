//go:build cgo

package material_test

import (
	"image"
	"testing"
)

func TestCheckRefusesAColourImageAsAnOpacityMap(t *testing.T) {
	const cutout = "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/cutout'\n"
	l := newLoader(t, files{
		"red.png":     encodePNG(&image.RGBA{Pix: []byte{255, 0, 0, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}),
		"bad.toml":    cutout + "params.mask = 'red.png'",
		"sub/ok.toml": cutout + "params.mask = { file = '../red.png', channel = 'r' }",
	}.over())
	_, err := l.Check(t.Context(), "bad.toml")
	wantErrors(t, err, `bad.toml:4: cutout.mask: red.png: the image is in colour and has no alpha…channel = "r"`)
	if _, err := l.Check(t.Context(), "sub/ok.toml"); err != nil {
		t.Error(err)
	}
}
