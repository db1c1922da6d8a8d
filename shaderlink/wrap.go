package shaderlink

import (
	"hash/maphash"
	"slices"
	"strings"
)

// A layer that wraps another imports a function under one of these and its name,
// as in "wrapped.surface". See [Layer].
const (
	// WrappedPrefix is for a function of the layer that it wraps.
	WrappedPrefix = "wrapped."
	// HelperPrefix is for a function of a layer that helps it.
	HelperPrefix = "helper."
	// DefaultPrefix is for what a hook would call if no layer supplied it.
	DefaultPrefix = "default."
)

func (l *linker) layer(in uint32) *Layer { return &l.opts.Layers[int(in)-l.shared] }

// isStacked reports whether a layer has a place of its own among those that hooks call.
func (l *linker) isStacked(in uint32) bool { return l.layer(in).Wraps == "" && l.layer(in).Helps == "" }

// findLayer returns the instance of the first layer that passes a test, or -1.
func (l *linker) findLayer(test func(Layer) bool) int {
	i := slices.IndexFunc(l.opts.Layers, test)
	if i < 0 {
		return -1
	}
	return l.shared + i
}

// checkPartnerLayer refuses a layer that wraps or helps one that is not there.
func (l *linker) checkPartnerLayer(in uint32) {
	own := l.layer(in)
	wrapped := l.findLayer(func(other Layer) bool { return other.Name == own.Wraps })
	helped := l.findLayer(func(other Layer) bool { return other.Name == own.Helps })
	if own.Wraps != "" && (wrapped < 0 || !l.isStacked(uint32(wrapped))) || own.Helps != "" && (helped < 0 || l.layer(uint32(helped)).Wraps == "") {
		l.fail(BadLayer, ref{in: in}, "layer %q must wrap a plain layer, or help one that wraps; the link has none named %q", own.Name, own.Wraps+own.Helps)
	}
}

// chooseOutermost is choose for a hook among one layer's functions. If the layer
// has a wrapper, it returns the wrapper's function in their place.
func (l *linker) chooseOutermost(hook ref, candidates []ref) (provider ref, fault func()) {
	provider, fault = l.choose(hook, candidates)
	name := l.instances[candidates[0].in].layer
	wrapper := l.findLayer(func(other Layer) bool { return other.Wraps == name })
	if fault != nil || wrapper < 0 {
		return provider, fault
	}
	return l.choose(hook, l.layerExports(nil, wrapper, l.symbol(hook).name))
}

// wrapperCandidates returns what a wrapper's import may be bound to, if it has one of the prefixes.
func (l *linker) wrapperCandidates(r ref) (candidates []ref, ok bool) {
	if !l.isLayer(r.in) || l.layer(r.in).Wraps == "" {
		return nil, false
	}
	own, symbol := l.layer(r.in), l.symbol(r).name
	name := symbol[strings.IndexByte(symbol, '.')+1:]
	prefix := strings.TrimSuffix(symbol, name)
	for in := range l.instances {
		if !l.isLayer(uint32(in)) {
			if prefix == DefaultPrefix {
				candidates = l.layerExports(candidates, in, name)
			}
			continue
		}
		other := l.layer(uint32(in))
		if prefix == WrappedPrefix && other.Name == own.Wraps || prefix == HelperPrefix && other.Helps == own.Name {
			candidates = l.layerExports(candidates, in, name)
		}
	}
	if prefix == DefaultPrefix {
		return l.inScope(r, candidates, true), true
	}
	return candidates, prefix == WrappedPrefix || prefix == HelperPrefix
}

// helperHash returns the hash of the name by which a wrapper imports a symbol, or 0 if it is not a helper's.
func (l *linker) helperHash(in uint32, s *symbol) uint64 {
	if !l.isLayer(in) || l.layer(in).Helps == "" {
		return 0
	}
	return maphash.String(hashSeed, HelperPrefix+s.name)
}
