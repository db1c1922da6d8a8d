package materialsystem_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// uploadOf returns the bytes that the frame after some changes uploads.
func (r *rig) uploadOf(change func()) uint64 {
	r.t.Helper()
	r.draw()
	before := r.device.Stats().UploadedBytes
	change()
	r.draw()
	return r.device.Stats().UploadedBytes - before
}

func TestARowIsUploadedAlone(t *testing.T) {
	r := newRig(t, files{"list.glsl": shade("readonly buffer Items { vec4 items[]; } list;",
		"c.rgb = list.items[69999].rgb; for (int i = 0; i < 10; i++) c.rgb += list.items[i].rgb;")})
	m := r.load("list")
	const rows = 70_000 // beyond what a file may index
	check(t, m.Set("list.list", make([]rgba, rows)))
	in, other := m.NewInstance(), m.NewInstance()
	check(t, in.Set("list.list[0]", red))
	row, err := materialsystem.Lookup[rgba](m, "list.list[69999]")
	check(t, err)
	whole, err := materialsystem.Lookup[[]rgba](m, "list.list")
	check(t, err)

	equal(t, "a row", r.uploadOf(func() { check(t, in.Set("list.list.items[3]", vulkan.Bytes(green[:]))) }), 16)
	equal(t, "a number", r.uploadOf(func() { check(t, in.Set("list.list[4].z", 2)) }), 4)
	equal(t, "a handle's row", r.uploadOf(func() { check(t, row.Set(in, blue)) }), 16)
	equal(t, "the material's number, and its copy", r.uploadOf(func() { check(t, m.Set("list.list[9].x", 5)) }), 8)
	equal(t, "a row that is reset", r.uploadOf(func() { check(t, in.Reset("list.list[0]")) }), 16)
	r.expect(in, rgba{5, 1, 3, 1}, other, rgba{5, 0, 0, 1})
	got, err := in.Get("list.list[69999].b")
	check(t, err)
	equal(t, "the last row", got, any(float32(1)))

	all := make([]rgba, rows)
	all[0], all[rows-1] = red, blue
	check(t, whole.Set(other, all))
	allocations := testing.AllocsPerRun(10, func() { _, _ = row.Set(in, green), whole.Set(other, all) })
	equal(t, "allocations", allocations, 0)
	r.expect(other, rgba{1, 0, 1, 1})
}

func TestRefusedRowsChangeNothing(t *testing.T) {
	r := newRig(t, nil)
	in := r.instance("list", "list.list", []rgba{red, green})
	nan := float32(math.NaN())
	wantError(t, in.Set("list.list[1]", rgba{1, nan}), "list.list[1][1]", "NaN")
	wantError(t, in.Set("list.list", []rgba{blue, {3: nan}}), "list.list[1][3]", "NaN")
	wantError(t, in.Set("list.list[1]", 1), "a vec4 cannot take 1")
	wantError(t, in.Set("list.list[-1]", red), "has no element [-1]")
	wantError(t, in.Set("list.list[1000000]", red), "past the end")
	wantError(t, errorOf(in.Get("list.list[2]")), "list.list[2]", "past the end")
	wantError(t, errorOf(materialsystem.Lookup[[]float32](in.Material(), "list.list")), "a vec4 cannot take a float32")
	r.expect(in, rgba{1, 1, 0, 1})

	buffer := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.StorageUsage, Data: vulkan.Bytes(blue[:])}))(t)
	check(t, in.Set("list.list", buffer))
	wantError(t, in.Set("list.list[0]", red), "the engine's own")
	wantError(t, errorOf(in.Get("list.list")), "the engine's own")
	r.expect(in, blue)
}

func TestRowsAddedOneByOneShareFewBuffers(t *testing.T) {
	r := newRig(t, nil)
	in := r.instance("list")
	uploaded := r.uploadOf(func() {
		check(t, r.device.Submit(func(*vulkan.Recorder) error { // in a frame, closed buffers wait to be destroyed
			before := r.device.Stats().Objects["VkBuffer"]
			for i := range 1000 {
				check(t, in.Set(fmt.Sprintf("list.list[%d]", i), red))
			}
			if made := r.device.Stats().Objects["VkBuffer"] - before; made > 12 {
				t.Errorf("it made %d buffers", made)
			}
			return nil
		}))
	})
	if uploaded > 4*16*1000 {
		t.Errorf("it uploaded %d bytes", uploaded)
	}
	r.expect(in, rgba{1000, 0, 0, 1})
}

