package materialsystem_test

import (
	"errors"
	"image/color"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// spot is an object's data. It is drawn at its pixel, plus its copy's number and its mesh's vertex.
type spot struct {
	Pixel int32
	Row   uint32
	Copy  int32
}

type (
	spotList   = materialsystem.DrawList[spot]
	spotObject = materialsystem.Object[spot]
)

const spotVertex = version + `layout(location = 0) in int shift;
	layout(location = 1) in int pixel;  // @default 0 @semantic INSTANCE_PIXEL
	layout(location = 2) in uint row;   // @default 0 @semantic INSTANCE_ROW
	layout(location = 3) in int copy;   // @default 0 @semantic INSTANCE_COPY
	layout(constant_id = 9) const bool inTable = false; // @state table
	layout(push_constant) uniform Spot { int pixel; } pushed;
	uint sinterRow() { return row; }
	void lift(inout float height);
	void main() {
		float height = 1.0;
		lift(height);
		int at;
		if (inTable) at = pixel + copy; else at = pushed.pixel + gl_InstanceIndex;
		at += shift;
		gl_Position = vec4((vec2(at % 128, at / 128) + 0.5) / vec2(64, 40) - 1.0, 0, 1);
		gl_PointSize = 1.0;
	}`

// listRig draws lists of spots. Its meshes are in one buffer; mesh i is one point, i pixels on.
type listRig struct {
	*rowRig
	list   *spotList
	meshes [4]*materialsystem.Mesh
	// draws counts the commands of the last frame.
	draws int
}

func spotLayout() (layout vulkan.VertexLayout) {
	layout.Buffers[0].Stride = 4
	layout.Buffers[1] = vulkan.VertexBuffer{Stride: 12, PerInstance: true}
	layout.Attributes[0].Format = vulkan.R32Sint
	layout.Attributes[1] = vulkan.VertexAttribute{Buffer: 1, Format: vulkan.R32Sint, Semantic: "INSTANCE_PIXEL"}
	layout.Attributes[2] = vulkan.VertexAttribute{Buffer: 1, Offset: 4, Format: vulkan.R32Uint, Semantic: "INSTANCE_ROW"}
	layout.Attributes[3] = vulkan.VertexAttribute{Buffer: 1, Offset: 8, Format: vulkan.R32Sint, Semantic: "INSTANCE_COPY"}
	return layout
}

func newListRig(t *testing.T, device *vulkan.Device, way materialsystem.Way) *listRig {
	t.Helper()
	r := &listRig{rowRig: newRowRig(t, device, files{
		"rows.vert": spotVertex, "sum.toml": stack("add"), "double.toml": stack("add", "times"), "map.toml": stack("look"),
		"veil.toml": "state = { blend = 'alpha' }\n" + stack("tint"),
		// It has no sinterRow, so it stays bound.
		"plain.vert":   strings.Replace(spotVertex, "sinterRow", "unused", 1),
		"unrowed.toml": strings.Replace(rowFiles()["rows.toml"], "rows.vert", "plain.vert", 1),
		"bound.toml":   strings.Replace(stack("add"), "'rows'", "'unrowed'", 1),
	}, unjudged(way))}
	r.mergeFiles("sum", "double", "veil")
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: spotLayout()})
	r.list = gputest.Keep(materialsystem.NewDrawList[spot](device, materialsystem.DrawListOptions{}))(t)
	buffer := gputest.Keep(device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.VertexUsage | vulkan.IndexUsage, Data: vulkan.Bytes([]int32{0, 1, 2, 3})}))(t)
	whole := materialsystem.MeshBuffer{Handle: buffer.Handle()}
	vertices := []materialsystem.MeshBuffer{whole}
	r.meshes = [...]*materialsystem.Mesh{
		{Vertices: vertices, Count: 1},
		{Vertices: vertices, Count: 1, First: 1},
		{Vertices: vertices, Count: 1, First: 2, Indices: whole, IndexType: vulkan.Index32},
		{Vertices: vertices, Count: 1, First: 1, VertexOffset: 2, Indices: whole, IndexType: vulkan.Index32},
	}
	return r
}

func (r *listRig) at(pixel int, in *instance) spotObject {
	return spotObject{Instance: in, Mesh: r.meshes[0], Data: spot{Pixel: int32(pixel)}}
}

func (r *listRig) countDraw(*vulkan.Recorder) { r.draws++ }

// inPass runs a frame with one render pass.
func (r *listRig) inPass(record func(*vulkan.Recorder) error) error {
	r.draws = 0
	return r.device.Submit(func(rec *vulkan.Recorder) error {
		if err := r.BeginFrame(rec); err != nil {
			return err
		}
		rec.BeginPass(r.target, background)
		defer rec.EndPass()
		return record(rec)
	})
}

