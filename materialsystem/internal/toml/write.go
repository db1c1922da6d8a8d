package toml

import (
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/vulkan/state"
)

import gotoml "github.com/pelletier/go-toml/v2"

// table is a TOML table to write. Its keys come out sorted.
type table = map[string]any

// Text returns the file, for the root folder. It writes Params as constants, and
// of each layer only what decides code.
func (m *MaterialFile) Text() string {
	file := table{"version": pack.FormatVersion, "template": m.Template}
	if len(m.Libraries) > 0 {
		file["libraries"] = m.Libraries
	}
	if len(m.SkipPasses) > 0 {
		file["skip_passes"] = m.SkipPasses
	}
	var layers []table
	for _, l := range m.Layers {
		layer := table{"name": l.Name, "shader": l.Shader}
		if l.Mask != nil {
			layer["mask"] = l.Mask.table()
		} else if l.Opacity != nil {
			layer["opacity"] = 1
		}
		layers = append(layers, layer)
	}
	if len(layers) > 0 {
		file["layer"] = layers
	}
	for key, t := range map[string]table{"constants": m.Params, "state": m.State.table()} {
		if len(t) > 0 {
			file[key] = t
		}
	}
	text, _ := gotoml.Marshal(file) // it holds only what TOML can
	return string(text)
}

// wordOf is the reverse of [WordIndex], for a value that is known to be valid.
func wordOf[T ~uint8](value T, words string) string { return strings.Fields(words)[value] }

func (o *State) table() table {
	t := table{}
	for key, flag := range map[string]*bool{"alpha_to_coverage": o.AlphaToCoverage, "depth_test": o.DepthTest, "depth_write": o.DepthWrite, "depth_clamp": o.DepthClamp} {
		if flag != nil {
			t[key] = *flag
		}
	}
	if o.Blend != nil {
		t["blend"] = blendTable(*o.Blend)
	}
	if o.ColorWrite != nil {
		t["color_write"] = strings.Map(func(letter rune) rune {
			if *o.ColorWrite>>strings.IndexRune("rgba", letter)&1 == 0 {
				return -1
			}
			return letter
		}, "rgba")
	}
	if o.Cull != nil {
		t["cull"] = wordOf(*o.Cull, cullWords)
	}
	if o.FrontClockwise != nil {
		t["front_face"] = "ccw"
		if *o.FrontClockwise {
			t["front_face"] = "cw"
		}
	}
	if o.DepthCompare != nil {
		t["depth_compare"] = compareWord(*o.DepthCompare, state.LessOrEqual)
	}
	if b := o.DepthBias; b != nil {
		t["depth_bias"] = table{"constant": b.Constant, "slope": b.Slope, "clamp": b.Clamp}
	}
	if s := o.Stencil; s != nil && s.Enable {
		front := stencilTable(s.Front)
		front["back"] = stencilTable(s.Back)
		t["stencil"] = front
	} else if s != nil {
		t["stencil"] = false
	}
	if o.Polygon != nil {
		t["polygon_mode"] = wordOf(*o.Polygon, polygonWords)
	}
	return t
}

func blendTable(b state.Blend) any {
	if !b.Enable {
		return "opaque"
	}
	return table{
		"src": wordOf(b.SrcColor, factorWords), "dst": wordOf(b.DstColor, factorWords), "op": wordOf(b.ColorOp, blendOpWords),
		"src_alpha": wordOf(b.SrcAlpha, factorWords), "dst_alpha": wordOf(b.DstAlpha, factorWords), "alpha_op": wordOf(b.AlphaOp, blendOpWords),
	}
}

func compareWord(c, byDefault state.Compare) string {
	if c == 0 {
		c = byDefault
	}
	return wordOf(c-state.Never, compareWords)
}

func stencilTable(f state.StencilFace) table {
	return table{
		"compare": compareWord(f.Compare, state.Always), "reference": f.Reference, "read_mask": f.ReadMask, "write_mask": f.WriteMask,
		"pass": wordOf(f.Pass, stencilOpWords), "fail": wordOf(f.Fail, stencilOpWords), "depth_fail": wordOf(f.DepthFail, stencilOpWords),
	}
}
