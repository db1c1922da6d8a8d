package material

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/semantics"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/spirv"
)

// isDirect3D reports whether a file is a DXBC container, which a compiler may translate.
func (l *Loader) isDirect3D(name string) bool {
	data, _ := l.files.Read(name, nil).Bytes()
	return bytes.HasPrefix(data, []byte("DXBC"))
}

// mainShader returns a main module as a pass must have it, or nil after a fault.
func (b *templateBuilder) mainShader(pass *PassDefinition, main Main, at fault.Place) *shader {
	s := b.shader(main.Shader, at)
	if s == nil || !semantics.AreIn(s.source) {
		return s
	}
	s, err := b.fitted(s, pass, main)
	if err != nil {
		b.Addf(at, "%w", err)
		return nil
	}
	return s
}

// fitted gives a shader from Direct3D its inputs by semantic, if the stage before is from Direct3D too.
func (b *templateBuilder) fitted(s *shader, pass *PassDefinition, main Main) (*shader, error) {
	var before *spirv.Module
	nearest := -1
	for _, other := range pass.Mains {
		position := toml.StageIndex(other.Stage)
		if position <= nearest || position >= toml.StageIndex(main.Stage) {
			continue
		}
		nearest, before = position, nil
		earlier, err := b.l.shader(other.Shader, b.deps) // whose fault is reported in its turn
		if err == nil && semantics.AreIn(earlier.source) {
			before = earlier.source
		}
	}
	if before == nil {
		return s, nil
	}
	m, err := semantics.Fit(s.source, before)
	if err != nil {
		return nil, err
	}
	version := xxh3.Hash128Seed(m.Bytes(), xxh3.HashString(s.name)).Bytes()
	return b.l.variants.Get(version, func(source.Anchor) (*shader, error) { return newShader(s.name, m, nil, version) })
}
