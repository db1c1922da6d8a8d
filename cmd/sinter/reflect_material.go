package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sinter/sinter/cmd/internal/report"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

// materialReport is `sinter reflect` on a material. Its JSON is documented in
// docs/materials.md.
type materialReport struct {
	Material    string          `json:"material"`
	Template    string          `json:"template"`
	Parameters  []paramReport   `json:"parameters"`
	Bindings    []bindingReport `json:"bindings"`
	Inputs      []inputReport   `json:"inputs"`
	EntryPoints []stageReport   `json:"entryPoints"`
}

type paramReport struct {
	Name    string      `json:"name"`
	Label   string      `json:"label,omitempty"`
	Group   string      `json:"group,omitempty"`
	Kind    string      `json:"kind"`
	Type    string      `json:"type"`
	Value   any         `json:"value,omitempty"`
	Default any         `json:"default,omitempty"`
	Range   *[2]float64 `json:"range,omitempty"`
	Color   bool        `json:"color"`
	Global  bool        `json:"global,omitempty"`
	Used    bool        `json:"used"`
	Offset  *int        `json:"offset,omitempty"`
	Source  string      `json:"source"`
}

type bindingReport struct {
	Name    string `json:"name"`
	Set     int    `json:"set"`
	Binding uint32 `json:"binding"`
	Type    string `json:"type"`
	Count   any    `json:"count"` // a number, or "unbounded"
	Stages  string `json:"stages"`
	Owner   string `json:"owner"`
}

