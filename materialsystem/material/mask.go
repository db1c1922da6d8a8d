package material

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material/internal/blend"
)

// Mask says where a layer shows, from 0 to 1. It has one of File, Image,
// VertexColor and Shader. With none, it takes away the mask of an extended layer.
type Mask struct {
	// File is an image's path, or a built-in name such as "white".
	File  string
	Image image.Image
	// VertexColor reads the mesh's colour.
	VertexColor bool
	// Shader is the path of a file that defines Function, which is by default "mask".
	Shader, Function string

	// Channel is the image's or the colour's. By default it is red.
	Channel Channel
	// UVSet picks the member of the hook's struct that an image is read at: 0 for
	// uv, 1 for uv1. That is multiplied by Scale, if it is not nil, and moved by Offset.
	UVSet         int
	Scale, Offset *[2]float32
	// Invert shows the layer where the mask is 0.
	Invert bool
	// Params holds an image's settings by their keys in a file, such as "wrap", or
	// a function's uniforms, textures and constants by their names in its shader.
	Params map[string]any

	origins toml.Origins
}

func maskOf(table *toml.MaskTable) *Mask {
	if table == nil {
		return nil
	}
	return &Mask{
		File: table.File, VertexColor: table.VertexColor, Shader: table.Shader, Function: table.Function,
		Channel: Channel(table.Channel), UVSet: table.UVSet, Scale: table.Scale, Offset: table.Offset, Invert: table.Invert,
		Params: table.Params, origins: table.Origins,
	}
}

// recipe returns what decides a mask's code.
func (m *Mask) recipe() *toml.MaskTable {
	if m == nil {
		return nil
	}
	return &toml.MaskTable{VertexColor: m.VertexColor, Shader: m.Shader, Function: m.Function, Channel: uint8(m.Channel), UVSet: m.UVSet, Invert: m.Invert}
}

func (m *Mask) source() blend.Source {
	switch {
	case m == nil:
	case m.File != "" || m.Image != nil:
		return blend.Texture
	case m.VertexColor:
		return blend.VertexColor
	case m.Shader != "":
		return blend.Function
	}
	return blend.NoMask
}

func (m *Mask) code() blend.Mask {
	if m == nil {
		return blend.Mask{}
	}
	return blend.Mask{
		Source: m.source(), Channel: int(max(m.Channel, RedChannel) - RedChannel),
		UVSet: m.UVSet, Invert: m.Invert, Function: cmp.Or(m.Function, "mask"),
	}
}

// check finds what a file could not have said.
func (m *Mask) check() error {
	if m == nil {
		return nil
	}
	sources := flagByte(m.File != "") + flagByte(m.Image != nil) + flagByte(m.VertexColor) + flagByte(m.Shader != "")
	switch {
	case sources != 1:
		return errors.New("a mask takes exactly one of File, Image, VertexColor and Shader")
	case m.Channel > AlphaChannel:
		return fmt.Errorf("the mask has the unknown channel %d", m.Channel)
	case m.UVSet < 0 || m.UVSet > toml.MaxUVSet:
		return fmt.Errorf("a mask's UVSet must be from 0 to %d, not %d", toml.MaxUVSet, m.UVSet)
	case m.source() != blend.Texture && (m.UVSet != 0 || m.Scale != nil || m.Offset != nil):
		return errors.New("UVSet, Scale and Offset are for a mask that is an image")
	}
	return nil
}

// isNone reports a mask that says nothing at all.
func (m *Mask) isNone() bool {
	return m.source() == blend.NoMask && m.Channel == AutoChannel && m.Function == "" && !m.Invert && len(m.Params) == 0
}

func (m *Mask) clone() *Mask {
	if m == nil {
		return nil
	}
	c := *m
	c.Scale = clonePointer(m.Scale)
	c.Offset = clonePointer(m.Offset)
	c.Params = overrideValues(nil, m.Params)
	return &c
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// extendBlend takes a child's opacity and mask. Call it before taking its Params.
func (l *Layer) extendBlend(child *Layer) {
	if child.Opacity != nil {
		l.Opacity = clonePointer(child.Opacity)
		l.supersede(plainNames.Opacity)
	}
	if child.Mask != nil {
		l.Mask = nil
		l.supersede(plainNames.Mask, plainNames.Scale, plainNames.Offset)
	}
	if child.Mask != nil && !child.Mask.isNone() {
		l.Mask = child.Mask.clone()
		l.Mask.File = paths.Clean(l.Mask.File)
		l.Mask.Shader = paths.Clean(l.Mask.Shader)
	}
	if len(l.superseded) == 0 {
		return
	}
	for name := range overrideValues(nil, child.Params) {
		delete(l.superseded, name)
	}
}

// supersede marks the values so far for some of a wrapper's parameters. They cannot
// be dropped yet, since a plain name may turn out to be the shader's own.
func (l *Layer) supersede(plain ...string) {
	for name := range l.Params {
		for _, root := range plain {
			if values.RootOf(name) != root && values.RootOf(name) != blendMark+root {
				continue
			}
			if l.superseded == nil {
				l.superseded = map[string]bool{}
			}
			l.superseded[name] = true
		}
	}
}
