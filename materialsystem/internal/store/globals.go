package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// globals holds the values that all materials share. Store.mu guards it.
type globals struct {
	byName map[string]*global
	blocks map[shared.Digest]*globalBlock
	// dirty and changed are the blocks and the textures that the next flush has to show.
	dirty   []*globalBlock
	changed []*global
	// unplaced names the values that have turned out not to fit, until they are reported.
	unplaced []string
	// hasNewNames says that a name has been set or declared since the last look for misspelt ones.
	hasNewNames bool
}

// global is one name, which some material declares or the host has set.
type global struct {
	name string
	// choices holds what has been set of it, oldest first. A uniform's are only values.
	choices []*choice
	// declarations ends with the newest. There are several only while an edit is
	// on its way through the materials.
	declarations []*declaration
	// blocks holds the copies of a uniform.
	blocks []*globalBlock
	// texture is the host's that was set last, if that was for the whole global.
	texture *vulkan.Texture
	queued  bool // in globals.changed
	// isExplained says that a material has declared the name, or that it has been reported as misspelt.
	isExplained bool
}

// declaration is the open materials that declare a global alike.
type declaration struct {
	// param and params are the first such material's.
	param  *material.Param
	params *material.Params
	users  map[*Material]*material.Param
}

func (gs *globals) named(name string) *global {
	if gs.byName[name] == nil {
		if gs.byName == nil {
			gs.byName = map[string]*global{}
		}
		gs.byName[name] = &global{name: name}
		gs.hasNewNames = true
	}
	return gs.byName[name]
}

func (gs *globals) dropIfEmpty(g *global) {
	if len(g.choices)+len(g.declarations) == 0 {
		delete(gs.byName, g.name)
	}
}

// newest returns nil if no open material declares the global, which may be nil.
func (g *global) newest() *declaration {
	if g == nil || len(g.declarations) == 0 {
		return nil
	}
	return g.declarations[len(g.declarations)-1]
}

// lookup returns the declared global, or a part of it.
func (d *declaration) lookup(name string) (*material.Param, error) {
	p, err := d.params.Lookup(name)
	if err == nil && !p.Global {
		return nil, fmt.Errorf("%s is not a global; set it on a material or an instance", name)
	}
	return p, err
}

// attachGlobals enters a material's new version. It reports whether a global's images
// have to be read or decoded for it.
func (s *Store) attachGlobals(m *Material, v *Version) (unfinished bool) {
	gs, params := &s.globals, v.Linked.Params
	for i := range params.GlobalBlocks {
		gs.attachBlock(&params.GlobalBlocks[i], v)
	}
	for _, p := range params.Globals {
		g := gs.named(p.Name)
		i := slices.IndexFunc(g.declarations, func(d *declaration) bool { return d.param.Agrees(p) == nil })
		if i < 0 {
			i = len(g.declarations)
			g.declarations = append(g.declarations, &declaration{p, params, map[*Material]*material.Param{}})
			gs.noteUnplaced(g)
			g.isExplained = true
			gs.hasNewNames = true
			unfinished = unfinished || slices.ContainsFunc(g.choices, func(c *choice) bool { return c.unfinished || c.named != nil })
		}
		g.declarations[i].users[m] = p
	}
	return unfinished
}

// detachGlobals takes out a material's old version, which may be nil, after any new one is attached.
func (s *Store) detachGlobals(m *Material, old *Version) {
	if old == nil {
		return
	}
	gs, params := &s.globals, old.Linked.Params
	for _, block := range params.GlobalBlocks {
		gs.detachBlock(block.Key)
	}
	for _, p := range params.Globals {
		if v := m.Version(); v != nil && declaresAlike(v.Linked.Params, p) {
			continue
		}
		g := gs.byName[p.Name]
		i := slices.IndexFunc(g.declarations, func(d *declaration) bool { return d.param.Agrees(p) == nil })
		delete(g.declarations[i].users, m)
		if len(g.declarations[i].users) == 0 {
			g.declarations = slices.Delete(g.declarations, i, i+1)
		}
		gs.dropIfEmpty(g)
	}
}

func declaresAlike(params *material.Params, p *material.Param) bool {
	other, err := params.Lookup(p.Name)
	return err == nil && other.Global && other.Agrees(p) == nil
}

// noteUnplaced records the values of a global that do not fit its newest declaration.
func (gs *globals) noteUnplaced(g *global) {
	for _, c := range g.choices {
		fits := c.unfinished || c.placed && sameKind(c.param, g.newest().param)
		if g.newest().param.Kind == material.UniformParam {
			block := g.newestBlock()
			_, err := block.encode(slices.Clone(block.values), c.name, c.value)
			fits = err == nil
		}
		if !fits {
			gs.unplaced = append(gs.unplaced, "global: "+c.name)
		}
	}
}

// UnplacedGlobals names, each once, the values that have turned out not to fit their
// declarations, or whose names look misspelt.
func (s *Store) UnplacedGlobals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := append(s.globals.unplaced, s.globals.misspelt()...)
	s.globals.unplaced = nil
	return names
}