func (r *listRig) record(rec *vulkan.Recorder) error { return r.list.Record(rec, r.pass, r.countDraw) }

func (r *listRig) shows(want ...rgba) {
	r.t.Helper()
	check(r.t, r.inPass(r.record))
	r.holds(r.target, want...)
}

func (r *listRig) holds(target *vulkan.RenderTarget, want ...rgba) {
	r.t.Helper()
	got, err := pixels(target, len(want))
	check(r.t, err)
	for i := range want {
		if !near(got[i], want[i]) {
			r.t.Fatalf("pixel %d is %v, not %v", i, got[i], want[i])
		}
	}
}

var sumColor, doubleColor = rgba{1, 2, 3, 1}, rgba{2, 4, 6, 1}

func TestAListBatchesAsFarAsTheWayAndTheDeviceAllow(t *testing.T) {
	for name, c := range map[string]struct {
		way     materialsystem.Way
		without string
		draws   int
	}{
		"bound":        {way: materialsystem.Bound, draws: 42},
		"table":        {way: materialsystem.Table, draws: 2*2 + 2},
		"merged":       {way: materialsystem.Merged, draws: 2 + 2},
		"not indirect": {way: materialsystem.Merged, without: "drawIndirectFirstInstance", draws: 4 + 2},
	} {
		t.Run(name, func(t *testing.T) {
			var options []gputest.Option
			if c.without != "" {
				options = append(options, gputest.Without(c.without))
			}
			device := gputest.Device(t, options...)
			r := newListRig(t, device, c.way)
			materials := []*materialsystem.Material{r.load("sum"), r.load("double"), r.load("bound")}
			want := slices.Repeat([]rgba{background}, 42*8)
			for i := range 42 {
				kind := i / 4 % 2
				if i >= 40 {
					kind = 2
				}
				o := r.at(8*i, materials[kind].NewInstance())
				check(t, o.Instance.Set("a.amount", []int{i, 0, 0}))
				o.Mesh = r.meshes[i%4]
				o.Copies = i % 3
				r.list.Add(o)
				for number := range max(o.Copies, 1) {
					want[8*i+i%4+number] = rgba{float32(i * (1 + kind%2)), 0, 0, 1}
				}
			}
			r.shows(want...)
			if c.without == "" {
				gputest.Need(t, device, "multiDrawIndirect", "drawIndirectFirstInstance")
			}
			equal(t, "draws", r.draws, c.draws)
		})
	}
}

func TestBlendedObjectsGoByDepthAndThenAsGiven(t *testing.T) {
	r := newListRig(t, gputest.Device(t), materialsystem.Table)
	r.target = gputest.Keep(r.device.NewRenderTarget(vulkan.RenderTargetDesc{Width: width, Height: height, Colors: []vulkan.Format{vulkan.RGBA16F}}))(t)
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: spotLayout()})
	veil := func(c rgba) spotObject { return r.at(0, r.instance("veil", "a.color", c)) }
	// Each veil hides all that is behind it.
	topIs := func(want rgba, record func(*vulkan.Recorder) error) {
		t.Helper()
		check(t, r.inPass(record))
		data, err := r.target.Color(0).Read(0)
		check(t, err)
		const one = 0x3c00
		for i, half := range vulkan.Values[uint16](data)[:3] {
			if (half == one) != (want[i] == 1) {
				t.Fatalf("channel %d is %#x, and should be that of %v", i, half, want)
			}
		}
	}
	first := r.list.Add(veil(white))
	second := r.list.Add(veil(red))
	r.list.Add(veil(green))
	r.list.Add(r.at(0, r.instance("sum", "a.amount", []int{1, 1, 0})))
	topIs(green, r.record)
	equal(t, "draws", r.draws, 2)
	topIs(rgba{1, 1, 0}, func(rec *vulkan.Recorder) error { return r.list.RecordOpaque(rec, r.pass, nil) })
	topIs(green, func(rec *vulkan.Recorder) error { return r.list.RecordBlended(rec, r.pass, r.countDraw) })
	equal(t, "draws", r.draws, 1)

	r.list.Remove(first)
	r.list.Add(veil(blue)) // in the first one's place, but the last in order
	topIs(blue, r.record)
	near := veil(red)
	r.list.Set(second, near)
	topIs(blue, r.record)
	near.Depth = -1
	r.list.Set(second, near)
	topIs(red, r.record)
}

func TestAListCanKeepTheOrderGiven(t *testing.T) {
	r := newListRig(t, gputest.Device(t), materialsystem.Table)
	r.list = gputest.Keep(materialsystem.NewDrawList[spot](r.device, materialsystem.DrawListOptions{KeepOrder: true}))(t)
	for _, name := range []string{"sum", "double", "sum", "sum"} {
		r.list.Add(r.at(0, r.instance(name)))
	}
	r.shows(sumColor)
	equal(t, "draws", r.draws, 3)
}