func TestRowsSetWhileLoading(t *testing.T) {
	r := newRig(t, files{"given.toml": layers("list") + "params = { list = [[0, 1, 0, 0], [0, 2, 0, 0]] }"})
	m := r.LoadAsync("given", nil, r.pass)
	a, b := m.NewInstance(), m.NewInstance()
	check(t, errors.Join(
		m.Set("list.list[0].y", 10), a.Set("list.list[1]", red), a.Set("list.list[1].z", 3), a.Set("list.list[0]", "wrong"),
		b.Set("list.list", []rgba{blue}), b.Set("list.list[1]", blue),
	))
	check(t, r.Wait(t.Context()))
	r.expect(a, rgba{1, 10, 3, 1}, b, rgba{0, 0, 2, 1})
	equal(t, "unplaced", strings.Join(r.events[len(r.events)-1].Unplaced, ", "), "given: list.list[0]")
}

func TestARowWaitsForItsMemberToReturn(t *testing.T) {
	layer := func(members string) files {
		return files{"m.glsl": shade("struct Item { "+members+" }; readonly buffer B { uint n; Item items[2]; } list;", "c.r = list.items[1].x;")}
	}
	r := newRig(t, files{"m.toml": layers("m")})
	r.write(layer("float x; float y;"))
	in := r.instance("m", "m.list.items[1].x", 3, "m.list.items[0].y", 4)
	r.expect(in, rgba{3, 0, 0, 1})
	equal(t, "unplaced", len(r.edit(layer("float x;")).Unplaced), 1)
	r.expect(in, rgba{0, 0, 0, 1})
	r.edit(layer("vec3 more; int y; float x;"))
	r.expect(in, rgba{3, 0, 0, 1})
}

// rowModel is what has been set of a list of numbers, on an instance or a material.
type rowModel struct {
	rows   map[int]float32
	length int // or -1 if it follows
}

const rowDefault = 7

// over returns the list, given the one that it follows.
func (m *rowModel) over(followed []float32) []float32 {
	length := m.length
	if length < 0 {
		length = slices.Max(append(slices.Collect(maps.Keys(m.rows)), len(followed)-1)) + 1
	}
	list := slices.Repeat([]float32{rowDefault}, length)
	copy(list, followed)
	for i, x := range m.rows {
		list[i] = x
	}
	return list
}

// itemFiles has rows in one of three layouts, and shows their number and a sum that tells their places.
func itemFiles(layout int, given []float32) files {
	var rows []string
	for _, x := range given {
		rows = append(rows, fmt.Sprintf("{ x = %v }", x))
	}
	return files{
		"m.toml": layers("m") + "params = { list = [" + strings.Join(rows, ", ") + "] }",
		"m.glsl": shade("struct Item {\n"+[]string{"", "vec4 pad;", "float pad;"}[layout]+"\nfloat x; // @default 7\n};\nreadonly buffer B { Item items[]; } list;",
			"c.r = list.items.length(); for (int i = 0; i < list.items.length(); i++) c.g += (i + 1) * list.items[i].x;"),
	}
}

type rowItem struct{ X float32 }

// settable is an instance or a material.
type settable interface {
	Set(name string, value any) error
	Get(name string) (any, error)
	Reset(name string) error
}

// changeRows makes a random change to a list whose length is now length, and to its model.
func changeRows(random *rand.Rand, target settable, m *rowModel, length int, setWhole func([]rowItem) error) error {
	i, x := random.IntN(length+2), float32(random.IntN(100))
	op := random.IntN(10)
	switch {
	case op < 5:
		for ; m.length >= 0 && m.length <= i; m.length++ {
			m.rows[m.length] = rowDefault
		}
		m.rows[i] = x
		return target.Set(fmt.Sprintf("m.list[%d].x", i), x)
	case op < 7:
		delete(m.rows, i)
		return target.Reset(fmt.Sprintf("m.list[%d]", i))
	case op == 7:
		*m = rowModel{map[int]float32{}, -1}
		return target.Reset("m.list")
	}
	items := make([]rowItem, 1+random.IntN(5))
	*m = rowModel{map[int]float32{}, len(items)}
	for i := range items {
		items[i].X = x + float32(i)
		m.rows[i] = items[i].X
	}
	if op == 8 {
		return setWhole(items)
	}
	return target.Set("m.list", items)
}

