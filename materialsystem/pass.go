package materialsystem

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// PassDesc says how the engine draws one of its templates' passes.
type PassDesc struct {
	// Name is the pass's in the templates, such as "forward".
	Name string
	// Label tells apart, in a [System.Usage] list, passes with one name and vertex
	// layout but different targets. It must be the same in every run.
	Label string
	// Target and Vertex are for graphics passes. Attributes are matched to the
	// vertex shader's inputs by location.
	Target vulkan.Target
	Vertex vulkan.VertexLayout
	// MaxRecursion is for ray tracing. The default is 1.
	MaxRecursion int
}

// Pass binds materials for one target and one layout of vertices. An engine has
// one for each such pair; pipelines that come out equal are shared. Its methods
// may be called concurrently, except that Close must not overlap recording with it.
type Pass struct {
	system *System
	desc   PassDesc
	id     string // in a usage list
	lane   uint   // in version.bound; the first few open passes each have their own
	warned atomic.Bool
	// mirrored says that this pass reverses the winding, and mirror is its opposite, once made.
	mirrored bool
	mirror   atomic.Pointer[Pass]

	// creating is held for reading while the driver may be using the target's render pass.
	creating sync.RWMutex
	// Both creating and readiness.mu are held to set closed.
	closed bool
	// versions holds those that are prepared for the pass. readiness.mu guards it.
	versions map[*version]struct{}
}

const lanes = 16

// prepared is a version's pipeline for one pass.
type prepared struct {
	pass *Pass
	// pipeline is nil if the material has no such pass, or if err is set.
	pipeline *vulkan.Pipeline
	// set is the index of the material's set, or -1 if the pass does not use it.
	set     int
	dynamic bool
	// used says that it has been bound.
	used  atomic.Bool
	claim *sharedPipeline
	err   error
}

// readiness tracks which versions have pipelines for which passes.
type readiness struct {
	mu       sync.Mutex
	passes   []*Pass
	preloads map[*Preload]struct{}
	// used holds what was bound by versions and passes that have been closed since.
	used usage
}

// NewPass returns a pass, which lasts until it or the system is closed. Whether
// it suits a material shows when a pipeline is created.
func (s *System) NewPass(desc PassDesc) *Pass {
	s.readiness.mu.Lock()
	defer s.readiness.mu.Unlock()
	return s.addPass(desc, passID(&desc))
}

// addPass needs readiness.mu.
func (s *System) addPass(desc PassDesc, id string) *Pass {
	p := &Pass{system: s, desc: desc, id: id, versions: map[*version]struct{}{}}
	var sharers [lanes]int
	for _, other := range s.readiness.passes {
		sharers[other.lane]++
	}
	p.lane = uint(slices.Index(sharers[:], slices.Min(sharers[:])))
	s.readiness.passes = append(s.readiness.passes, p)
	return p
}

// mirroredSuffix ends the name of a mirrored pass in a usage list.
const mirroredSuffix = "/mirrored"

// Mirrored returns the pass for objects whose transform has a negative
// determinant. It takes the other winding as the front, so their outsides are
// drawn with the same materials:
//
//	draw, err := forward.Mirrored().Bind(recorder, instance)
//
// It has pipelines of its own, so warm it like any pass. It is the same Pass on
// each call, its own Mirrored is p, and the two close together.
func (p *Pass) Mirrored() *Pass {
	if mirror := p.mirror.Load(); mirror != nil {
		return mirror
	}
	r := &p.system.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	if p.closed {
		return p
	}
	if p.mirror.Load() == nil {
		mirror := p.system.addPass(p.desc, p.id+mirroredSuffix)
		mirror.mirrored = true
		mirror.mirror.Store(p)
		p.mirror.Store(mirror)
	}
	return p.mirror.Load()
}

// Close releases the pass's pipelines. It waits for any that are being created,
// so the host may then destroy the target's render pass.
func (p *Pass) Close() {
	p.close()
	if mirror := p.mirror.Load(); mirror != nil {
		mirror.close()
	}
}

func (p *Pass) close() {
	p.creating.Lock()
	defer p.creating.Unlock()
	r := &p.system.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	for v := range p.versions {
		gone := v.find(p)
		v.prepared.Store(new(slices.DeleteFunc(slices.Clone(*v.prepared.Load()), func(u *prepared) bool { return u == gone })))
		r.retire(v, gone)
	}
	for preload := range r.preloads {
		preload.release(p)
	}
	p.closed, r.passes = true, slices.DeleteFunc(r.passes, func(other *Pass) bool { return other == p })
}

func (r *readiness) retire(v *version, u *prepared) {
	r.used.note(v, u)
	v.bound[u.pass.lane].CompareAndSwap(u, nil)
	delete(u.pass.versions, v)
	u.claim.release()
}

// forget releases a version's pipelines.
func (r *readiness) forget(v *version) {
	r.mu.Lock()
	defer r.mu.Unlock()
	v.closed = true
	for _, u := range *v.prepared.Swap(new([]*prepared)) {
		r.retire(v, u)
	}
}

func (v *version) find(p *Pass) *prepared {
	for _, u := range *v.prepared.Load() {
		if u.pass == p {
			return u
		}
	}
	return nil
}

func (p *Pass) errClosed() error { return fmt.Errorf("pass %q is %w", p.desc.Name, vulkan.ErrClosed) }