func TestAKeptListFollowsItsMaterials(t *testing.T) {
	for _, way := range []materialsystem.Way{materialsystem.Bound, materialsystem.Table, materialsystem.MergedFirst} {
		t.Run(way.String(), func(t *testing.T) {
			r := newListRig(t, gputest.Device(t), way)
			sum, mapped := r.instance("sum"), r.instance("map")
			r.list.Add(r.at(0, sum))
			r.list.Add(r.at(1, mapped))
			r.shows(sumColor, white)
			check(t, r.Wait(t.Context())) // for a pipeline of its own, which closes the merged one's claim
			r.shows(sumColor, white)

			check(t, mapped.Set("a.map", onePixel(color.NRGBA{0, 0, 255, 255})))
			r.report(files{"sum.toml": stack("add", "times")})
			r.shows(doubleColor, blue)

			// Neither can be drawn as itself in this frame, and no revision says when they can.
			fallback, double := r.instance("map"), r.load("double")
			r.report(files{"late.toml": stack("missing")})
			late := r.LoadAsync("late", fallback)
			check(t, r.Wait(t.Context()))
			check(t, r.inPass(func(rec *vulkan.Recorder) error {
				r.list.Add(r.at(2, double.NewInstance()))
				r.list.Add(r.at(3, late.NewInstance()))
				return r.record(rec)
			}))
			standIn := white
			if way != materialsystem.Bound {
				standIn = background // its row is not on the device yet
			}
			r.holds(r.target, doubleColor, blue, background, standIn)
			r.shows(doubleColor, blue, doubleColor, white)
			r.report(files{"late.toml": stack("add")})
			r.shows(doubleColor, blue, doubleColor, sumColor)

			sum.Close()
			double.Close()
			for range 3 { // until their rows are another's
				r.shows(background, blue, background, sumColor)
				r.instance("sum")
			}
		})
	}
}

// The frames are never said to be complete until three more have been recorded, and only
// then are their pictures drawn: by one command buffer, after all the host's writes.
func TestEditsOfAListNeverReachFramesInFlight(t *testing.T) {
	host := gputest.Device(t)
	device := gputest.Adopted(t, host)
	r := newListRig(t, device, materialsystem.Table)
	instances := []*instance{r.instance("sum"), r.instance("double"), r.instance("bound", "a.amount", []int{0, 1, 0})}
	colors := []rgba{sumColor, doubleColor, green}
	const objects, inFlight = 64, 3
	type shown struct {
		id     materialsystem.ObjectID
		kind   int
		offset int
	}
	var model [objects]shown
	random := rand.New(rand.NewPCG(3, 4))
	object := func(i int) spotObject { return r.at(2*i+model[i].offset, instances[model[i].kind]) }
	edit := func() {
		i := random.IntN(objects)
		model[i].offset ^= 1
		switch random.IntN(40) {
		case 0:
			model[i].kind = random.IntN(len(instances))
			r.list.Set(model[i].id, object(i))
		case 1:
			gone := model[i].id
			r.list.Remove(gone)
			model[i].id = r.list.Add(object(i))
			r.list.Remove(gone)
			r.list.SetData(gone, spot{})
		default:
			r.list.SetData(model[i].id, object(i).Data)
		}
	}
	for i := range model {
		model[i].kind = i % len(instances)
		model[i].id = r.list.Add(object(i))
	}
	var targets [2 * inFlight]*vulkan.RenderTarget
	var wants [len(targets)][]rgba
	for i := range targets {
		targets[i] = newTarget(t, host)
	}
	passes := []*materialsystem.Pass{r.pass, r.pass.Mirrored()}
	var frame uint64
	for range 25 {
		completed := frame
		check(t, host.Submit(func(outer *vulkan.Recorder) error {
			for i, target := range targets {
				rec := device.NewRecorder(outer.Handle())
				if i%2 == 0 { // two passes make a frame
					frame++
					check(t, device.BeginFrame(frame, completed))
					check(t, r.BeginFrame(rec))
				}
				for range []int{0, 0, 1, 2, 3, 40}[random.IntN(6)] {
					edit()
				}
				wants[i] = slices.Repeat([]rgba{background}, 2*objects)
				for at, o := range model {
					wants[i][2*at+o.offset] = colors[o.kind]
				}
				outer.BeginPass(target, background)
				check(t, r.list.Record(rec, passes[random.IntN(len(passes))], nil))
				outer.EndPass()
			}
			return nil
		}))
		for i, target := range targets {
			r.holds(target, wants[i]...)
		}
	}
	equal(t, "objects", r.list.Len(), objects)
}