// inputReport is a vertex input of one pass.
type inputReport struct {
	Pass     string `json:"pass"`
	Location uint32 `json:"location"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Optional bool   `json:"optional"`
	Default  string `json:"default,omitempty"`
	Semantic string `json:"semantic,omitempty"`
}

type stageReport struct {
	Pass        string           `json:"pass"`
	Name        string           `json:"name"`
	Stage       string           `json:"stage"`
	Module      string           `json:"module"`
	Fingerprint string           `json:"fingerprint"`
	Functions   []functionReport `json:"functions"`
}

type functionReport struct {
	Name     string `json:"name"`
	Caller   string `json:"caller"`
	Provider string `json:"provider"`
	Layer    string `json:"layer,omitempty"`
}

// reflectMaterial prints what a material file links to.
func reflectMaterial(out io.Writer, path string, flags *projectFlags, input *inputFlags, asJSON bool) error {
	p, name, err := flags.open(path, input)
	if err != nil {
		return err
	}
	defer p.close()
	m, err := p.loader().Load(context.Background(), name)
	if err != nil {
		return p.fromHere(err)
	}
	r := reportMaterial(m, p.showPath)
	if !asJSON {
		return r.print(out)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// reportMaterial describes m, with its paths as show gives them.
func reportMaterial(m *material.Material, show func(string) string) *materialReport {
	r := &materialReport{Material: show(m.Name), Template: strings.TrimSuffix(show(m.Template.Name+".toml"), ".toml"), Parameters: []paramReport{}, Bindings: []bindingReport{}}
	for _, p := range m.Params.List {
		r.Parameters = append(r.Parameters, reportParam(m, p, show))
	}
	for set, layout := range m.Template.Layout.Sets {
		r.addBindings(set, layout, "engine")
	}
	r.addBindings(int(m.Params.Set), m.Params.Layout, "material")
	r.Inputs = reportInputs(m)
	for _, pass := range m.Passes {
		for _, s := range pass.Stages {
			stage := stageReport{pass.Name, s.Entry.Name, s.Stage.String(), show(s.Module.Name()), hex.EncodeToString(s.Fingerprint[:]), []functionReport{}}
			for _, c := range s.Calls {
				stage.Functions = append(stage.Functions, functionReport{c.Function, show(c.Caller), show(c.Provider), c.Layer})
			}
			r.EntryPoints = append(r.EntryPoints, stage)
		}
	}
	return r
}

func reportInputs(m *material.Material) []inputReport {
	inputs := []inputReport{}
	for _, pass := range m.Passes {
		byLocation := func(a, b reflect.Variable) int { return cmp.Compare(a.Location, b.Location) }
		for _, v := range slices.SortedStableFunc(slices.Values(pass.Inputs), byLocation) {
			inputs = append(inputs, inputReport{pass.Name, v.Location, v.Name, v.Type.String(), v.Optional, report.DefaultOf(&v), v.Semantic})
		}
	}
	return inputs
}

func (in inputReport) notes() string {
	switch {
	case !in.Optional:
		return ""
	case in.Semantic == "":
		return "optional, default " + in.Default
	}
	return "optional, default " + in.Default + ", semantic " + in.Semantic
}

func reportParam(m *material.Material, p *material.Param, show func(string) string) paramReport {
	r := paramReport{Name: p.Name, Label: p.Label, Group: p.Group, Kind: p.Kind.String(), Type: p.Type.String(), Value: p.Value, Default: p.Default, Color: p.Color, Global: p.Global, Used: p.Active, Source: show(p.Source)}
	if p.Count > 1 {
		r.Type += fmt.Sprintf("[%d]", p.Count)
	}
	if p.HasRange {
		r.Range = &[2]float64{max(p.Min, -math.MaxFloat64), min(p.Max, math.MaxFloat64)}
	}
	if p.Kind == material.UniformParam {
		r.Value = p.Decode(m.Uniforms)
	}
	if p.Kind == material.UniformParam && !p.Global {
		r.Offset = &p.Offset
	}
	var pictures []string
	for _, t := range m.Textures {
		if t.Param == p && t.Picture != nil {
			pictures = append(pictures, show(t.Picture.Name))
		}
	}
	if len(pictures) == 1 {
		r.Value = pictures[0]
	} else if pictures != nil {
		r.Value = pictures
	}
	// JSON has no infinity.
	for _, value := range []*any{&r.Value, &r.Default} {
		if _, err := json.Marshal(*value); err != nil {
			*value = fmt.Sprint(*value)
		}
	}
	return r
}

func (r *materialReport) addBindings(set int, layout reflect.SetLayout, owner string) {
	for _, b := range layout.Bindings {
		binding := bindingReport{b.Name, set, b.Binding, b.Type.String(), b.Count, b.Stages.String(), owner}
		if b.Unbounded {
			binding.Count = "unbounded"
		}
		r.Bindings = append(r.Bindings, binding)
	}
}

func (r *materialReport) print(out io.Writer) error {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s, on template %s\n\nparameter\ttype\tvalue\tnotes\n", r.Material, r.Template)
	for _, p := range r.Parameters {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", p.Name, p.Type, brief(p.Value), p.notes())
	}
	fmt.Fprint(w, "\nset\tbinding\ttype\tcount\tname\towner\tstages\n")
	for _, b := range r.Bindings {
		fmt.Fprintf(w, "%d\t%d\t%s\t%v\t%s\t%s\t%s\n", b.Set, b.Binding, b.Type, b.Count, b.Name, b.Owner, b.Stages)
	}
	if len(r.Inputs) > 0 {
		fmt.Fprint(w, "\npass\tlocation\tinput\ttype\tnotes\n")
	}
	for _, in := range r.Inputs {
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\n", in.Pass, in.Location, in.Name, in.Type, in.notes())
	}
	for _, s := range r.EntryPoints {
		fmt.Fprintf(w, "\npass %s, %s stage: %s (code %.8s)\n", s.Pass, s.Stage, s.Module, s.Fingerprint)
		for _, f := range s.Functions {
			if f.Layer != "" {
				f.Provider += " (layer " + f.Layer + ")"
			}
			fmt.Fprintf(w, "  %s\tfrom %s\tfor %s\n", f.Name, f.Provider, f.Caller)
		}
	}
	w.Flush() // into memory
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

func brief(value any) string {
	const longest = 40
	if value == nil {
		return "-"
	}
	text := []rune(fmt.Sprintf("%.4v", value))
	if _, isFloats := value.([]float32); !isFloats {
		text = []rune(fmt.Sprint(value))
	}
	if len(text) > longest {
		return string(text[:longest-3]) + "..."
	}
	return string(text)
}

func (p paramReport) notes() string {
	var notes []string
	if p.Global {
		notes = append(notes, "global")
	}
	if p.Kind != "uniform" && p.Kind != "texture" {
		notes = append(notes, p.Kind)
	}
	if p.Range != nil {
		notes = append(notes, rangeText(p.Range[0], p.Range[1]))
	}
	if p.Color {
		notes = append(notes, "colour")
	}
	if p.Default != nil && p.Value != nil && fmt.Sprint(p.Default) != fmt.Sprint(p.Value) {
		notes = append(notes, "default "+brief(p.Default))
	}
	if !p.Used {
		notes = append(notes, "unused")
	}
	return strings.Join(notes, ", ")
}

// rangeText spells a range, whose open end is stored as the largest float.
func rangeText(low, high float64) string {
	switch {
	case high >= math.MaxFloat32:
		return fmt.Sprintf("at least %v", low)
	case low <= -math.MaxFloat32:
		return fmt.Sprintf("at most %v", high)
	}
	return fmt.Sprintf("%v to %v", low, high)
}
