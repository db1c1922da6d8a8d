package materialsystem_test

import (
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// crowd is instances that each have a colour and a texture, and what they must draw.
type crowd struct {
	instances []*instance
	colors    []rgba
	// sign is what the edits have made of the colour.
	sign float32
}

func crowdFiles() files {
	return files{"one.toml": stack("look", "add"), "two.toml": stack("wet", "times params = { by = 0 }", "look", "add")}
}

// paint gives an instance, which it adds if it is new, values that follow from a number.
func (c *crowd) paint(in *instance, number int) error {
	look, add := "a", "b"
	if in.Material().Name() == "two.toml" {
		look, add = "c", "d"
	}
	texel := color.NRGBA{uint8(number), uint8(number >> 8), 0, 255}
	if err := errors.Join(in.Set(look+".map", onePixel(texel)), in.Set(add+".amount", []int{0, 0, number})); err != nil {
		return err
	}
	i := slices.Index(c.instances, in)
	if i < 0 {
		i = len(c.instances)
		c.instances = append(c.instances, in)
		c.colors = append(c.colors, rgba{})
	}
	c.colors[i] = rgba{float32(texel.R) / 255, float32(texel.G) / 255, float32(number), 1}
	return nil
}

func (c *crowd) remove(i int) {
	c.instances[i].Close()
	c.instances = slices.Delete(c.instances, i, i+1)
	c.colors = slices.Delete(c.colors, i, i+1)
}

// edit changes the sign, and moves the uniform so that every instance needs another slot.
func (c *crowd) edit(round int) material.Change {
	c.sign = float32(1 - 2*(round%2))
	text := shade(fmt.Sprintf("uniform P { vec4 room[%d]; vec3 amount; };", 1+round%3*9), fmt.Sprintf("c.rgb += amount * %v;", c.sign))
	return material.Change{Path: "add.glsl", Data: []byte(text)}
}

func (c *crowd) want() []rgba {
	want := slices.Clone(c.colors)
	for i := range want {
		want[i][2] *= c.sign
	}
	return want
}

// Several frames go into one command buffer, so all are recorded before any runs.
func TestFramesInFlightReadNothingReused(t *testing.T) {
	inEachWay(t, func(t *testing.T, host *vulkan.Device, way materialsystem.Way) {
		const inFlight, rounds = 3, 4
		device := gputest.Adopted(t, host)
		r := newRowRig(t, device, crowdFiles(), unjudged(way))
		r.mergeFiles("two")
		materials := []*materialsystem.Material{r.load("one"), r.load("two")}
		targets := []*vulkan.RenderTarget{newTarget(t, host), newTarget(t, host), newTarget(t, host)}
		r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: targets[0].Target(), Vertex: rowLayout()})
		random := rand.New(rand.NewPCG(3, 5))
		c := &crowd{sign: 1}
		painted := 0
		for round := range rounds {
			var wants [inFlight][]rgba
			owners := map[uint32]*instance{} // of the rows that these frames read
			check(t, host.Submit(func(rec *vulkan.Recorder) error {
				for i := range inFlight {
					for range len(c.instances) / 3 {
						c.remove(random.IntN(len(c.instances)))
					}
					for range 40 * (1 + round) {
						painted++
						in := materials[random.IntN(2)].NewInstance()
						if owners[in.Row()] != nil {
							t.Errorf("row %d was given out again too soon", in.Row())
						}
						owners[in.Row()] = in
						check(t, c.paint(in, painted))
					}
					painted++
					check(t, c.paint(c.instances[0], painted))
					if i == 1 {
						r.Changed(c.edit(round + 1))
						check(t, r.Wait(t.Context()))
					}
					own := device.NewRecorder(rec.Handle())
					check(t, errors.Join(device.BeginFrame(uint64(round*inFlight+i+1), uint64(round*inFlight)), r.BeginFrame(own)))
					r.target = targets[i]
					check(t, r.recordRowsIn(rec, own, c.instances))
					for _, in := range c.instances {
						owners[in.Row()] = in
					}
					wants[i] = c.want()
				}
				return nil
			}))
			for i, want := range wants {
				got, err := pixels(targets[i], len(want))
				check(t, err)
				expectPixels(t, got, want)
			}
		}
		if highest := slices.MaxFunc(c.instances, func(a, b *instance) int { return int(a.Row()) - int(b.Row()) }).Row(); int(highest) >= painted-rounds*inFlight {
			t.Errorf("no row was used again: the highest is %d", highest)
		}
	})
}

