package materialsystem

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"github.com/sinter/sinter/materialsystem/material"
)

const (
	usageFormat   = "sinter-usage"
	usageVersion  = 1
	maxUsageBytes = 64 << 20
	// recipeFile is where a snapshot of its own is given a recipe.
	recipeFile = "(material from a usage list).toml"
)

// usageList is the stored form, which docs/reload.md describes.
type usageList struct {
	Format    string       `json:"format"`
	Version   int          `json:"version"`
	Materials []usageEntry `json:"materials"`
}

type usageEntry struct {
	recipe
	Passes []string `json:"passes"`
}

// recipe is how to make a material again: from its file, or else from the text of one.
type recipe struct {
	File string `json:"file,omitempty"`
	TOML string `json:"toml,omitempty"`
}

// usage holds the passes that each material has been bound in.
type usage map[recipe]map[string]bool

func (u *usage) add(r recipe, pass string) {
	if *u == nil {
		*u = usage{}
	}
	if (*u)[r] == nil {
		(*u)[r] = map[string]bool{}
	}
	(*u)[r][pass] = true
}

func (u *usage) note(v *version, p *prepared) {
	switch {
	case !p.used.Load():
	case v.file != "":
		u.add(recipe{File: v.linked.Name}, p.pass.id)
	default:
		u.add(recipe{TOML: v.linked.Recipe()}, p.pass.id)
	}
}

// Usage returns a list of the materials that have been bound so far, and in which
// passes, together with those replayed. Store it after a play-through and give it
// to [System.Replay]. It holds nothing of the device or the driver, and equal use
// gives equal bytes.
func (s *System) Usage() []byte {
	r := &s.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.passes {
		for v := range p.versions {
			r.used.note(v, v.find(p))
		}
	}
	list := usageList{Format: usageFormat, Version: usageVersion, Materials: []usageEntry{}}
	for recipe, passes := range r.used {
		list.Materials = append(list.Materials, usageEntry{recipe, slices.Sorted(maps.Keys(passes))})
	}
	slices.SortFunc(list.Materials, func(a, b usageEntry) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.TOML, b.TOML)) })
	data, _ := json.MarshalIndent(list, "", "  ") // it holds only strings and numbers
	return append(data, '\n')
}

func parseUsage(data []byte) (list usageList, err error) {
	if len(data) > maxUsageBytes {
		return list, fmt.Errorf("it is over the limit of %d MiB", maxUsageBytes>>20)
	}
	if data, err = unicode.UTF8BOM.NewDecoder().Bytes(data); err == nil {
		err = json.Unmarshal(data, &list)
	}
	switch {
	case list.Format == usageFormat && list.Version > usageVersion:
		return list, fmt.Errorf("it has version %d, and this release reads up to %d", list.Version, usageVersion)
	case err == nil && (list.Format != usageFormat || list.Version < 1):
		return list, errors.New("it is not one that Usage wrote")
	}
	return list, err
}

// Preload keeps the pipelines of a replayed list, which materials then find
// ready. Close may be called from any goroutine.
type Preload struct {
	readiness *readiness
	pipelines map[*Pass][]*sharedPipeline // guarded by readiness.mu
}

// Close releases the pipelines that no material has taken up.
func (p *Preload) Close() {
	p.readiness.mu.Lock()
	defer p.readiness.mu.Unlock()
	p.close()
}

func (p *Preload) close() {
	for pass := range p.pipelines {
		p.release(pass)
	}
	delete(p.readiness.preloads, p)
}

func (p *Preload) release(pass *Pass) {
	for _, pipeline := range p.pipelines[pass] {
		pipeline.release()
	}
	delete(p.pipelines, pass)
}

func (r *readiness) closePreloads() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for p := range r.preloads {
		p.close()
	}
}

// Replay creates, in parallel, the pipelines that a [System.Usage] list names, for
// the passes that are open now. It puts no textures on the device. They are kept
// until the Preload or the system is closed.
//
// The Preload is never nil, and holds what could be created even if there is an
// error, such as for a material that has since been removed. progress and ctx are
// as for [System.Warm], counting materials.
func (s *System) Replay(ctx context.Context, list []byte, progress func(done, total int)) (*Preload, error) {
	r := &s.readiness
	preload := &Preload{r, map[*Pass][]*sharedPipeline{}}
	parsed, err := parseUsage(list)
	if err != nil {
		return preload, fmt.Errorf("usage list: %w", err)
	}
	if err := s.enter(); err != nil {
		return preload, err
	}
	defer s.busy.Done()
	r.mu.Lock()
	passes := slices.Clone(r.passes)
	if r.preloads == nil {
		r.preloads = map[*Preload]struct{}{}
	}
	r.preloads[preload] = struct{}{}
	r.mu.Unlock()
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	files := s.files.current()
	return preload, s.eachWithProgress(ctx, len(parsed.Materials), progress, func(i int) error {
		return s.replay(ctx, files.Loader, parsed.Materials[i], passes, preload)
	})
}

func (s *System) replay(ctx context.Context, l *material.Loader, entry usageEntry, passes []*Pass, into *Preload) error {
	name := entry.File
	if name == "" {
		name, l = recipeFile, l.Update(material.Change{Path: recipeFile, Data: []byte(entry.TOML)})
	}
	linked, err := l.Load(ctx, name)
	if err != nil {
		return err
	}
	program, err := s.programOf(linked)
	if err != nil {
		return err
	}
	s.readiness.mu.Lock()
	for _, id := range entry.Passes {
		s.readiness.used.add(entry.recipe, id)
	}
	s.readiness.mu.Unlock()
	for _, p := range passes {
		if slices.Contains(entry.Passes, p.id) {
			err = errors.Join(err, into.add(p, &program))
		}
		if slices.Contains(entry.Passes, p.id+mirroredSuffix) {
			err = errors.Join(err, into.add(p.Mirrored(), &program))
		}
	}
	return err
}

func (p *Preload) add(pass *Pass, program *program) error {
	pass.creating.RLock()
	defer pass.creating.RUnlock()
	stages := program.linked.Pass(pass.desc.Name)
	if stages == nil || pass.closed {
		return nil
	}
	pipeline, err := pass.claimPipeline(program, stages, false)
	if err != nil {
		return err
	}
	p.readiness.mu.Lock()
	defer p.readiness.mu.Unlock()
	p.pipelines[pass] = append(p.pipelines[pass], pipeline)
	return nil
}
