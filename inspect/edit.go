package inspect

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem/material"
)

// action is what a page asks to be done to a material.
type action struct {
	Do string `json:"do"`
	// Name is a parameter's full name, a global's, a layer's, a shader's path or an obstacle's stamp.
	Name  string `json:"name"`
	Value any    `json:"value"`
	To    int    `json:"to"`
	On    bool   `json:"on"`
	// Gesture is the same for all the steps of one drag.
	Gesture string `json:"gesture"`
}

// edit answers with the material as it then is.
func (in *Inspector) edit(ctx context.Context, r request) (*view, error) {
	var a action
	if err := json.Unmarshal(r.body, &a); err != nil {
		return nil, fmt.Errorf("the request is not an action: %w", err)
	}
	m, linked, err := in.loadedMaterial(r)
	if err != nil {
		return nil, err
	}
	d := in.documentOf(m, linked)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.catchUp(ctx, linked)
	if linked = m.Next(); linked == nil { // catching up may have brought another
		return nil, fmt.Errorf("%s has closed", m.Name())
	}
	if err := d.do(ctx, a, linked); err != nil {
		return nil, err
	}
	return d.view(m), nil
}

func (d *document) do(ctx context.Context, a action, linked *material.Material) error {
	switch a.Do {
	case "setGlobal", "resetGlobal":
		return d.changeGlobal(a)
	case "keepMine":
		return d.resolve(ctx, a.Name, sheet.Mine, sheet.Theirs)
	case "keepTheirs":
		return d.resolve(ctx, a.Name, sheet.Theirs, sheet.Mine)
	case "discard":
		d.obstacle = nil
		err := d.replace(ctx, d.base, "")
		d.catchUp(ctx, linked)
		return err
	}
	if d.obstacle != nil {
		return d.obstacle
	}
	h := &d.history
	switch a.Do {
	case "undo":
		return d.travel(ctx, &h.undo, &h.redo)
	case "redo":
		return d.travel(ctx, &h.redo, &h.undo)
	case "save":
		return d.save(ctx)
	}
	text, err := d.edited(a, linked)
	if err != nil {
		return err
	}
	return d.replace(ctx, text, a.Gesture)
}

// replace shows a text as a step that can be undone.
func (d *document) replace(ctx context.Context, text []byte, gesture string) error {
	before := d.text
	if bytes.Equal(text, before) {
		return nil
	}
	if err := d.show(ctx, text); err != nil {
		return err
	}
	d.history.record(step{text: before}, gesture)
	return nil
}

// edited returns the text after an action.
func (d *document) edited(a action, linked *material.Material) ([]byte, error) {
	s, textErr := d.parse(d.text)
	base, baseErr := d.parse(d.base)
	inherited, inheritedErr := d.inherited()
	err := errors.Join(textErr, baseErr, inheritedErr)
	if err != nil {
		return nil, err
	}
	var drawn []string
	for _, l := range linked.Definition().Layers {
		drawn = append(drawn, l.Name)
	}
	switch a.Do {
	case "set", "reset":
		err = editValue(s, a, linked.Params, drawn, s.Stack(inherited))
	case "add":
		_, err = s.Add(a.Name, inherited, drawn)
	case "remove":
		err = s.Remove(a.Name, inherited)
	case "move":
		err = s.Move(a.Name, a.To, inherited)
	case "switch":
		err = s.Switch(a.Name, a.On, inherited)
	default:
		err = fmt.Errorf("there is no action %q", a.Do)
	}
	if err == nil {
		err = s.Restore(base)
	}
	return s.Bytes(), err
}

// opacityName is a layer's opacity by the name that no shader's parameter can take.
const opacityName = "@opacity"

// editValue takes the layers that are drawn, and those of them that the text stacks.
func editValue(s *sheet.Sheet, a action, params *material.Params, drawn, stacked []string) error {
	target := sheet.Param{Name: a.Name}
	scope, local, _ := strings.Cut(a.Name, ".")
	switch {
	case slices.Contains(stacked, scope):
		target = sheet.Param{Layer: scope, Name: local}
	case slices.Contains(drawn, scope):
		return fmt.Errorf("the game has added the layer %s, so the material's file cannot change it", scope)
	}
	p, err := params.Lookup(a.Name)
	switch {
	case target.Layer != "" && local == opacityName: // which has no parameter until it is first set
		target.Kind = sheet.Opacity
	case err != nil:
		return err
	case p.Kind == material.ConstantParam:
		target.Kind = sheet.Constant
	case p.Kind == material.ImageParam:
		target.Kind = sheet.Image
	}
	if a.Do == "reset" {
		return s.Reset(target, namesIn(params))
	}
	if err := checkValue(a); err != nil {
		return err
	}
	return s.Set(target, a.Value, namesIn(params))
}

// checkValue allows only what a control gives. Linking finds out whether it suits.
func checkValue(a action) error {
	isNoComponent := func(element any) bool {
		_, isNumber := element.(float64)
		_, isFlag := element.(bool)
		return !isNumber && !isFlag
	}
	list, isList := a.Value.([]any)
	_, isText := a.Value.(string)
	if isText || !isNoComponent(a.Value) || isList && !slices.ContainsFunc(list, isNoComponent) {
		return nil
	}
	return fmt.Errorf("%s: a value is a number, true or false, a list of those, or a string", a.Name)
}

// namesIn knows the other names of a material's parameters, also in one that goes on to a texture's setting.
func namesIn(params *material.Params) sheet.Names {
	return func(name string) string {
		for _, end := range []int{len(name), max(strings.LastIndexByte(name, '.'), 0)} {
			if p, err := params.Lookup(name[:end]); err == nil && !p.Global {
				return p.Name + name[end:]
			}
		}
		return name
	}
}