func TestATableSurvivesEachFailureOfTheDriver(t *testing.T) {
	var faults gputest.Faults
	r := newRowRig(t, gputest.Device(t, faults.Install), crowdFiles(), unjudged(materialsystem.Merged))
	compiled := compiledFiles(t, r.dir, "rows.vert", "rows.frag", "linear.glsl", "look.glsl", "add.glsl")
	commands := faults.Each(t, func() (err error) {
		own := &rowRig{rig: &rig{t: t, device: r.device, target: r.target}}
		own.System, err = materialsystem.New(r.device, compiled, materialsystem.Options{Way: materialsystem.Merged})
		if err != nil {
			return err
		}
		defer own.Close()
		return growThroughFailure(own)
	})
	if !slices.Contains(commands, "vkAllocateDescriptorSets") || !slices.Contains(commands, "vkCreateBuffer") {
		t.Errorf("only these failed: %v", commands)
	}
}

// compiledFiles returns a folder with some shaders compiled beside their sources.
func compiledFiles(t *testing.T, dir string, shaders ...string) fs.FS {
	compiler, err := sharedCompiler()
	check(t, err)
	for _, name := range shaders {
		m, err := compiler.Compile(os.DirFS(dir), name)
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name+".spv"), m.Bytes(), 0o644))
	}
	return os.DirFS(dir)
}

// growThroughFailure returns the one failure that it meets. If that is a frame's, the next must be right.
func growThroughFailure(r *rowRig) (failure error) {
	ctx := r.t.Context()
	r.pass = r.NewPass(materialsystem.PassDesc{Name: "color", Target: r.target.Target(), Vertex: rowLayout()})
	if err := r.Merge(ctx, materialsystem.MergeDesc{Files: []string{"one"}}); err != nil {
		return err
	}
	m, err := r.Load(ctx, "one")
	if err != nil {
		return err
	}
	c := &crowd{sign: 1}
	for step := range 2 {
		if err := c.paint(m.NewInstance(), 1+step); err != nil {
			return err
		}
		if err := r.tryFrame(c.instances...); err != nil {
			failure = err
			check(r.t, r.tryFrame(c.instances...))
		}
		got, err := pixels(r.target, len(c.instances))
		if err != nil {
			return err
		}
		expectPixels(r.t, got, c.want())
		for range 3000 * (1 - step) { // so that the buffer grows
			m.NewInstance()
		}
	}
	return failure
}

// textureList is a host's own array of textures.
type textureList struct {
	set    *vulkan.DescriptorSet
	isUsed [8]bool
}

func (l *textureList) Add(r vulkan.Resource) (uint32, error) {
	i := slices.Index(l.isUsed[:], false)
	if i < 0 {
		return 0, errors.New("the host's array is full")
	}
	l.isUsed[i] = true
	return uint32(i), l.set.Update(vulkan.Write{Binding: 3, Element: uint32(i), Resource: r})
}

func (l *textureList) Remove(index uint32) { l.isUsed[index] = false }

func TestTexturesGoIntoTheHostsArray(t *testing.T) {
	features := []string{"runtimeDescriptorArray", "shaderSampledImageArrayNonUniformIndexing", "descriptorBindingPartiallyBound", "descriptorBindingUpdateUnusedWhilePending"}
	gputest.WithFeatures(t, features, func(device *vulkan.Device) {
		binding := vulkan.Binding{Binding: 3, Type: state.CombinedImageSampler, Stages: state.StageFragment, Unbounded: true, Count: 8}
		layout := gputest.Keep(device.NewSetLayout("host", binding))(t)
		list := &textureList{set: gputest.Keep(layout.NewSet("host"))(t)}
		r := newRowRig(t, device, crowdFiles(), materialsystem.Options{
			Way:          materialsystem.Merged,
			Layouts:      map[string]materialsystem.Layout{"rows": {Sets: []*vulkan.SetLayout{layout}}},
			HostTextures: &materialsystem.HostTextures{Binding: 3, Array: list},
		})
		r.hostSet = list.set
		r.mergeFiles("one")
		m := r.load("one")
		c := &crowd{sign: 1}
		for number := range 20 { // more than it holds at once
			check(t, c.paint(m.NewInstance(), number))
			if number >= 4 {
				c.remove(0)
			}
			r.shows(c.instances, c.want()...)
		}
		if r.draws != 1 || r.Stats().Merged != 1 {
			t.Errorf("%d draws, %+v", r.draws, r.Stats())
		}
		for number := range 8 {
			check(t, c.paint(m.NewInstance(), 100+number))
		}
		wantError(t, r.tryFrame(c.instances...), "the host's array is full")
		r.Close()
		equal(t, "elements in use after Close", list.isUsed, [8]bool{})
	})
}
