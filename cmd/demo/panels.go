package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/materialsystem/material"
)

// panel is text over the picture. It is lettered again only when it changes.
type panel struct {
	sign        render.Material
	lines       []line
	limit, size image.Point
}

type panels struct{ layers, keys, problems panel }

const panelMargin = 12

const keyHelp = `← →  select   ↑ ↓   near, far   1-9   layers   Tab shape
drag orbit    wheel zoom        Space pause    F1  text   Esc quit   R rain`

func (v *viewer) addPanels(scene *render.Scene, window render.Size) error {
	room := image.Pt(window.Width-2*panelMargin, window.Height-2*panelMargin)
	// add takes a panel's place in the room that it leaves: 0 is left or top, and 1 is right or bottom.
	add := func(p *panel, lines []line, background color.NRGBA, limit, corner image.Point) error {
		if err := p.letter(v.stage, lines, background, limit); err != nil {
			return err
		}
		x, y := panelMargin+corner.X*(room.X-p.size.X), panelMargin+corner.Y*(room.Y-p.size.Y)
		w, h := float32(window.Width), float32(window.Height)
		toClip := mgl32.Translate3D(float32(2*x+p.size.X)/w-1, float32(2*y+p.size.Y)/h-1, 0).
			Mul4(mgl32.Scale3D(float32(p.size.X)/w, -float32(p.size.Y)/h, 0))
		scene.Items = append(scene.Items, render.Item{Mesh: v.stage.quad, Material: p.sign, Model: toClip, Order: forward.Overlay})
		return nil
	}
	dark, red := color.NRGBA{R: 12, G: 14, B: 18, A: 244}, color.NRGBA{R: 96, G: 18, B: 24, A: 255}

	var err error
	if !v.hideText {
		err = add(&v.panels.layers, v.layerLines(), dark, room, image.Pt(0, 0))
		// The key help gives way in a window too narrow for both.
		if rest := room.X - v.panels.layers.size.X - panelMargin; rest > room.X/2 {
			err = errors.Join(err, add(&v.panels.keys, []line{{keyHelp, plain}}, dark, image.Pt(rest, room.Y/4), image.Pt(1, 0)))
		}
	}
	if problems := v.gallery.problems(); problems != nil {
		lines := []line{{"Showing the last version that worked", strong}, {problems.Error(), plain}}
		err = errors.Join(err, add(&v.panels.problems, lines, red, image.Pt(room.X, room.Y*2/5), image.Pt(0, 1)))
	}
	return err
}

func (v *viewer) layerLines() []line {
	e := v.selection()
	lines := []line{{fmt.Sprintf("%s  %d/%d", e.title(), v.selected+1, len(v.gallery.exhibits)), strong}}
	for i, layer := range e.layers() {
		key, l := ' ', line{tone: plain}
		if i < 9 {
			key = '1' + rune(i)
		}
		if l.text = fmt.Sprintf("%c on  %s", key, layer.Name); layer.Disabled {
			l = line{fmt.Sprintf("%c off %s", key, layer.Name), faint}
		}
		lines = append(lines, l)
	}
	if v.gallery.lastReload != "" {
		lines = append(lines, line{v.gallery.lastReload, faint})
	}
	return lines
}

func (p *panel) letter(s *stage, lines []line, background color.NRGBA, limit image.Point) error {
	if p.sign.Instance == nil {
		p.sign = s.sign.Another()
	}
	if limit == p.limit && slices.Equal(lines, p.lines) {
		return nil
	}
	picture := s.letters.textPanel(lines, background, limit)
	p.lines, p.limit, p.size = lines, limit, picture.Rect.Size()
	return p.sign.Set("sign.picture", material.Texture{Images: []image.Image{picture}, NoMipmaps: true})
}
