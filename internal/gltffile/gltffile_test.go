package gltffile

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func document(body string) string { return `{"asset":{"version":"2.0"},` + body + `}` }

func glb(text string, chunk []byte) []byte { return GLB([]byte(text), chunk) }

const accessors = `"bufferViews":[{"buffer":0.0,"byteLength":8,"byteStride":4},{"buffer":0,"byteOffset":8,"byteLength":4}],
"accessors":[{"bufferView":0,"componentType":5120,"normalized":true,"count":2,"type":"VEC2"},
{"componentType":5121,"count":3,"type":"SCALAR","sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":1,"byteOffset":1}}}]`

var numbers = []byte{127, 128, 9, 9, 0, 127, 9, 9, 2, 7, 255, 255}

func TestBuffersInEveryForm(t *testing.T) {
	withURI := func(uri string) []byte {
		return []byte("\ufeff" + document(accessors+`,"buffers":[{"byteLength":12,"uri" : "`+uri+`"}]`))
	}
	escaped := strings.ReplaceAll(base64.StdEncoding.EncodeToString(numbers), "/", `\/`)
	fsys := fstest.MapFS{
		"m/chunk.glb": {Data: glb(document(accessors+`,"buffers":[{"byteLength":12}]`), numbers)},
		"m/data.gltf": {Data: withURI("data:application/octet-stream;base64," + escaped)},
		"m/file.gltf": {Data: withURI("../my%20data.bin")},
		"my data.bin": {Data: numbers},
	}
	for _, name := range []string{"m/chunk.glb", "m/data.gltf", "m/file.gltf"} {
		r, err := Open(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		floats, err := r.Floats(0)
		if !slices.Equal(floats, []float32{1, -1, 0, 1}) {
			t.Errorf("%s: got %v, %v", name, floats, err)
		}
		sparse, err := r.Uints(1)
		if !slices.Equal(sparse, []uint32{0, 0, 7}) {
			t.Errorf("%s: got %v, %v", name, sparse, err)
		}
	}
}

func TestADataURIThatIsNotUTF8IsDamaged(t *testing.T) {
	text := document(`"images":[{"uri":"data:;base64,` + strings.Repeat("\xff", 100) + `"}]`)
	r, err := Open(fstest.MapFS{"m.gltf": {Data: []byte(text)}}, "m.gltf")
	if err != nil {
		t.Fatal(err)
	}
	_, err = r.Image(0)
	if err == nil || !strings.Contains(err.Error(), "m.gltf: images[0].uri: the data URI is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestAModelWithAnEmptyImageOpensWithoutGeometry(t *testing.T) {
	text := document(`"images":[{"uri":"data:image/png;base64,"}]`)
	r, err := Open(fstest.MapFS{"m.gltf": {Data: []byte(text)}}, "m.gltf")
	if err != nil {
		t.Fatal(err)
	}
	stripped, err := r.WithoutGeometry()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Parse("m.gltf", stripped); err != nil {
		t.Error(err)
	}
}

func TestDefaults(t *testing.T) {
	f, err := Parse("m.gltf", []byte(document(`"nodes":[{"name":null}],"materials":[{}]`)))
	if err != nil {
		t.Fatal(err)
	}
	node := f.Nodes[0]
	if f.Scene != None || node.Mesh != None || node.Light() != None || node.Scale != [3]float32{1, 1, 1} {
		t.Errorf("got %+v", node)
	}
	if m := f.Materials[0]; m != DefaultMaterial() || m.PBRMetallicRoughness.MetallicFactor != 1 || m.AlphaMode != "OPAQUE" {
		t.Errorf("got %+v", m)
	}
}

// readAll parses a model and reads all that it refers to.
func readAll(data []byte) error {
	r, err := Open(fstest.MapFS{"m.glb": {Data: data}}, "m.glb")
	if err != nil {
		return err
	}
	for i := range r.Images {
		_, err := r.Image(i)
		if err != nil {
			return err
		}
	}
	for i := range r.Accessors {
		_, err := r.Floats(i)
		if err != nil {
			return err
		}
	}
	return nil
}

func TestFaultsNameTheirPlace(t *testing.T) {
	image := func(uri string) string { return document(`"images":[{"uri":"` + uri + `"}]`) }
	whole := string(glb(document(accessors+`,"buffers":[{"byteLength":12}]`), numbers))
	for _, c := range []struct{ text, want string }{
		{"", "it is not glTF"},
		{`{}`, `"asset" is missing`},
		{`{"asset":{"version":"1.0"},"nodes":{}}`, `asset.version: it is "1.0"`},
		{`{"nodes":[{},{"name":"a`, "nodes[1].name: the JSON is cut short"},
		{document(`"nodes":[{},{"mesh":3}]`), "nodes[1].mesh: there is no meshes[3]; the file has 0"},
		{document(`"nodes":[{"mesh":-1}]`), "nodes[0].mesh: it must be a whole number"},
		{document(`"nodes":[{"scale":[1,2]}]`), "nodes[0].scale: it must be a list of 3 numbers"},
		{document(`"nodes":[{"children":[1]},{"children":[0]}]`), "nodes[0]: it is its own ancestor"},
		{document(`"nodes":[{"children":[1,1]},{}]`), "nodes[0].children: nodes[1] is already a child"},
		{document(`"materials":[{"alphaMode":"CUT"}]`), `materials[0].alphaMode: "CUT" is not one of`},
		{document(`"materials":[{"alphaCutoff":1e99}]`), "materials[0].alphaCutoff: 1e99 is too large"},
		{document(`"materials":[` + strings.Repeat("{},", 2<<20) + `{}]`), "materials: the document is over the limit"},
		{document(`"accessors":[{"componentType":5126,"count":2000000000,"type":"MAT4"}]`), "accessors[0].count: it has no bufferView"},
		{image("../a.png"), `images[0].uri: "../a.png" leads outside`},
		{image("%2e%2e%5Ca.png"), `images[0].uri: "%2e%2e%5Ca.png" leads outside`},
		{image("https://example.invalid/a.png"), `images[0].uri: "https://example.invalid/a.png" is not a relative path`},
		{image("/a.png"), `images[0].uri: "/a.png" is not a relative path`},
		{image("data:image/png;base64,!!"), "images[0].uri: the data URI is damaged"},
		{whole[:len(whole)-1], "it is cut short"},
		{strings.Replace(whole, `"count":2`, `"count":9`, 1), "accessors[0]: it ends at byte 34"},
		{strings.Replace(whole, `"byteOffset":8`, `"byteOffset":9`, 1), "bufferViews[1]: it takes 4 bytes from byte 9"},
	} {
		err := readAll([]byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), "m.glb: "+c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(glb(document(accessors+`,"buffers":[{"byteLength":12}],"images":[{"bufferView":1}]`), numbers))
	f.Add([]byte(document(accessors + `,"buffers":[{"byteLength":12,"uri":"data:;base64,AAAAAAAAAAAAAAAA"}],"nodes":[{"children":[1]},{}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		err := readAll(data)
		if err != nil && !strings.HasPrefix(err.Error(), "m.glb: ") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
