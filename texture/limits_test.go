package texture

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/texfile"
	"github.com/sinter/sinter/vulkan/state"
)

func TestSizeLimitsAreExact(t *testing.T) {
	row := func(n uint32) [][]byte { return [][]byte{make([]byte, n)} }
	for _, c := range []struct {
		name  string
		limit uint32
		file  func(n uint32) []byte
	}{
		{"the width of a KTX2", 16384, func(n uint32) []byte {
			return ktx2{Format: state.R8, Width: n, Height: 1, Scheme: texfile.Zstd, Levels: row(n)}.Bytes()
		}},
		{"the layers of a KTX2", 2048, func(n uint32) []byte {
			return ktx2{Format: state.R8, Width: 1, Height: 1, Layers: n, Levels: row(n)}.Bytes()
		}},
		{"the height of a DDS", 16384, func(n uint32) []byte {
			return append(dds{Width: 1, Height: n, DXGI: 61}.Bytes(), make([]byte, n)...)
		}},
		{"the height of an HDR", 16384, func(n uint32) []byte {
			return radiance(fmt.Sprintf("-Y %d +X 1", n), strings.Repeat("abcd", int(n)))
		}},
		{"the width of a TGA", 16384, func(n uint32) []byte {
			return patched(tga(2, 0, 0, 24, 0, strings.Repeat("abc", int(n))), 12, 1<<16|n)
		}},
	} {
		img, err := Decode(c.file(c.limit))
		if err != nil || img.Width*img.Height*img.Layers != int(c.limit) {
			t.Errorf("%s, at the limit: %d by %d by %d, %v", c.name, img.Width, img.Height, img.Layers, err)
		}
		_, err = Decode(c.file(c.limit + 1))
		if err == nil || !strings.Contains(err.Error(), fmt.Sprint("limit of ", c.limit)) {
			t.Errorf("%s, past the limit: %v", c.name, err)
		}
	}
}
