package browsertest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	markup = "<img src=x onerror=alert(1)>"
	tint   = `#version 450
#include <sinter/surface.glsl>
uniform Params {
    vec3 color; // @color @label ` + markup + `
};
void surface(inout Surface s) { s.baseColor = color; }
`
	scale = `#version 450
#include <sinter/surface.glsl>
uniform Params {
    float by; // @default 1 @range 0 1
};
void surface(inout Surface s) { s.baseColor *= by; }
`
	head       = "\xef\xbb\xbf# Paint.\r\ntemplate = 'sinter/unlit'\r\n"
	tintLayer  = "\r\n# The colour.\r\n[[layer]]\r\nshader = 'tint'\r\nparams = { color = '#ff0000' }\r\n"
	scaleLayer = "\r\n[[layer]]\r\nshader = 'scale'\r\nparams.by = 1.0 # how bright\r\n"
	paint      = head + tintLayer + scaleLayer

	byField = `[data-name="scale.by"] input[type=text]`
	// half is 0.5 in sRGB.
	half = 188
)

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

// The steps share a demo and a browser, which are slow to start. Each leaves the material saved, as it found it.
func TestPage(t *testing.T) {
	browser := openBrowser(t)
	g := newGame(t, map[string]string{
		"tint.glsl": tint, "scale.glsl": scale, "paint.toml": paint, "blue.toml": "extends = 'paint'\nparams.tint.color = '#0000ff'\n",
	})
	g.start(t, "localhost:0")
	link, err := url.Parse(g.link)
	check(t, err)
	step := func(name string, run func(*testing.T, user)) {
		if !t.Run(name, func(t *testing.T) { run(t, user{t, browser}) }) {
			t.FailNow()
		}
	}
	restore := func(t *testing.T, u user) {
		t.Helper()
		g.write(t, "paint.toml", paint)
		u.await("layers() === 'tint,scale' && one(%q).value === '1' && one('#unsaved').hidden", byField)
		u.see(255, 0, 0)
	}

	step("refused without the secret", func(t *testing.T, u user) {
		for _, path := range []string{"/", "/api/materials", "/wrong/"} {
			response, err := chromedp.RunResponse(browser, chromedp.Navigate("http://"+link.Host+path))
			check(t, err)
			if response.Status != 403 {
				t.Errorf("%s: status %d", path, response.Status)
			}
			u.await("says('body', 'lacks the inspector') && !one('#list')")
		}
	})

	step("find a material by keyboard", func(_ *testing.T, u user) {
		u.do(chromedp.Navigate(g.link))
		u.see(0, 0, 255)
		u.press("/")
		u.press("a", chromedp.ModifierCtrl)
		u.press("PAI\r")
		u.await("all('.material').length === 1 && says('#name', 'paint.toml') && one('.material img').naturalWidth")
		u.see(255, 0, 0)
		u.await("says('[data-name=\"tint.color\"] .label', %q) && !one('img[src=x]')", markup)
	})

	step("change a value, undo and redo", func(t *testing.T, u user) {
		u.enter(byField, "0.5")
		u.see(half, 0, 0)
		u.await(`one('.row.unsaved').dataset.name === 'scale.by' && one('.material.unsaved') && says('.line.added', '0.5 # how bright')`)
		u.press("z", chromedp.ModifierCtrl)
		u.see(255, 0, 0)
		u.await("!one('.unsaved') && one(%q).value === '1'", byField)
		u.click("#redo")
		u.see(half, 0, 0)
		u.do(chromedp.Focus(chromedp.CSS(`[data-name="scale.by"] input[type=range]`)))
		u.press(kb.Home)
		u.see(0, 0, 0)
		u.click(`[data-name="scale.by"] .reset`)
		u.enter(`[data-name="tint.color"] .field:nth-child(2) input`, "1")
		u.see(255, 255, 0)
		u.enter(byField, "much")
		u.await("says('#toast', 'not a number')")
		u.click("#discard")
		u.see(255, 0, 0)
		g.expectFile(t, "paint.toml", paint)
	})

	step("reorder layers, save and compare the file", func(t *testing.T, u user) {
		u.enter(byField, "0.5")
		u.see(half, 0, 0)
		u.press(kb.ArrowUp, chromedp.ModifierAlt)
		u.await("layers() === 'scale,tint' && document.activeElement === one(%q)", byField)
		u.see(255, 0, 0)
		u.click("#undo")
		u.see(half, 0, 0)
		u.do(chromedp.DragAndDrop(chromedp.CSS(`[data-layer=tint] .head b`), chromedp.CSS(`[data-layer=scale] .head`)))
		u.await("layers() === 'scale,tint'")
		u.press("s", chromedp.ModifierCtrl)
		u.await("one('#unsaved').hidden")
		g.expectFile(t, "paint.toml", head+replaced(scaleLayer, "1.0", "0.5")+tintLayer)
		restore(t, u)
	})

	step("add, fade, switch off and remove a layer", func(_ *testing.T, u user) {
		u.click("#add")
		u.press("tint")
		u.await("all('.option').length === 1")
		u.click(".option")
		u.see(0, 0, 0)
		u.enter(`[data-name="tint2.@opacity"] input[type=text]`, "0.5")
		u.see(half, 0, 0)
		u.click(`[data-layer=tint2] .head .switch`)
		u.see(255, 0, 0)
		u.click(`[data-layer=tint2] .remove`)
		u.await("layers() === 'tint,scale' && one('#unsaved').hidden")
	})

	step("survive broken saves", func(t *testing.T, u user) {
		u.enter(byField, "0.5")
		u.see(half, 0, 0)
		g.write(t, "scale.glsl", replaced(scale, "*= by;", "*= bye; /* "+markup+" */"))
		u.await("says('#problems', 'scale.glsl:6') && says('#problems .faulty', %q) && one('.material.broken')", "*= bye; /* "+markup)
		u.see(half, 0, 0)
		g.write(t, "scale.glsl", replaced(scale, "*= by;", "*= by * 2.0;"))
		u.see(255, 0, 0)
		u.await("one('#problems').hidden && says('#reload', 'Last reload')")
		g.write(t, "scale.glsl", scale)
		u.see(half, 0, 0)

		g.write(t, "paint.toml", replaced(paint, "'tint'", "'tint"))
		u.await("says('#obstacle .faulty', %q) && one('#save').ariaDisabled === 'true'", "shader = 'tint")
		g.write(t, "paint.toml", replaced(paint, "#ff0000", "#00ff00", "1.0", "0.25"))
		u.await("says('#obstacle table', 'scale.by0.50.25')")
		u.click("#keepMine")
		u.see(0, half, 0)
		u.click("#save")
		u.await("one('#unsaved').hidden")
		g.expectFile(t, "paint.toml", replaced(paint, "#ff0000", "#00ff00", "1.0", "0.5"))
		restore(t, u)
	})

	step("show a programmer the passes", func(_ *testing.T, u user) {
		u.click("#tab-passes")
		u.await("says('#passes', 'surfacetint.glsltint') && says('#passes', 'Bindings') && says('footer', '2 materials')")
	})

	u := user{t, browser}
	g.stop()
	u.await("says('#gone', 'The game has gone')")
	g.start(t, link.Host)
	u.await("one('#gone').hidden && says('#name', 'paint.toml') && layers() === 'tint,scale'")
	u.enter(byField, "0.5")
	u.see(half, 0, 0)
}