// prepare gives a version its pipeline for p. A refusal is remembered, and is in
// the result as well as the error. A failure of the device is not, since it may pass.
func (p *Pass) prepare(v *version, late bool) (*prepared, error) {
	if u := v.find(p); u != nil {
		return u, u.err
	}
	p.creating.RLock()
	defer p.creating.RUnlock()
	if p.closed {
		return nil, p.errClosed()
	}
	u := &prepared{pass: p, set: -1, dynamic: v.stride > 0}
	if pass := v.linked.Pass(p.desc.Name); pass != nil {
		if u.claim, u.err = p.claimPipeline(&v.program, pass, late); isDeviceFailure(u.err) {
			return nil, u.err
		} else if u.err == nil {
			u.pipeline = u.claim.value
		}
		if pass.UsesSet {
			u.set = len(v.engine.Sets)
		}
	} else {
		p.warnOfSpelling(v.linked.Template)
	}
	r := &p.system.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	if other := v.find(p); other != nil || v.closed {
		u.claim.release()
		return cmp.Or(other, u), u.err
	}
	v.prepared.Store(new(append(slices.Clone(*v.prepared.Load()), u)))
	p.versions[v] = struct{}{}
	return u, u.err
}

// warnOfSpelling cannot refuse, since not every template need have every pass.
func (p *Pass) warnOfSpelling(t *material.Template) {
	if near := spell.Nearest(p.desc.Name, t.Passes); near != "" && !slices.Contains(t.Passes, p.desc.Name) && !p.warned.Swap(true) {
		p.system.device.Logger().Warn("the template has no such pass, so nothing is drawn", "template", t.Name, "pass", p.desc.Name, "nearest", near)
	}
}

// Bind binds an instance's pipeline and its material's set, unless r has them
// bound already. The engine then binds its own sets, if it has not, and draws.
//
// It reports false if there is nothing to draw: the material takes no part in the
// pass, or it is loading and has no fallback, or the instance is newer than the
// last [System.BeginFrame]. It fails if r has refused one of the engine's sets.
//
// If the pipeline is not [Pass.Ready], Bind creates it. Otherwise it takes no
// lock and allocates nothing.
func (p *Pass) Bind(r *vulkan.Recorder, in *Instance) (draw bool, err error) {
	d := &in.drawn
	var u *prepared
	if d.version != nil {
		u = d.version.bound[p.lane%lanes].Load()
	}
	if u == nil || u.pass != p {
		if d, u, err = p.bindSlowly(in); u == nil {
			return false, err
		}
	}
	r.BindPipeline(u.pipeline)
	switch {
	case u.set < 0:
	case u.dynamic:
		r.BindRawSet(u.set, d.set, d.offset)
	default:
		r.BindRawSet(u.set, d.set)
	}
	err = r.Err()
	return err == nil, err
}

// standIn returns what is drawn for an instance.
func (in *Instance) standIn() *Instance {
	for in.drawn.version == nil && in.fault == nil && in.material.fallback != nil {
		in = in.material.fallback
	}
	return in
}

// bindSlowly handles all but the usual case. It returns no pipeline if there is nothing to draw.
func (p *Pass) bindSlowly(in *Instance) (*drawn, *prepared, error) {
	in = in.standIn()
	d := &in.drawn
	switch {
	case in.material.system != p.system:
		return nil, nil, fmt.Errorf("%s and pass %q belong to different material systems", in.material.name, p.desc.Name)
	case p.system.begun.Load() == 0:
		return nil, nil, errors.New("bind: call the material system's BeginFrame first")
	case d.version == nil:
		return nil, nil, in.fault
	}
	u, err := p.prepare(d.version, true)
	if err != nil || u.pipeline == nil {
		return nil, nil, err
	}
	if !u.used.Load() {
		u.used.Store(true)
		d.version.bound[p.lane].CompareAndSwap(nil, u)
	}
	return d, u, nil
}

// Ready reports whether the material has loaded and binding it will not stall to
// create a pipeline.
func (p *Pass) Ready(m *Material) bool {
	v := m.current()
	if v == nil {
		return false
	}
	if u := v.find(p); u != nil {
		return u.err == nil
	}
	pass := v.linked.Pass(p.desc.Name)
	return pass == nil || p.system.pipelines.has(p.keyOf(&v.program, pass))
}

// Blends reports whether an instance blends with what is behind it in this pass.
func (p *Pass) Blends(in *Instance) bool { return p.SortKey(in)>>63 != 0 }

// SortKey returns a number by which to sort draws for the fewest binds: equal
// pipelines come together, and within them equal sets. Those that blend come last.
// Keys may change when a value is set or a material reloads.
func (p *Pass) SortKey(in *Instance) uint64 {
	d := &in.standIn().drawn
	if d.version == nil {
		return 0
	}
	for i, pass := range d.version.linked.Passes {
		if pass.Name != p.desc.Name {
			continue
		}
		const setBits = 24
		key := binary.LittleEndian.Uint64(d.version.code[i][:]) >> (setBits + 1) << setBits
		if pass.UsesSet {
			key |= uint64(d.order) & (1<<setBits - 1)
		}
		if slices.ContainsFunc(pass.State.Blend[:], func(b state.Blend) bool { return b.Enable }) {
			key |= 1 << 63
		}
		return key
	}
	return 0
}
