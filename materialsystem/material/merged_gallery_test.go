package material_test

import (
	"testing"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/materialsystem/material"
)

func TestTheWholeGalleryMerges(t *testing.T) {
	names, err := material.Find(assets.FS, "gallery")
	if err != nil || len(names) == 0 {
		t.Fatalf("%d materials: %v", len(names), err)
	}
	loader := material.NewLoader(assets.FS, material.Options{})
	materials := make([]*material.Material, len(names))
	for i, name := range names {
		materials[i], err = loader.Load(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
	}
	options := material.TableOptions{IndexesTextures: true, Locations: 31, Layers: material.NewLayerSet(materials...)}
	for _, m := range materials {
		table, err := loader.Table(t.Context(), m, options)
		if err != nil {
			t.Fatal(err)
		}
		if table.Merged == nil {
			t.Errorf("%s: %s", m.Name, table.Why)
		}
	}
}
