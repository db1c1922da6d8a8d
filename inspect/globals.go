package inspect

import (
	"fmt"
	"net/url"
	"slices"
	"sync"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// globals remembers the images that pages have given to globals, which a system cannot read back.
type globals struct {
	mu     sync.Mutex
	images map[string]string
}

// globalValue is a global's, or a part of one's. A nil value is its default.
type globalValue struct {
	name  string
	value any
}

// declared returns the global that a name is, or is part of.
func (in *Inspector) declared(name string) (materialsystem.Global, bool) {
	all := in.system.Globals()
	i := slices.IndexFunc(all, func(g materialsystem.Global) bool { return g.Param != nil && sheet.Covers(g.Name, name) })
	if i < 0 {
		return materialsystem.Global{}, false
	}
	return all[i], true
}

func (g *globals) image(name string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.images[name]
}

// isHosts reports a texture that the game has set. It could not be put back, so it is left alone.
func (g *globals) isHosts(global materialsystem.Global) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for name := range g.images {
		if sheet.Covers(global.Name, name) {
			return false
		}
	}
	return global.IsSet && global.Param.Kind != material.UniformParam
}

func (in *Inspector) globalNow(name string) *globalValue {
	now := &globalValue{name: name}
	if image := in.globals.image(name); image != "" {
		now.value = image
	} else if global, _ := in.declared(name); global.IsSet {
		now.value, _ = in.system.GetGlobal(name) // a texture's other elements have their defaults
	}
	return now
}

func (in *Inspector) restoreGlobal(v *globalValue) error {
	global, ok := in.declared(v.name)
	var err error
	switch {
	case !ok:
		return fmt.Errorf("no open material declares the global %q", v.name)
	case in.globals.isHosts(global):
		return fmt.Errorf("the game supplies the texture %s", global.Name)
	case v.value == nil:
		err = in.system.ResetGlobal(v.name)
	default:
		err = in.system.SetGlobal(v.name, v.value)
	}
	if err != nil {
		return err
	}
	in.edits.Add(1)
	g := &in.globals
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.images, v.name)
	if image, isText := v.value.(string); isText && global.Param.Kind == material.ImageParam {
		if g.images == nil {
			g.images = map[string]string{}
		}
		g.images[v.name] = image
	}
	return nil
}

func (d *document) changeGlobal(a action) error {
	after := &globalValue{name: a.Name}
	if a.Do == "setGlobal" {
		if err := checkValue(a); err != nil {
			return err
		}
		after.value = a.Value
	}
	before := d.in.globalNow(a.Name)
	if err := d.in.restoreGlobal(after); err != nil {
		return err
	}
	d.history.record(step{global: before}, a.Gesture)
	return nil
}

func (in *Inspector) globalControls(params *material.Params) []control {
	list := []control{}
	for _, global := range in.system.Globals() {
		if global.Param == nil {
			continue
		}
		value, _ := in.system.GetGlobal(global.Name) // a texture has none
		for _, c := range controlsOf(global.Param, value, params) {
			c.IsUsed = true
			c.IsGiven = global.IsSet
			if c.Kind == imageControl {
				in.fillGlobalImage(&c, global)
			}
			list = append(list, c)
		}
	}
	return list
}

func (in *Inspector) fillGlobalImage(c *control, global materialsystem.Global) {
	if in.globals.isHosts(global) {
		c.Kind, c.Value, c.IsGiven = textControl, "supplied by the game", false
		return
	}
	file := in.globals.image(c.Name)
	c.IsGiven = file != ""
	if !c.IsGiven {
		file, _ = c.Default.(string)
	}
	c.Value = file
	c.Thumbnail = "api/thumbnail?file=" + url.QueryEscape(file)
}
