package forward

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

type drawList = materialsystem.DrawList[scene.Instance]

// lists holds one system's draw lists, each made when first needed. They are
// filled again for each run of draws that have one pass.
type lists struct{ sorted, ordered *drawList }

func (l *lists) get(device *vulkan.Device, isFree bool) (list *drawList, err error) {
	kept := &l.ordered
	if isFree {
		kept = &l.sorted
	}
	if *kept == nil {
		*kept, err = materialsystem.NewDrawList[scene.Instance](device, materialsystem.DrawListOptions{KeepOrder: !isFree, PushIsData: true})
	}
	return *kept, err
}

func (l *lists) close() {
	for _, list := range []*drawList{l.sorted, l.ordered} {
		if list != nil {
			list.Close()
		}
	}
}

// nearestWins reports whether draws with a state give the same picture in any
// order, but for surfaces at the very same depth.
func nearestWins(s *state.RenderState) bool {
	isNearer := s.DepthCompare == 0 || s.DepthCompare == state.LessOrEqual || s.DepthCompare == state.Less
	return isNearer && !s.NoDepthTest && !s.NoDepthWrite && !s.Stencil.Enable && s.Blend[0] == state.Blend{}
}

// gatherFree brings together, within each run of free draws, those that can be in one list.
func gatherFree(draws []draw) {
	for len(draws) > 0 {
		n := runLength(draws, func(a, b *draw) bool { return a.isFree == b.isFree && a.queue == b.queue })
		if draws[0].isFree {
			slices.SortStableFunc(draws[:n], func(a, b draw) int {
				return cmp.Or(
					cmp.Compare(a.step, b.step), cmp.Compare(a.passes.serial, b.passes.serial), cmp.Compare(a.pass, b.pass),
					cmp.Compare(a.object.Mesh.inputs.bits(), b.object.Mesh.inputs.bits()),
				)
			})
		}
		draws = draws[n:]
	}
}

func (has inputSet) bits() (bits int) {
	for i := range has {
		if has[i] {
			bits |= 1 << i
		}
	}
	return bits
}

// runLength counts the draws at the start that are like the first.
func runLength(draws []draw, alike func(a, b *draw) bool) int {
	n := 1
	for n < len(draws) && alike(&draws[0], &draws[n]) {
		n++
	}
	return n
}

func shareList(a, b *draw) bool {
	return a.passes == b.passes && a.pass == b.pass && a.object.Mesh.inputs == b.object.Mesh.inputs &&
		a.usesFrame == b.usesFrame && a.isFree == b.isFree && (!a.isFree || a.queue == b.queue && a.step == b.step)
}

// finishPass records draws into the pass that has begun, and ends it.
func (r *Renderer) finishPass(commands *vulkan.Recorder, into destination, draws []draw) error {
	defer commands.EndPass()
	for len(draws) > 0 {
		n := runLength(draws, shareList)
		err := r.recordList(commands, into, draws[:n])
		if err != nil {
			return err
		}
		draws = draws[n:]
	}
	return commands.Err()
}

func (r *Renderer) recordList(commands *vulkan.Recorder, into destination, draws []draw) error {
	first := &draws[0]
	list, err := first.passes.lists.get(r.device, first.isFree)
	if err != nil {
		return err
	}
	defer list.Clear()
	for i := range draws {
		o := draws[i].object
		list.Add(materialsystem.Object[scene.Instance]{
			Instance: o.Instance, Mesh: &o.Mesh.listed, Data: scene.Instance{Model: o.model()}, Mirrored: o.isMirrored(), Copies: o.Copies,
		})
	}
	var bindFrame func(*vulkan.Recorder)
	if first.usesFrame {
		bindFrame = r.views[into].bind
	}
	return list.Record(commands, first.passes.get(passKey{first.pass, into, first.object.Mesh.inputs}), bindFrame)
}
