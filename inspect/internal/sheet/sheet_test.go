package sheet_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sinter/sinter/inspect/internal/sheet"
)

func asIs(name string) string { return name }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, text string) *sheet.Sheet {
	t.Helper()
	s, err := sheet.Parse("materials/m.toml", []byte(text))
	check(t, err)
	return s
}

type edit func(*sheet.Sheet) error

func set(layer, name string, kind sheet.Kind, value any) edit {
	return func(s *sheet.Sheet) error {
		return s.Set(sheet.Param{Layer: layer, Name: name, Kind: kind}, value, asIs)
	}
}

func reset(layer, name string) edit {
	return func(s *sheet.Sheet) error { return s.Reset(sheet.Param{Layer: layer, Name: name}, asIs) }
}

func move(layer string, to int, in ...sheet.Layer) edit {
	return func(s *sheet.Sheet) error { return s.Move(layer, to, in) }
}

func remove(layer string, in ...sheet.Layer) edit {
	return func(s *sheet.Sheet) error { return s.Remove(layer, in) }
}

func add(shader string) edit {
	return func(s *sheet.Sheet) error {
		_, err := s.Add(shader, nil, nil)
		return err
	}
}

func edited(t testing.TB, text string, edits ...edit) *sheet.Sheet {
	t.Helper()
	s := parse(t, text)
	for _, e := range edits {
		check(t, e(s))
	}
	return s
}

const (
	head  = "# Steel.\ntemplate = 'sinter/lit'\n"
	steel = "\n# The metal.\n[[layer]]\nname   = 'steel'\nshader = 'sinter/pbr'\n\n[layer.params]\nmetallic  = 1.0 # all of it\nroughness = 0.3\n"
	rust  = "\n[[layer]] # on top\nshader = 'sinter/rust'\nparams = { amount = 0.7, mask = { file = 'a.png', wrap = 'clamp' } }\n"
	plain = head + steel + rust
)

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }

func TestEditsChangeOnlyWhatTheyMust(t *testing.T) {
	base := []sheet.Layer{{Name: "steel"}, {Name: "rust"}}
	const child = "extends = 'steel'\n"
	const inline = "layer = [\n  { shader = 'a' }, # first\n  { shader = 'b' } # second\n]\n"
	for name, c := range map[string]struct {
		text string
		edit edit
		want string
	}{
		"a value":            {plain, set("steel", "metallic", sheet.Uniform, 0.25), changed("1.0 #", "0.25 #")},
		"an aligned new key": {plain, set("steel", "alpha", sheet.Uniform, 1.0), changed("0.3\n", "0.3\nalpha     = 1\n")},
		"an inline new key":  {plain, set("rust", "color", sheet.Uniform, "#ff0000"), changed("} }", `}, color = "#ff0000" }`)},
		"an image":           {plain, set("rust", "mask", sheet.Image, "images/b.png"), changed("'a.png'", `"../images/b.png"`)},
		"hostile text":       {plain, set("rust", "mask", sheet.Image, "materials/\"\nx = 1 #"), changed("'a.png'", `"\"\u000Ax = 1 #"`)},
		"a constant":         {plain, set("steel", "on", sheet.Constant, true), changed("pbr'\n", "pbr'\nconstants = { on = true }\n")},
		"a library's":        {plain, set("", "noise.scale", sheet.Uniform, 2.0), changed("lit'\n", "lit'\nparams   = { noise.scale = 2 }\n")},
		"a fade":             {plain, set("rust", "@opacity", sheet.Opacity, 0.5), plain + "opacity = 0.5\n"},
		"a reset":            {plain, reset("steel", "metallic"), changed("metallic  = 1.0 ", "")},
		"an inline reset":    {plain, reset("rust", "mask"), changed(", mask = { file = 'a.png', wrap = 'clamp' }", "")},
		"a move":             {plain, move("rust", 0), head + rust + steel},
		"a removal":          {plain, remove("steel"), head + rust},
		"an addition":        {plain, add("sinter/rust"), plain + "\n[[layer]]\nname   = \"rust2\"\nshader = \"sinter/rust\"\n"},
		"an inherited value": {child, set("rust", "amount", sheet.Uniform, 0.5), child + "\n[[layer]]\nname = \"rust\"\nparams = { amount = 0.5 }\n"},
		"an inherited move":  {child, move("rust", 0, base...), child + "order   = [\"rust\", \"steel\"]\n"},
		"an inherited cut":   {child, remove("rust", base...), child + "\n[[layer]]\nname = \"rust\"\nenabled = false\n"},
		"an inline move":     {inline, move("b", 0), "layer = [\n  { shader = 'b' }, # second\n  { shader = 'a' } # first\n]\n"},
		"an inline addition": {inline, add("materials/c"), "layer = [\n  { shader = 'a' }, # first\n  { shader = 'b' }, # second\n  { shader = \"c\" }\n]\n"},
	} {
		for style, save := range styles() {
			if diff := cmp.Diff(save(c.want), string(edited(t, save(c.text), c.edit).Bytes())); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, style, diff)
			}
		}
	}
}

