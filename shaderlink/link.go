package shaderlink

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/needs"
	"github.com/sinter/sinter/spirv"
)

// Link joins a main module and libraries into a module with main's entry
// points and name. A library's own entry points are ignored.
func Link(main *Unit, libs ...*Unit) (*spirv.Module, error) {
	result, err := link(&Options{}, false, main, libs)
	return result.Module, err
}

// LinkWith is [Link] with options, and with an account of what was done.
func LinkWith(opts Options, main *Unit, libs ...*Unit) (*Result, error) {
	result, err := link(&opts, true, main, libs)
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// instance is one copy of a unit in a link.
type instance struct {
	unit   *Unit // source, or its upgrade to this link's version
	source *Unit
	layer  string
	nodes  []node   // by slot, for globals
	table  []uint32 // by slot: the id in the output, or 0
	// reachedBy is the last entry that reached any of it, counting from 1.
	reachedBy uint32
}

// ref is a global in an instance. The zero ref is none.
type ref struct{ in, slot uint32 }

// node is a link's state for one global.
type node struct {
	same      ref    // the global that it has been merged into or bound to
	reachedBy uint32 // as in instance
	stamp     uint32 // scratch for passes over the call graph
	flags     nodeFlags
	access    access
}

type nodeFlags uint16

const (
	busy        nodeFlags = 1 << iota // on the stack of the current walk
	bound                             // an import whose provider has been looked for
	adapted                           // an import that gets a body of its own
	samples                           // reaches an implicit-level sample, or an input that differs by stage
	initialized                       // a variable that a live initialiser writes
	moved                             // its binding or constant id is overridden
	packed
	dropBlock
	dropBuiltIn
	dropFlat
	dropNonWritable
	dropNonReadable
	dropRestrict
	demanding  // it takes on decorations, such as Coherent, from the globals merged into it
	writesLive // a function that may write a live variable; valid while its stamp is the linker's
	joined     // a plain global that is one with another module's
)

// linker holds one link. It first finds what is live, binding imports and
// merging declarations as it goes, and then emits that once.
type linker struct {
	opts    *Options
	account bool // fill in Result's lists
	result  Result

	instances []instance // main, then libraries, then layers
	shared    int        // how many of them are not layers
	entries   []entry
	version   spirv.Version
	stages    stageSet // of all the entry points
	wanted    idioms   // those that have caused an error, which a rewrite may cure
	stamp     uint32
	path      []ref // the calls that led here

	adapters    map[ref][]ref // an adapted import's callees
	slots       map[ref]Slot
	constantIDs map[ref]uint32
	mainIDs     map[uint32]ref // the main module's constants, by declared id
	packed      packedBlock

	writesLayerEarly bool          // see declareLayerOutput
	partners         map[ref][]ref // by demanding global: those whose decorations it takes on

	sharesGlobals bool            // some plain globals are joined
	standIns      []ref           // plain globals that are live only because they stand for others
	alike         map[[2]ref]bool // whether two definitions are the same, for those compared so far

	assumed map[[2]ref]bool // pairs, once there are too many to search
	fitted  fitted
	ignored func(spirv.Decoration) bool // by the current comparison

	errs     []error
	reported map[string]bool

	*scratch
	output
}

// scratch is memory that one link leaves for the next. It holds no pointers to units.
type scratch struct {
	linker         linker // zero between links
	nodeMemory     []node
	tableMemory    []uint32
	exportTable    []ref
	internTable    []interned
	streams        [spirv.SectionCount][]uint32
	queue          []ref
	namesakeMemory []namesake
	modes          []int          // offsets of the execution modes, by function
	pairs          [][2]ref       // what the current comparison has found equal
	liveIDs        map[uint32]ref // the first constant emitted with each id
	needs          needs.Finder
}

var scratchPool = sync.Pool{New: func() any { return &scratch{liveIDs: map[uint32]ref{}} }}

func (s *scratch) release() {
	s.linker = linker{}
	scratchPool.Put(s)
}

// zeroed returns n zero elements, in s's memory if they fit.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	s = s[:n]
	clear(s)
	return s
}

func link(opts *Options, account bool, main *Unit, libs []*Unit) (Result, error) {
	instances, shared, err := listInstances(opts, main, libs)
	if err != nil {
		return Result{}, err
	}
	memory := scratchPool.Get().(*scratch)
	defer memory.release()
	l := &memory.linker
	*l = linker{opts: opts, instances: instances, shared: shared}
	reshapes, err := l.matchOpenStructs()
	if err != nil {
		return Result{}, err
	}
	for {
		*l = linker{opts: opts, account: account, instances: instances, shared: shared, scratch: memory}
		l.reset()
		l.reach()
		// Only now is it known which modules count. If they do not speak the
		// same SPIR-V, start again with the older ones rewritten.
		if again, err := l.upgrade(); err != nil {
			return Result{}, err
		} else if again {
			continue
		}
		l.checkVersion()
		l.checkReshapes(reshapes)
		if len(l.errs) == 0 {
			l.emit()
		} else {
			l.checkConstants()
		}
		if len(l.errs) > 0 {
			return Result{}, errors.Join(l.errs...)
		}
		return l.finish()
	}
}

