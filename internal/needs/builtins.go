package needs

import "github.com/sinter/sinter/internal/grammar"

// builtInMember is a member of gl_PerVertex. Compilers declare them all, so one
// needs its capability only if code uses it.
type builtInMember struct{ block, index, builtIn uint32 }

// mostMembers bounds the search of the members. Any beyond it count as used.
const mostMembers = 64

// builtIn applies the rules to a built-in that a variable or a block holds.
func (f *Finder) builtIn(id, builtIn uint32) {
	f.use(grammar.KindBuiltIn.Enumerant(builtIn))
	switch builtIn {
	case builtInPointSize:
		f.usesPointSize = true
	case builtInLayer:
		f.declareUnusual(id, hasLayer)
	case builtInViewportIndex:
		f.declareUnusual(id, hasViewportIndex)
	}
}

func (f *Finder) builtInMember(block, index, builtIn uint32) {
	isOptional := builtIn == builtInPointSize || builtIn == builtInClipDistance || builtIn == builtInCullDistance
	if !isOptional || len(f.members) == mostMembers {
		f.builtIn(block, builtIn)
		return
	}
	f.mayNeed(grammar.KindBuiltIn.Enumerant(builtIn).Capabilities()...)
	f.members = append(f.members, builtInMember{block, index, builtIn})
	f.fact(block).traits |= hasBuiltInMembers
	f.fact(block).detail = block
}

// pickBuiltIn looks at an access chain that may pick a member of a block of built-ins.
func (f *Finder) pickBuiltIn(chain []uint32) {
	base := f.fact(chain[3])
	if base.traits&hasBuiltInMembers == 0 {
		return
	}
	at := 4
	if base.traits&isArray != 0 {
		at++ // the vertex comes first
	}
	for _, member := range f.members {
		if at < len(chain) && member.block == base.detail && member.index == f.fact(chain[at]).detail {
			f.builtIn(member.block, member.builtIn)
		}
	}
}

// useWhole looks at the operand of a load, a store or a copy, which may be a whole block of built-ins.
func (f *Finder) useWhole(id uint32) {
	whole := f.fact(id)
	if whole.traits&hasBuiltInMembers == 0 {
		return
	}
	for _, member := range f.members {
		if member.block == whole.detail {
			f.builtIn(member.block, member.builtIn)
		}
	}
}

// The capabilities that let a stage before the geometry stage choose the layer
// or the viewport. The first of each is for SPIR-V 1.5 and later.
var (
	allowEarlyLayer    = []uint32{capabilityShaderLayer, capabilityShaderViewportIndexLayerEXT}
	allowEarlyViewport = []uint32{capabilityShaderViewportIndex, capabilityShaderViewportIndexLayerEXT}
)

// applyStageRules asks for what built-ins need in some stages only.
func (f *Finder) applyStageRules() {
	for _, entry := range f.entryPoints {
		model := entry[1]
		isTessellation := model == executionModelTessellationControl || model == executionModelTessellationEvaluation
		f.needIf(f.usesPointSize && isTessellation, capabilityTessellationPointSize)
		f.needIf(f.usesPointSize && model == executionModelGeometry, capabilityGeometryPointSize)
		if model != executionModelVertex && model != executionModelTessellationEvaluation {
			continue
		}
		for _, id := range entry[3+grammar.StringWords(entry[3:]):] {
			variable := f.fact(id).traits
			if variable&(isOutput|hasLayer) == isOutput|hasLayer {
				f.needAny(allowEarlyLayer)
			}
			if variable&(isOutput|hasViewportIndex) == isOutput|hasViewportIndex {
				f.needAny(allowEarlyViewport)
			}
		}
	}
}
