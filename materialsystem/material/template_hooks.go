package material

import "slices"

// companionHooks pairs each hook that the built-in main modules and their headers
// call with the hook that implies it. A template that names those modules need not
// list it, and one that was written for version 1 cannot have.
var companionHooks = []struct{ hook, impliedBy string }{
	{"moveUV", "cutout"},
	{"adjustLight", "directLight"},
}

// addCompanionHooks adds those that a module calls, unless a library of the template defines them.
func (b *templateBuilder) addCompanionHooks() {
	for _, c := range companionHooks {
		if slices.Contains(b.Hooks, c.hook) {
			continue
		}
		calls := func(p part) bool {
			return slices.Contains(p.imports, c.hook) && slices.Contains(p.imports, c.impliedBy)
		}
		defines := func(p part) bool { return p.exports[c.hook] }
		if slices.ContainsFunc(b.modules, calls) && !slices.ContainsFunc(b.modules, defines) {
			b.Hooks = append(b.Hooks, c.hook)
		}
	}
}