// SetGlobal gives a global, or a part of one, a value. It reads and decodes
// images on the caller's goroutine, with no lock held.
func (s *Store) SetGlobal(name string, value any, images Images) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	gs := &s.globals
	g := gs.byName[values.RootOf(name)]
	declared := g.newest()
	switch {
	case declared == nil:
		return s.keepGlobal(name, value)
	case declared.param.Kind == material.UniformParam:
		return s.setGlobalUniform(g, name, value)
	}
	if texture, _ := value.(*vulkan.Texture); texture != nil && texture == g.texture && name == g.name {
		return nil
	}
	return s.setGlobalTexture(declared, name, value, images)
}

// keepGlobal holds a value until a material declares its name.
func (s *Store) keepGlobal(name string, value any) error {
	if values.RootOf(name) == "" {
		return fmt.Errorf("%q is not the name of a global", name)
	}
	if _, bare, _ := strings.Cut(name, "."); s.globals.byName[values.RootOf(bare)].isAlsoCalled(name) {
		return fmt.Errorf("%s: a global is set by its bare name, %q", name, bare)
	}
	g := s.globals.named(values.RootOf(name))
	kept := s.unplaced(name, copyAny(value))
	s.globals.setChoices(g, kept.over(g.choices))
	return nil
}

// isAlsoCalled reports whether a name is that of the global, which may be nil, under a layer's.
func (g *global) isAlsoCalled(name string) bool {
	if g.newest() == nil {
		return false
	}
	for m := range g.newest().users {
		if _, err := m.Version().Linked.Params.Lookup(name); err == nil {
			return true
		}
	}
	return false
}

// setChoices replaces a global's choices, on which it has claims of its own.
func (gs *globals) setChoices(g *global, choices []*choice) {
	retainChoices(choices)
	releaseChoices(g.choices)
	drawsAlike := slices.EqualFunc(g.choices, choices, (*choice).sameAs)
	g.choices = choices
	g.texture = nil
	if !drawsAlike && !g.queued && g.newest() != nil && g.newest().param.Kind != material.UniformParam {
		g.queued = true
		gs.changed = append(gs.changed, g)
	}
}

// ResetGlobal returns a global, or a part of one, to its default.
func (s *Store) ResetGlobal(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	gs := &s.globals
	g := gs.byName[values.RootOf(name)]
	if g == nil {
		return nil
	}
	if declared := g.newest(); declared != nil {
		if _, err := declared.lookup(name); err != nil {
			return err
		}
	}
	gs.setChoices(g, without(g.choices, func(c *choice) bool { return covers(name, c.name) }))
	s.resetGlobalUniform(g, name)
	gs.dropIfEmpty(g)
	return nil
}

// GetGlobal returns the newest value of a global uniform, or of a part of one.
func (s *Store) GetGlobal(name string) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.globals.get(name)
}

func (gs *globals) get(name string) (any, error) {
	g := gs.byName[values.RootOf(name)]
	declared := g.newest()
	if declared == nil {
		return gs.getKept(g, name)
	}
	if declared.param.Kind != material.UniformParam {
		return nil, fmt.Errorf("the global %s is a %v, which cannot be read back", name, declared.param.Kind)
	}
	block := g.newestBlock()
	p, err := block.Members.Lookup(name)
	if err != nil {
		return nil, err
	}
	return p.Decode(block.values), nil
}

// getKept returns what a name that no material declares was last set to.
func (gs *globals) getKept(g *global, name string) (any, error) {
	if g != nil {
		last := g.choices[len(g.choices)-1]
		if last.name == name && last.value != nil {
			return copyAny(last.value), nil
		}
	}
	return nil, fmt.Errorf("%w %q: no open material declares such a global%s",
		material.ErrUnknownParam, name, spell.Choices(name, slices.Sorted(maps.Keys(gs.byName))))
}

// Global describes one name. materialsystem.Global describes its fields.
type Global struct {
	Name      string
	Param     *material.Param
	IsSet     bool
	Materials int
}

// Globals lists, by name, those that are declared or set.
func (s *Store) Globals() []Global {
	s.mu.Lock()
	defer s.mu.Unlock()
	var list []Global
	for _, g := range s.globals.byName {
		described := Global{Name: g.name, IsSet: len(g.choices) > 0}
		for _, d := range g.declarations {
			_, described.Param = d.oldestUser(nil)
			described.Materials += len(d.users)
		}
		list = append(list, described)
	}
	slices.SortFunc(list, func(a, b Global) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// oldestUser returns the first material, with its own declaration, that skip does not report. It may be nil.
func (d *declaration) oldestUser(skip func(*Material) bool) (oldest *Material, p *material.Param) {
	for m := range d.users {
		if (oldest == nil || m.serial < oldest.serial) && (skip == nil || !skip(m)) {
			oldest = m
		}
	}
	return oldest, d.users[oldest]
}

// flush queues the uploads of changed uniforms, and the sets that show changed textures.
func (gs *globals) flush() error {
	for _, g := range gs.changed {
		g.markUsersStale()
		g.queued = false
	}
	gs.changed = nil
	for len(gs.dirty) > 0 {
		last := len(gs.dirty) - 1
		if err := gs.dirty[last].upload(); err != nil {
			return err
		}
		gs.dirty = slices.Delete(gs.dirty, last, last+1)
	}
	return nil
}

// close lets go of the values, once every material has closed.
func (gs *globals) close() {
	for _, g := range gs.byName {
		releaseChoices(g.choices)
	}
	*gs = globals{}
}
