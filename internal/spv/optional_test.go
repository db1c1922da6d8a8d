package spv_test

import (
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

func TestAVectorOfNoComponentsHasNoDefault(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_3)
	empty := b.Vector(b.Float(32), 0)
	m, err := b.Build("empty.spv")
	if err != nil {
		t.Fatal(err)
	}
	if values, err := spv.InputDefault(m, empty, ""); err == nil {
		t.Errorf("got %v", values)
	}
}
