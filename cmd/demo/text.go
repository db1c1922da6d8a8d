package main

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// typeface letters pictures of text. It is for one goroutine.
type typeface struct{ plate, panel font.Face }

// A name plate's picture is stretched around a plinth. A panel's is shown pixel for pixel.
const plateWidth, plateHeight = 512, 80

// newTypeface takes the display's pixels to a screen coordinate.
func newTypeface(scale float32) (*typeface, error) {
	face := func(file []byte, size float32) (font.Face, error) {
		f, err := opentype.Parse(file)
		if err != nil {
			return nil, err
		}
		return opentype.NewFace(f, &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingFull})
	}
	plate, plateErr := face(gomedium.TTF, 58)
	panel, panelErr := face(gomono.TTF, 14*scale)
	return &typeface{plate, panel}, errors.Join(plateErr, panelErr)
}

// namePlate centres a name on a clear background, shortened if need be.
func (t *typeface) namePlate(name string) *image.NRGBA {
	for letters := []rune(name); font.MeasureString(t.plate, name).Ceil() > plateWidth; {
		letters = letters[:min(len(letters)-1, plateWidth)]
		name = string(letters) + "…"
	}
	mask := image.NewAlpha(image.Rect(0, 0, plateWidth, plateHeight))
	pen := font.Drawer{Dst: mask, Src: image.Opaque, Face: t.plate}
	pen.Dot = fixed.P((plateWidth-pen.MeasureString(name).Ceil())/2, plateHeight*3/4)
	pen.DrawString(name)

	// Clear texels have the letters' colour too, so that filtering leaves no dark fringe.
	plate := image.NewNRGBA(mask.Rect)
	for i, alpha := range mask.Pix {
		copy(plate.Pix[4*i:], []byte{226, 229, 235, alpha})
	}
	return plate
}

// tone is how a line of a panel stands out.
type tone uint8

const (
	plain tone = iota
	strong
	faint
)

type line struct {
	text string
	tone tone
}

// textPanel sets lines on a background no larger than limit. Long lines wrap,
// and those that do not fit are left out.
func (t *typeface) textPanel(lines []line, background color.NRGBA, limit image.Point) *image.NRGBA {
	advance := font.MeasureString(t.panel, "m").Ceil()
	leading, margin := t.panel.Metrics().Height.Ceil()*5/4, advance*3/2
	lines, columns := wrap(lines, max((limit.X-2*margin)/advance, 1), max((limit.Y-2*margin)/leading, 1))

	panel := image.NewRGBA(image.Rect(0, 0, columns*advance+2*margin, len(lines)*leading+2*margin))
	draw.Draw(panel, panel.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	inks := [...]color.NRGBA{plain: {222, 226, 234, 255}, strong: {255, 203, 107, 255}, faint: {132, 139, 153, 255}}
	for i, l := range lines {
		pen := font.Drawer{Dst: panel, Src: image.NewUniform(inks[l.tone]), Face: t.panel}
		pen.Dot = fixed.P(margin, margin+i*leading+leading*3/4)
		pen.DrawString(l.text)
	}
	straight := image.NewNRGBA(panel.Rect)
	draw.Draw(straight, panel.Rect, panel, image.Point{}, draw.Src)
	return straight
}

// wrap breaks lines, at a space where it can, and returns the widest's length.
func wrap(lines []line, columns, rows int) (wrapped []line, widest int) {
	for _, l := range lines {
		for part := range strings.SplitSeq(strings.ReplaceAll(l.text, "\t", "    "), "\n") {
			for rest, more := []rune(strings.TrimRight(part, "\r ")), true; more; more = len(rest) > 0 {
				if len(wrapped) == rows {
					wrapped[rows-1] = line{"…", faint}
					return wrapped, max(widest, 1)
				}
				end := breakAt(rest, columns)
				wrapped, widest, rest = append(wrapped, line{string(rest[:end]), l.tone}), max(widest, end), rest[end:]
			}
		}
	}
	return wrapped, widest
}

func breakAt(text []rune, columns int) int {
	if len(text) <= columns {
		return len(text)
	}
	for end := columns; end > columns/2; end-- {
		if text[end-1] == ' ' {
			return end
		}
	}
	return columns
}