// styles are the ways that editors save a text.
func styles() map[string]func(string) string {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	return map[string]func(string) string{
		"plain":            asIs,
		"BOM and CRLF":     func(text string) string { return "\xef\xbb\xbf" + crlf(text) },
		"no last line end": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		},
	}
}

func TestThereAndBackIsNoChange(t *testing.T) {
	s := edited(t, plain, set("steel", "metallic", sheet.Uniform, 0.5), set("steel", "metallic", sheet.Uniform, 1.0), reset("steel", "roughness"))
	check(t, s.Restore(parse(t, plain)))
	if want := changed("roughness = 0.3\n", ""); s.Text() != want {
		t.Errorf("got\n%s", s.Text())
	}
	check(t, set("steel", "roughness", sheet.Uniform, 0.3)(s))
	check(t, s.Restore(parse(t, plain)))
	if s.Text() != plain {
		t.Errorf("got\n%s", s.Text())
	}
}

func TestMerge(t *testing.T) {
	const snow = "\n[[layer]]\nshader = \"sinter/snow\"\n"
	amount := set("rust", "amount", sheet.Uniform, 0.1)
	for name, c := range map[string]struct {
		mine         edit
		theirs, want string
		conflict     string
	}{
		"other values":        {amount, changed("0.3", "0.9 # new"), changed("0.3", "0.9 # new", "0.7", "0.1"), ""},
		"the same value":      {amount, changed("0.7", "0.10"), changed("0.7", "0.10"), ""},
		"their move":          {amount, head + rust + steel, strings.Replace(head+rust+steel, "0.7", "0.1", 1), ""},
		"my move":             {move("rust", 0), head + snow + steel + rust, head + snow + rust + steel, ""},
		"my addition":         {add("sinter/snow"), head + steel, head + steel + snow, ""},
		"my removal":          {remove("rust"), changed("0.3", "0.9"), strings.Replace(head+steel, "0.3", "0.9", 1), ""},
		"one value":           {amount, changed("0.7", "0.2"), changed("0.7", "0.1"), "rust.amount"},
		"another spelling":    {amount, changed("lit'\n", "lit'\nparams.rust.amount = 1\n"), changed("0.7", "0.1"), "rust.amount"},
		"their removal":       {amount, head + steel, changed("0.7", "0.1"), "layer rust"},
		"their comment in it": {remove("rust"), changed("on top", "keep this"), head + steel, "layer rust"},
	} {
		base, mine, theirs := parse(t, plain), edited(t, plain, c.mine), parse(t, c.theirs)
		merged, conflicts, err := sheet.Merge(base, mine, theirs, sheet.Mine)
		check(t, err)
		if diff := cmp.Diff(c.want, merged.Text()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if c.conflict == "" && conflicts == nil {
			continue
		}
		if len(conflicts) != 1 || conflicts[0].What != c.conflict {
			t.Errorf("%s: conflicts are %v, want %q", name, conflicts, c.conflict)
		}
		merged, _, err = sheet.Merge(base, mine, theirs, sheet.Theirs)
		check(t, err)
		if merged.Text() != c.theirs {
			t.Errorf("%s: with theirs winning, got\n%s", name, merged.Text())
		}
	}
}

func TestFilesThatCannotBeEdited(t *testing.T) {
	for text, want := range map[string]string{
		head + "x = \n":                  "m.toml:3: ",
		head + "layer = [1]\n":           "must be a list of tables",
		head + "[layer]\nshader = 'a'\n": "must be a list of tables",
		plain + rust:                     `"rust" is not one`,
		strings.Repeat("[[a]]\n", 1<<15): "over 16384 keys",
	} {
		if _, err := sheet.Parse("m.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
