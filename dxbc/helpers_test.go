package dxbc_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/dxbc/internal/asm"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func assemble(t testing.TB, listing string) []byte {
	t.Helper()
	file, err := asm.Assemble(listing)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// translate returns a module that both versions of spirv-val accept.
func translate(t testing.TB, file []byte, options dxbc.Options) *spirv.Module {
	t.Helper()
	m, err := dxbc.Translate("test.dxbc", file, options)
	if err != nil {
		t.Fatal(err)
	}
	parsesAlike(t, m)
	if m.Section(spirv.SectionEntryPoints).Start == m.Section(spirv.SectionEntryPoints).End {
		oracle.ValidateUnlinked(t, m)
	} else {
		oracle.Validate(t, m)
	}
	return m
}

// parsesAlike applies the checks that the translator's builder is spared.
func parsesAlike(t testing.TB, m *spirv.Module) {
	t.Helper()
	parsed, err := spirv.Parse(m.Name(), m.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(m, parsed) {
		t.Fatal("the module's index is not the one that Parse makes")
	}
}

func stored(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func f32(f float64) uint32 { return math.Float32bits(float32(f)) }

func i32(n int32) uint32 { return uint32(n) }

const (
	nan      = 0x7fc00000
	infinity = 0x7f800000
	negative = 0x80000000
	ones     = 0xffffffff
)
