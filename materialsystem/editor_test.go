package materialsystem_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

func tinted(color string) string { return layers("tint") + "params.color = " + color + "\n" }

func TestADraftShowsInTheNextFrameAndOutlastsSaves(t *testing.T) {
	r := newRig(t, files{"child.toml": "extends = 'tint'\n"})
	own, child, other := r.instance("tint"), r.instance("child"), r.instance("image")
	r.expect(own, red, child, red, other, white)
	untouched := other.Material().Linked()

	check(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("[1, 1, 1, 1]"))))
	check(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("[0, 1, 0, 1]"))))
	next := own.Material().Next()
	equal(t, "switched before the frame", own.Material().Linked() == next, false)
	r.events = nil
	r.expect(own, green, child, green)
	equal(t, "the version drawn", own.Material().Linked(), next)
	equal(t, "another material's version", other.Material().Linked(), untouched)
	equal(t, "switches for two drafts of two materials", len(r.events[0].Reloaded), 2)

	late := r.instance("child")
	r.expect(late, green)
	check(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("[1, 1, 1, 1]"))))
	r.expect(late, white)
	check(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("[0, 1, 0, 1]"))))

	wantError(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("'no'"))), "tint.toml:4")
	wantError(t, r.Draft(t.Context(), "tint.glsl", []byte("")), "only a material's")
	r.edit(files{"tint.toml": tinted("[0, 0, 1, 1]")})
	r.expect(own, green)
	beneath, err := r.ReadFile("tint.toml")
	check(t, err)
	equal(t, "the file beneath", string(beneath), tinted("[0, 0, 1, 1]"))

	check(t, r.Draft(t.Context(), "tint.toml", nil))
	r.expect(own, blue, child, blue)
	r.edit(files{"tint.toml": layers("tint")})
	r.expect(own, red, child, red)
}

func TestADraftThatBreaksAReaderChangesNothing(t *testing.T) {
	r := newRig(t, files{"child.toml": "extends = 'tint'\nparams.tint.gain = 1\n"})
	own, child := r.instance("tint"), r.instance("child")
	wantError(t, r.Draft(t.Context(), "tint.toml", []byte(layers("image"))), "child.toml:2")
	check(t, r.Wait(t.Context()))
	r.expect(own, red, child, red, r.instance("tint"), red)
	check(t, r.Status().Err)

	check(t, r.Draft(t.Context(), "tint.toml", []byte(tinted("[0, 1, 0, 1]"))))
	r.edit(files{"tint.toml": "template = "})
	check(t, r.Draft(t.Context(), "tint.toml", nil))
	check(t, r.Wait(t.Context()))
	r.expect(own, green)
	wantError(t, r.Status().Err, "tint.toml:1")
}

func TestTheRosterFollowsWhatIsOpen(t *testing.T) {
	r := newRig(t, nil)
	a, b, c := r.load("tint"), r.LoadAsync("list", nil), r.load("image")
	before := r.Status().Roster
	a.Close()
	a.Close()
	equal(t, "the list", slices.Equal(r.Materials(), []*materialsystem.Material{b, c}), true)
	equal(t, "the roster's count", r.Status().Roster, before+1)
	equal(t, "textures have memory", r.TextureBytes() >= 4, true)
	r.edit(files{"image.toml": layers("tint")})
	equal(t, "the last reload", slices.Equal(r.Status().LastReload.Reloaded, []string{"image.toml"}), true)
}

func TestOrderMovesInheritedLayers(t *testing.T) {
	r := newRig(t, files{
		"both.toml":    layers("tint", "image"),
		"swapped.toml": "extends = 'both'\norder = ['image', 'tint']\n",
		"wrong.toml":   "extends = 'both'\norder = ['image',\n'tin']\n",
		"twice.toml":   "extends = 'both'\norder = ['tint', 'tint']\n",
	})
	swapped := r.instance("swapped")
	r.expect(r.instance("both"), white, swapped, red)
	wantError(t, errorOf(r.Load(t.Context(), "wrong")), `wrong.toml:3: order names "tin"`, `"tint"`)
	wantError(t, errorOf(r.Load(t.Context(), "twice")), "twice.toml:2", "twice")

	inherited, err := r.Inherited("swapped.toml")
	check(t, err)
	equal(t, "the first inherited layer", inherited.Layers[0].Name, "tint")
	m := swapped.Material()
	request := m.Linked().Request()
	var extended material.Definition
	extended, err = m.Linked().Definition().ExtendedBy([]byte("params.tint.color = [0, 0, 1, 1]\n"))
	check(t, err)
	check(t, m.Redefine(t.Context(), extended))
	r.expect(swapped, blue)
	check(t, m.Redefine(t.Context(), request))
	r.expect(swapped, red)
}
