package toml

import (
	"bytes"
	"io/fs"
	"path"
	"strings"
	"testing"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/shaders"
)

// judges holds a JSON Schema validator, which has itself checked the schema against its draft.
type judges struct{ schema *jsonschema.Schema }

func newJudges(t *testing.T) judges {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("sinter.json", document); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("sinter.json")
	if err != nil {
		t.Fatal(err)
	}
	return judges{compiled}
}

// verdicts returns what the reader and the schema find wrong with a file.
func (j judges) verdicts(t *testing.T, text string) (ofReader, ofSchema error) {
	t.Helper()
	var document map[string]any
	if err := gotoml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	file, ofReader := Parse("m.toml", []byte(text), func(string) bool { return false })
	if ofReader == nil {
		ofReader = file.Faults
	}
	return ofReader, j.schema.Validate(document)
}

func TestSchemaTakesEveryBuiltInAndGalleryFile(t *testing.T) {
	j := newJudges(t)
	seen := 0
	for _, files := range []fs.FS{shaders.FS, assets.FS} {
		err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".toml" {
				return err
			}
			seen++
			text, err := fs.ReadFile(files, name)
			if ofReader, ofSchema := j.verdicts(t, string(text)); ofReader != nil || ofSchema != nil {
				t.Errorf("%s: the reader says %v, and the schema %v", name, ofReader, ofSchema)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if seen < 20 {
		t.Errorf("found only %d files", seen)
	}
}

// fileWith returns a material or a template in which a dotted key has a value.
func fileWith(place, value string) string {
	first, rest, _ := strings.Cut(place, ".")
	start := "template = 't'\n"
	if templateKeys.has(first) && !materialKeys.has(first) || first == "template" {
		start = "extends = 't'\n"
	}
	if rest == "" || first != "layer" && first != "pass" {
		return start + place + " = " + value
	}
	return start + "[[" + first + "]]\n" + rest + " = " + value
}

// eachKey visits every key under a type, with the other key that its table needs, if any.
func eachKey(t *valueType, at string, visit func(place, required string, typ *valueType)) {
	for _, k := range t.keys {
		required := ""
		if t.required != "" && t.required != k.name {
			required = at + t.required
		}
		visit(at+k.name, required, k.typ)
		eachKey(k.typ, at+k.name+".", visit)
	}
	for _, inner := range t.of {
		eachKey(inner, at, visit)
	}
}

func eachKeyOfBothFiles(visit func(place, required string, typ *valueType)) {
	eachKey(materialKeys.describe(), "", visit)
	eachKey(templateKeys.describe(), "", visit)
}

func TestSchemaAndReaderAgreeOnEveryKey(t *testing.T) {
	j := newJudges(t)
	values := []string{
		"true", "false", "-1", "0", "1", "1.0", "0.5", "8", "32", "33", "256", "''", "'x'", "'R'", "'rgB'", "'alpha'", `"a\tb"`,
		"[]", "['x']", "['cull']", "[1]", "[1, 2]", "[1, 2, 3]", "['alpha', {}]", "[{}]", "[" + strings.Repeat("'alpha',", 9) + "]", "{}", "{ oops = 1 }",
	}
	refused := 0
	eachKeyOfBothFiles(func(place, required string, typ *valueType) {
		tried := values
		for _, word := range typ.words {
			tried = append([]string{"'" + word + "'", "'" + strings.ToUpper(word) + "'", "'" + word + "x'"}, tried...)
		}
		// The reader leaves these to the loader, which checks them wherever they are set.
		last := place[strings.LastIndex(place, ".")+1:]
		isLeftToLoader := last == "opacity" || strings.Contains(" srgb mipmaps "+SamplerKeys+" ", " "+last+" ")
		for _, value := range tried {
			text := fileWith(place, value)
			if required != "" {
				text += "\n" + strings.TrimPrefix(required, "layer.") + " = 'r'"
			}
			ofReader, ofSchema := j.verdicts(t, text)
			if ofReader != nil {
				refused++
			}
			if ofReader != nil && ofSchema == nil || ofReader == nil && ofSchema != nil && !isLeftToLoader {
				t.Errorf("%s\nthe reader says %v, and the schema %v", text, ofReader, ofSchema)
			}
		}
	})
	if refused < 1000 {
		t.Errorf("the reader refused only %d files", refused)
	}
}

func TestSchemaRefusesMisplacedKeys(t *testing.T) {
	j := newJudges(t)
	for _, text := range []string{
		"templte = 't'",
		"template = 't'\nhooks = ['surface']",
		"template = 't'\n[[pass]]\nname = 'depth'",
		"hooks = ['surface']\nskip_passes = ['depth']",
		"template = 't'\n[layer]\nshader = 's'",
		"template = 't'\n[state]\ntopology = 'lines'",
		"[[layer]]\nshader = 's'\ntemplate = 't'",
		"template = 't'\n[[layer]]\nshader = 's'\nroughness = 1",
		"template = 't'\n[[layer]]\nmask = { file = 'a.png', vertex_color = 'r' }",
		"template = 't'\n[[layer]]\nmask = { shader = 's', uv_set = 1 }",
	} {
		if ofReader, ofSchema := j.verdicts(t, text); ofReader == nil || ofSchema == nil {
			t.Errorf("%s\nthe reader says %v, and the schema %v", text, ofReader, ofSchema)
		}
	}
}

func TestSchemaKnowsWhatTheLoaderChecksOfAMask(t *testing.T) {
	j := newJudges(t)
	for line, isValid := range map[string]bool{
		"opacity = 0": true, "opacity = 1.0": true, "opacity = 1.5": false, "opacity = -0.1": false,
		"mask = { file = 'a', wrap_u = 'Clamp', min_filter = 'nearest', anisotropy = 16, srgb = true }": true,
		"mask = { file = 'a', wrap = 'linear' }":                                                        false,
		"mask = { file = 'a', filter = 'clamp' }":                                                       false,
		"mask = { file = 'a', anisotropy = 17 }":                                                        false,
		"mask = { file = 'a', mipmaps = 'no' }":                                                         false,
	} {
		if _, err := j.verdicts(t, "template = 't'\n[[layer]]\n"+line); (err == nil) != isValid {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestEveryKeyHasItsOwnDescription(t *testing.T) {
	used := map[string]bool{}
	eachKeyOfBothFiles(func(place, _ string, _ *valueType) {
		name := describedAs(place)
		used[name] = true
		// A key of the file itself means something else further in.
		if name == "" || name != place && (materialKeys.has(name) || templateKeys.has(name)) {
			t.Errorf("%s has no description", place)
		}
	})
	for name := range descriptions() {
		if !used[name] {
			t.Errorf("no key is described by %q", name)
		}
	}
}