func TestAWarmListAllocatesNothing(t *testing.T) {
	r := newListRig(t, gputest.Device(t), materialsystem.Table)
	instances := []*instance{r.instance("sum"), r.instance("double"), r.instance("bound")}
	countDraw := r.countDraw
	var allocated float64
	for range 4 { // the first ones find how much room a frame takes
		check(t, r.inPass(func(rec *vulkan.Recorder) (err error) {
			allocated = testing.AllocsPerRun(1, func() {
				r.list.Clear()
				var last materialsystem.ObjectID
				for i := range 90 {
					o := r.at(i, instances[i%3])
					o.Mesh = r.meshes[i%4]
					last = r.list.Add(o)
				}
				err = errors.Join(err, r.list.Record(rec, r.pass, countDraw))
				r.list.SetData(last, spot{})
				err = errors.Join(err, r.list.Record(rec, r.pass, countDraw))
			})
			return err
		}))
	}
	equal(t, "allocations", allocated, 0)
}

func TestAListSaysWhatIsWrongAndDrawsTheRest(t *testing.T) {
	r := newListRig(t, gputest.Device(t), materialsystem.Table)
	wantError(t, errorOf(materialsystem.NewDrawList[struct{ X int32 }](r.device, materialsystem.DrawListOptions{})), "Row uint32")
	wantError(t, errorOf(materialsystem.NewDrawList[struct{ *spot }](r.device, materialsystem.DrawListOptions{})), "sized numbers")

	sum := r.instance("sum")
	r.list.Add(r.at(0, sum))
	for want, o := range map[string]spotObject{
		"both an Instance and a Mesh": {Instance: sum},
		"reads vertex buffer 0":       {Instance: sum, Mesh: &materialsystem.Mesh{Count: 1}},
		"Count -1":                    {Instance: sum, Mesh: &materialsystem.Mesh{Count: -1}},
		"has no value":                r.at(1, r.instance("list")),
	} {
		id := r.list.Add(o)
		check(t, r.inPass(func(rec *vulkan.Recorder) error {
			wantError(t, r.record(rec), want)
			return nil
		}))
		r.holds(r.target, sumColor, background)
		r.list.Remove(id)
		r.shows(sumColor)
	}

	r.pass.Close()
	wantError(t, r.inPass(r.record), "closed")
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: rowLayout()})
	wantError(t, r.inPass(r.record), "stride of 4", "12 bytes")
	r.list.Close()
	wantError(t, r.inPass(r.record), "draw list is already closed")
}

func TestAListSurvivesEachFailureOfTheDevice(t *testing.T) {
	var faults gputest.Faults
	r := newListRig(t, gputest.Device(t, faults.Install), materialsystem.Table)
	sum := r.instance("sum")
	r.list.Add(r.at(0, sum))
	r.shows(sumColor)
	faults.Each(t, func() error {
		list, err := materialsystem.NewDrawList[spot](r.device, materialsystem.DrawListOptions{})
		check(t, err)
		defer list.Close()
		list.Add(r.at(1, sum))
		record := func(rec *vulkan.Recorder) error { return list.Record(rec, r.pass, nil) }
		failure := r.inPass(record)
		if failure != nil {
			check(t, r.inPass(record))
		}
		return failure
	}, func() { r.holds(r.target, background, sumColor) })
}

func TestTheBuiltInTemplatesReadNoPushConstantsInATable(t *testing.T) {
	r := newListRig(t, gputest.Device(t), materialsystem.Table)
	r.write(files{"m.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'"})
	buffer := gputest.Keep(r.device.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage | vulkan.VertexUsage, Data: new(scene.Frame).Bytes()}))(t)
	layout, err := r.Layout(t.Context(), "sinter/unlit")
	check(t, err)
	frame := gputest.Keep(layout.NewSet(0, "frame", vulkan.Write{Resource: buffer.Range(0, 0)}))(t)
	pass := r.NewPass(materialsystem.PassDesc{Name: "forward", Target: r.target.Target(), Vertex: forward.WithInstances(forward.VertexLayout(), 1)})
	list := gputest.Keep(materialsystem.NewDrawList[scene.Instance](r.device, materialsystem.DrawListOptions{PushIsData: true}))(t)
	mesh := &materialsystem.Mesh{Vertices: []materialsystem.MeshBuffer{{Handle: buffer.Handle()}}, Count: 3}
	for range 3 {
		list.Add(materialsystem.Object[scene.Instance]{Instance: r.instance("m"), Mesh: mesh})
	}
	check(t, r.inPass(func(rec *vulkan.Recorder) error {
		return list.Record(rec, pass, func(rec *vulkan.Recorder) {
			r.draws++
			rec.BindSet(0, frame)
		})
	}))
	equal(t, "draws", r.draws, 1)
}
