package sheet_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem/material"
)

// layer is what the reader makes of one, in terms that a test can predict.
type layer struct {
	Name, Shader string
	Disabled     bool
	Opacity      float64 // -1 for none
	Params       map[string]string
}

// read is the judge: the real reader, on a file beside the one that it may extend.
func read(t *testing.T, base string, text []byte) []layer {
	t.Helper()
	files := fstest.MapFS{
		"base.toml": {Data: []byte(base)}, "materials/m.toml": {Data: text}, "top.toml": {Data: []byte("extends = 'materials/m'")},
	}
	def, err := material.NewLoader(files, material.Options{}).Inherited("top.toml")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	layers := []layer{}
	for _, l := range def.Layers {
		seen := layer{l.Name, l.Shader, l.Disabled, -1, map[string]string{}}
		if l.Opacity != nil {
			seen.Opacity = *l.Opacity
		}
		for name, value := range l.Params {
			seen.Params[name] = fmt.Sprint(value)
		}
		layers = append(layers, seen)
	}
	return layers
}

// author writes material files in all the ways that TOML allows.
type author struct {
	*rand.Rand
	comments int
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (a *author) eol() string {
	if a.IntN(3) > 0 {
		return "\n"
	}
	a.comments++
	return fmt.Sprintf(pick(a.Rand, " # note%d.\n", "\t#note%d. = { ] ,\n", "\n# note%d.\n", "\n\n  # [[layer]] note%d.\n\n"), a.comments)
}

func (a *author) pair(key, value string) string {
	return key + pick(a.Rand, " = ", "=", "  =\t") + value
}

func (a *author) brackets(open string, items []string, closing string) string {
	switch style := a.IntN(4); {
	case len(items) == 0:
		return open + pick(a.Rand, "", " ", "\n") + closing
	case style == 0:
		text := open + a.eol()
		for i, item := range items {
			if i < len(items)-1 || a.IntN(2) == 0 {
				item += ","
			}
			text += "  " + item + a.eol()
		}
		return text + closing
	case style == 1:
		return open + " " + strings.Join(items, a.eol()+" , ") + "\n" + closing
	}
	return open + pick(a.Rand, "", " ") + strings.Join(items, pick(a.Rand, ", ", ",", " , ")) + pick(a.Rand, "", " ") + closing
}

func (a *author) values(prefix string) (pairs []string) {
	for _, options := range [][]string{
		{"amount", "0.50", `"amount"`, "1"}, {"color", "'#ff8000'", "'color'", "[\n1, # red\n0, 0]"},
		{"light.power", "2", `"light.power"`, "3e0"}, {"map", `"""a.png"""`, "map", "{ file = 'b.png', wrap = 'clamp' }", "map.wrap", "'mirror'"},
	} {
		if i := a.IntN(len(options)/2 + 1); 2*i < len(options) {
			pairs = append(pairs, a.pair(prefix+options[2*i], options[2*i+1]))
		}
	}
	return pairs
}

func (a *author) lines(pairs []string) (text string) {
	for _, pair := range pairs {
		text += pick(a.Rand, "", "", "  ") + pair + a.eol()
	}
	return text
}

func (a *author) file(first string, inherited, own []string) string {
	text := pick(a.Rand, "", "# A material.\n") + first + a.eol()
	isInline := a.IntN(4) == 0
	state := "[state]" + a.eol() + "cull = 'none'" + a.eol()
	var tables []string
	for _, name := range slices.Concat(inherited, own) {
		keys := []string{a.pair("name", "'"+name+"'")}
		if slices.Contains(own, name) {
			keys = pick(a.Rand, append(keys, a.pair("shader", "'sinter/x'")), []string{a.pair("shader", "'sinter/"+name+"'")})
		}
		keys = append(keys, pick(a.Rand, nil, nil, []string{"enabled = false"}, []string{"enabled = true"}, []string{"opacity = 0.5"})...)
		below := ""
		switch style := a.IntN(3); {
		case style == 0:
			keys = append(keys, a.values("params.")...)
		case style == 1 || isInline:
			keys = append(keys, a.pair("params", a.brackets("{", a.values(""), "}")))
		default:
			if a.IntN(4) == 0 {
				below, state = state, ""
			}
			below += pick(a.Rand, "[layer.params]", "[ layer . 'constants' ]") + a.eol() + a.lines(a.values(""))
		}
		if isInline {
			tables = append(tables, a.brackets("{", keys, "}"))
		} else {
			tables = append(tables, pick(a.Rand, "", "\n")+"[[layer]]"+a.eol()+a.lines(keys)+below)
		}
	}
	if len(own) > 0 && a.IntN(3) == 0 {
		text += a.lines(a.values("params." + own[0] + "."))
	}
	if isInline {
		return text + "layer = " + a.brackets("[", tables, "]") + a.eol() + state
	}
	return text + strings.Join(tables, "") + pick(a.Rand, "", state)
}

// step makes a random edit to a sheet, and the same to what the reader is expected to see.
func step(t *testing.T, r *rand.Rand, s *sheet.Sheet, base, want []layer) (after []layer, mayLoseComments bool) {
	var in sheet.Inherited
	for _, l := range base {
		in = append(in, sheet.Layer{Name: l.Name, Disabled: l.Disabled})
	}
	action := r.IntN(8)
	if len(want) == 0 || action == 0 {
		shader := pick(r, "sinter/a", "materials/new.glsl", "layers/it's \"new\".glsl")
		name, err := s.Add(shader, in, nil)
		check(t, err)
		return append(want, layer{name, shader, false, -1, map[string]string{}}), false
	}
	i := r.IntN(len(want))
	l := &want[i]
	param := sheet.Param{Layer: l.Name, Name: pick(r, "amount", "color", "light.power", "list[1].x")}
	switch action {
	case 1:
		check(t, s.Remove(l.Name, in))
		if !in.Has(l.Name) {
			return slices.Delete(want, i, i+1), true
		}
		l.Disabled = true
	case 2:
		l.Disabled = !l.Disabled
		check(t, s.Switch(l.Name, !l.Disabled, in))
	case 3:
		moved, to := *l, r.IntN(len(want))
		check(t, s.Move(moved.Name, to, in))
		want = slices.Insert(slices.Delete(want, i, i+1), to, moved)
	case 4:
		l.Opacity = float64(r.IntN(5)) / 4
		check(t, s.Set(sheet.Param{Layer: l.Name, Name: "@opacity", Kind: sheet.Opacity}, l.Opacity, asIs))
	case 5:
		check(t, s.Reset(param, asIs))
		delete(l.Params, param.Name)
		if j := slices.IndexFunc(base, func(b layer) bool { return b.Name == l.Name }); j >= 0 && base[j].Params[param.Name] != "" {
			l.Params[param.Name] = base[j].Params[param.Name]
		}
	case 6:
		l.Params["map"] = pick(r, "white", "materials/c.png", "d\"#'é.png", "materials/sinter/e.png", "materials/white")
		check(t, s.Set(sheet.Param{Layer: l.Name, Name: "map", Kind: sheet.Image}, l.Params["map"], asIs))
	default:
		value := pick[any](r, r.NormFloat64(), true, "#102030", []any{0.5, 1.0, -2.0})
		l.Params[param.Name] = fmt.Sprint(value)
		mayLoseComments = param.Name == "color" // one that is inside the value
		check(t, s.Set(param, value, asIs))
	}
	return want, mayLoseComments
}

var note = regexp.MustCompile(`note\d+\.`)

func notesOf(s *sheet.Sheet) []string {
	return slices.Sorted(slices.Values(note.FindAllString(s.Text(), -1)))
}

func TestTheReaderSeesEachEditAndNothingElse(t *testing.T) {
	saves := styles()
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 19))
		a := &author{Rand: r}
		baseText := a.file("template = 'sinter/lit'", nil, []string{"a", "b"})
		base := read(t, baseText, []byte("extends = '../base'"))
		text := a.file("extends = '../base'", []string{"b", "a"}[:r.IntN(3)], []string{"c", "d"}[:r.IntN(3)])
		if r.IntN(2) == 0 {
			base = nil
			text = a.file("template = 'sinter/lit'", nil, []string{"a", "b", "c"})
		}
		style := pick(r, slices.Sorted(maps.Keys(saves))...)
		original := parse(t, saves[style](text))
		s := parse(t, saves[style](text))
		want := read(t, baseText, s.Bytes())
		for range 8 {
			before, notes := s.Text(), notesOf(s)
			var mayLoseComments bool
			want, mayLoseComments = step(t, r, s, base, want)
			if diff := cmp.Diff(want, read(t, baseText, s.Bytes())); diff != "" {
				t.Fatalf("seed %d (-want +got):\n%s\nbefore:\n%s\nafter:\n%s", seed, diff, before, s.Text())
			}
			if !mayLoseComments && !slices.Equal(notes, notesOf(s)) {
				t.Fatalf("seed %d: comments differ; before:\n%s\nafter:\n%s", seed, before, s.Text())
			}
			if strings.Contains(before, "\r\n") && strings.Count(s.Text(), "\r\n") != strings.Count(s.Text(), "\n") {
				t.Fatalf("seed %d: line ends are mixed: %q", seed, s.Text())
			}
		}
		// With a comment and a key of theirs, a merge must say all that mine does.
		theirs := parse(t, saves[style]("version = 1 # theirs\n"+text))
		merged, conflicts, err := sheet.Merge(original, s, theirs, sheet.Theirs)
		check(t, err)
		check(t, s.Restore(original))
		for _, result := range []*sheet.Sheet{merged, s} {
			if diff := cmp.Diff(want, read(t, baseText, result.Bytes())); diff != "" || conflicts != nil || !strings.Contains(merged.Text(), "# theirs") {
				t.Fatalf("seed %d: conflicts %v (-want +got):\n%s\nbase:\n%s\nmine:\n%s\nmerged:\n%s", seed, conflicts, diff, text, s.Text(), merged.Text())
			}
		}
	}
}
