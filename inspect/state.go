package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// hello is what a page asks for once in each run of the game.
type hello struct {
	Key         string `json:"key"`
	HasPictures bool   `json:"hasPictures"`
}

func (in *Inspector) hello(_ context.Context, r request) (hello, error) {
	return hello{in.guard.keyFor(r.Host, true), in.options.Picture != nil}, nil
}

// snapshot is what a page asks for several times a second. Its counts say what else to ask for again.
type snapshot struct {
	Roster   uint64 `json:"roster"`
	Revision uint64 `json:"revision"`
	// Unsaved holds the keys of documents.
	Unsaved  []string  `json:"unsaved"`
	Problems []problem `json:"problems"`
	// Broken holds the IDs of the materials that read a file with a problem.
	Broken []uint64 `json:"broken"`

	Materials     int         `json:"materials"`
	Instances     int         `json:"instances"`
	Pipelines     int         `json:"pipelines"`
	LatePipelines int         `json:"latePipelines"`
	Textures      int         `json:"textures"`
	TextureBytes  uint64      `json:"textureBytes"`
	LastReload    *lastReload `json:"lastReload"`
}

// lastReload has its times in milliseconds.
type lastReload struct {
	Materials int     `json:"materials"`
	Compiles  int     `json:"compiles"`
	Links     int     `json:"links"`
	Pipelines int     `json:"pipelines"`
	Settle    float64 `json:"settle"`
	Build     float64 `json:"build"`
	Compile   float64 `json:"compile"`
	Link      float64 `json:"link"`
	Create    float64 `json:"create"`
	Apply     float64 `json:"apply"`
	Total     float64 `json:"total"`
}

func (in *Inspector) state(context.Context, request) (snapshot, error) {
	status, stats := in.system.Status(), in.system.Stats()
	s := snapshot{
		Roster: status.Roster, Revision: status.Events + in.edits.Load(), Unsaved: []string{},
		Materials: stats.Materials, Instances: stats.Instances, Pipelines: stats.Pipelines, LatePipelines: stats.LatePipelines,
		Textures: stats.Textures, TextureBytes: in.system.TextureBytes(),
	}
	s.Problems, s.Broken = in.problemsOf(status)
	for _, d := range in.documents.unsaved() {
		s.Unsaved = append(s.Unsaved, d.key)
	}
	slices.Sort(s.Unsaved)
	if e := status.LastReload; len(e.Reloaded) > 0 {
		ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
		t := e.Times
		s.LastReload = &lastReload{
			len(e.Reloaded), e.Compiles, e.Links, e.Pipelines,
			ms(t.Settle), ms(t.Build), ms(t.Compile), ms(t.Link), ms(t.Create), ms(t.Apply), ms(t.Total),
		}
	}
	return s, nil
}

// catalog keeps the sorted list of materials until one opens or closes.
type catalog struct {
	mu        sync.Mutex
	roster    uint64
	materials []*materialsystem.Material
}

func (in *Inspector) materials() []*materialsystem.Material {
	c := &in.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	if roster := in.system.Status().Roster; roster != c.roster {
		c.roster = roster
		c.materials = in.system.Materials()
		in.documents.dropClosed()
	}
	return c.materials
}

// material returns the one that a request's path names.
func (in *Inspector) material(r request) (*materialsystem.Material, error) {
	id, _ := strconv.ParseUint(r.PathValue("id"), 10, 64)
	all := in.materials()
	i, found := slices.BinarySearchFunc(all, id, func(m *materialsystem.Material, id uint64) int { return cmp.Compare(m.ID(), id) })
	if !found {
		return nil, fmt.Errorf("the material is %w; the game may have closed it", errNotFound)
	}
	return all[i], nil
}

// loadedMaterial is material for a request that needs its newest version too.
func (in *Inspector) loadedMaterial(r request) (*materialsystem.Material, *material.Material, error) {
	m, err := in.material(r)
	if err != nil {
		return nil, nil, err
	}
	linked := m.Next()
	if linked == nil {
		return nil, nil, fmt.Errorf("%s has not loaded", m.Name())
	}
	return m, linked, nil
}

// row is a material in the list.
type row struct {
	ID        uint64 `json:"id"`
	Name      string `json:"name"`
	Document  string `json:"document,omitempty"` // if it is not the name
	IsLoading bool   `json:"isLoading,omitempty"`
}

func (in *Inspector) list(context.Context, request) ([]row, error) {
	all := in.materials()
	rows := make([]row, len(all))
	for i, m := range all {
		rows[i] = row{ID: m.ID(), Name: m.Name(), IsLoading: true}
		if linked := m.Linked(); linked != nil {
			rows[i].IsLoading = false
			rows[i].Name = linked.Name
			if key, _ := documentKey(m, linked); key != linked.Name {
				rows[i].Document = key
			}
		}
	}
	return rows, nil
}
