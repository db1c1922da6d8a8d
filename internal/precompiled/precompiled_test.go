package precompiled

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCommittedModulesAreUpToDate(t *testing.T) {
	for home, folders := range map[string][]string{"shaders": {"sinter"}, "assets": {"gallery", "stage"}} {
		if err := Check(os.DirFS("../../"+home), folders...); err != nil {
			t.Errorf("%s: %v", home, err)
		}
	}
}

func TestCheckNamesWhatChanged(t *testing.T) {
	for name, data := range map[string]string{"d/a.glsl": "#version 460", "d/header.glsl": "int x;", "d/new.frag": "#version 450", "d/a.glsl.spv": ""} {
		files := fstest.MapFS{"d/a.glsl": {Data: []byte("#version 450")}, "d/header.glsl": {}, "d/a.glsl.spv": {Data: []byte("module")}}
		sums, err := Sums(files, "d")
		if err != nil {
			t.Fatal(err)
		}
		files[SumFile] = &fstest.MapFile{Data: []byte(sums)}
		if err := Check(files, "d"); err != nil {
			t.Fatal(err)
		}
		if files[name] = (&fstest.MapFile{Data: []byte(data)}); data == "" {
			delete(files, name)
		}
		if err := Check(files, "d"); err == nil || !strings.Contains(err.Error(), ": "+name+";") {
			t.Errorf("after a change to %s: %v", name, err)
		}
	}
}