func listInstances(opts *Options, main *Unit, libs []*Unit) (instances []instance, shared int, err error) {
	if main == nil || slices.Contains(libs, nil) {
		return nil, 0, errors.New("shaderlink: a unit is nil")
	}
	instances = append(make([]instance, 0, 1+len(libs)+len(opts.Layers)), instance{unit: main, source: main})
	seen := map[*Unit]bool{main: true}
	for _, u := range libs {
		if !seen[u] {
			seen[u] = true
			instances = append(instances, instance{unit: u, source: u})
		}
	}
	shared = len(instances)
	names := map[string]bool{"": true}
	for i, layer := range opts.Layers {
		if layer.Unit == nil || names[layer.Name] {
			return nil, 0, &Error{Kind: BadLayer, Module: main.module.Name(), Message: fmt.Sprintf("layer %d (%q) needs a unit and a name of its own", i+1, layer.Name)}
		}
		names[layer.Name] = true
		instances = append(instances, instance{unit: layer.Unit, source: layer.Unit, layer: layer.Name})
	}
	return instances, shared, nil
}

func (l *linker) reset() {
	globals, locals := 0, 0
	for i := range l.instances {
		globals += len(l.instances[i].unit.globals)
		locals += l.instances[i].unit.maxLocals
	}
	l.nodeMemory, l.tableMemory = zeroed(l.nodeMemory, globals), zeroed(l.tableMemory, globals+locals)
	nodes, table := l.nodeMemory, l.tableMemory
	for i := range l.instances {
		in := &l.instances[i]
		n, slots := len(in.unit.globals), len(in.unit.globals)+in.unit.maxLocals
		in.nodes, nodes = nodes[:n], nodes[n:]
		in.table, table = table[:slots], table[slots:]
		in.reachedBy = 0
	}
	clear(l.liveIDs)
	l.indexExports()
}

func (l *linker) unit(r ref) *Unit       { return l.instances[r.in].unit }
func (l *linker) node(r ref) *node       { return &l.instances[r.in].nodes[r.slot] }
func (l *linker) def(r ref) spirv.Inst   { return l.unit(r).def(r.slot) }
func (l *linker) name(r ref) string      { return l.unit(r).nameOf(r.slot) }
func (l *linker) symbol(r ref) *symbol   { return &l.unit(r).symbols[r.slot] }
func (l *linker) isLayer(in uint32) bool { return int(in) >= l.shared }

// global returns the global that an id in the same instance as r names. An id
// that is not a global's gives slot 0.
func (l *linker) global(r ref, id spirv.ID) ref {
	u := l.unit(r)
	if slot := u.slots[id]; int(slot) < len(u.globals) {
		return ref{r.in, slot}
	}
	return ref{in: r.in}
}

// public returns the name by which callers know a global.
func (l *linker) public(r ref) Global {
	return Global{l.instances[r.in].source, l.instances[r.in].layer, l.def(r).Result()}
}

// find returns the global that stands for all that r has been merged with.
func (l *linker) find(r ref) ref {
	root := r
	for next := l.node(root).same; next.slot != 0; next = l.node(root).same {
		root = next
	}
	for r != root {
		n := l.node(r)
		r, n.same = n.same, root
	}
	return root
}

// merge makes two globals one. The earlier input keeps its names.
func (l *linker) merge(a, b ref) {
	a, b = l.find(a), l.find(b)
	if b.in < a.in || b.in == a.in && b.slot < a.slot {
		a, b = b, a
	}
	if a != b {
		l.join(a, b)
	}
}

// join has one global stand for another. Both must stand for themselves so far.
func (l *linker) join(kept, other ref) {
	l.node(kept).flags |= l.node(other).flags & (dropNonWritable | dropNonReadable | dropRestrict | demanding)
	if l.node(other).flags&demanding != 0 {
		l.partners[kept] = append(l.partners[kept], l.partners[other]...)
	}
	l.node(other).same = kept
}

// contributors yields the instances that have anything live.
func (l *linker) contributors(yield func(uint32, *instance) bool) {
	for i := range l.instances {
		if in := &l.instances[i]; (i == 0 || in.reachedBy != 0) && !yield(uint32(i), in) {
			return
		}
	}
}

func (l *linker) checkVersion() {
	limit := l.opts.MaxVersion
	for i, in := range l.contributors {
		if v := in.unit.module.Version(); limit != 0 && v > limit {
			l.fail(WrongVersion, ref{in: i}, "it is SPIR-V %v, and the host accepts at most %v; compile it for %[2]v or raise the host's Vulkan version", v, limit)
		}
	}
}