func TestRowsFollowTheMaterialThroughChangesAndReloads(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	given := []float32{1, 2, 3}
	r := newRig(t, itemFiles(0, given))
	m := r.load("m")
	handle, err := materialsystem.Lookup[[]rowItem](m, "m.list")
	check(t, err)
	instances := []*instance{m.NewInstance(), m.NewInstance(), m.NewInstance()}
	base := &rowModel{map[int]float32{}, -1}
	var models []*rowModel
	for range instances {
		models = append(models, &rowModel{map[int]float32{}, -1})
	}
	for step := 0; step < 300 && !t.Failed(); step++ {
		next := given
		if step%15 == 14 { // the changes below come between the reload's building and its commit
			next = []float32{float32(step), 5, 6, 8}[:1+random.IntN(4)]
			r.report(itemFiles(random.IntN(3), next))
		}
		for range 1 + random.IntN(3) {
			i := random.IntN(len(instances) + 1)
			if i == len(instances) {
				check(t, changeRows(random, m, base, len(base.over(given)), func(items []rowItem) error { return m.Set("m.list.items", items) }))
				continue
			}
			length := len(models[i].over(base.over(given)))
			check(t, changeRows(random, instances[i], models[i], length, func(items []rowItem) error { return handle.Set(instances[i], items) }))
		}
		given = next
		for i, got := range r.draw(instances...) {
			list := models[i].over(base.over(given))
			want := rgba{float32(len(list)), 0, 0, 1}
			for j, x := range list {
				want[1] += float32(j+1) * x
			}
			last, err := instances[i].Get(fmt.Sprintf("m.list[%d].x", len(list)-1))
			if got != want || err != nil || last != any(list[len(list)-1]) {
				t.Errorf("step %d: instance %d draws %v and ends in %v (%v), want %v for %v", step, i, got, last, err, want, list)
			}
		}
	}
}

func TestRowsSetDuringReloadsAreKept(t *testing.T) {
	r := newRig(t, itemFiles(0, []float32{0}))
	in := r.instance("m")
	const rows = 400
	var setting sync.WaitGroup
	setting.Go(func() {
		for i := range 10 * rows {
			if err := in.Set(fmt.Sprintf("m.list[%d].x", i%rows), 1+i/rows); err != nil {
				t.Error(err)
			}
		}
	})
	for layout := range 4 {
		r.edit(itemFiles((layout+1)%3, []float32{0}))
	}
	setting.Wait()
	r.expect(in, rgba{rows, 10 * rows * (rows + 1) / 2, 0, 1})
}

func TestARowThatTheDeviceRefusesChangesNothing(t *testing.T) {
	var faults gputest.Faults
	r := newRig(t, itemFiles(0, []float32{1}), faults.Install)
	in := r.instance("m")
	faults.Each(t, func() error {
		if err := in.Set("m.list[1].x", 2); err != nil {
			return err
		}
		return errors.Join(errorOf(r.frame(in)), in.Reset("m.list"))
	}, func() { r.expect(in, rgba{1, 1, 0, 1}) })
}

func TestRowsOfABufferBesideATable(t *testing.T) {
	given := files{"m.toml": "template = 'rows'\n[[layer]]\nshader = 'list'\nparams = { list = [[0, 1, 0, 0]] }"}
	r := newRowRig(t, gputest.Device(t), given, unjudged(materialsystem.Table))
	m := r.load("m")
	in, other := m.NewInstance(), m.NewInstance()
	check(t, in.Set("list.list[1]", red))
	r.shows([]*instance{in, other}, rgba{1, 1, 0, 1}, green)
	check(t, errors.Join(m.Set("list.list[0].z", 2), in.Set("list.list[1].x", 3)))
	r.shows([]*instance{in, other}, rgba{3, 1, 2, 1}, rgba{0, 1, 2, 1})
	check(t, in.Reset("list.list[1]"))
	r.shows([]*instance{in, other}, rgba{0, 1, 2, 1}, rgba{0, 1, 2, 1})
	equal(t, "draws once they share a buffer again", r.draws, 1)
}
