package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sinter/sinter/vulkan/state"
)

// radianceFile is a Radiance HDR picture whose header has been read.
type radianceFile struct {
	// rows scanlines of columns pixels are stored, and orientation turns them upright.
	rows, columns int
	orientation   orientation
	scanlines     []byte
}

func isRadiance(file []byte) bool { return hasPrefix(file, "#?") }

func parseRadiance(file []byte) (radianceFile, error) {
	rest := file
	for {
		line, after, found := bytes.Cut(rest, []byte("\n"))
		if !found {
			return radianceFile{}, fmt.Errorf("%w in its Radiance header", errCutOff)
		}
		rest = after
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			break
		}
		format, isFormat := bytes.CutPrefix(line, []byte("FORMAT="))
		if isFormat && string(bytes.TrimSpace(format)) != "32-bit_rle_rgbe" {
			return radianceFile{}, fmt.Errorf("its Radiance format is %.40q; save it as RGBE", format)
		}
	}
	size, scanlines, _ := bytes.Cut(rest, []byte("\n"))
	f := radianceFile{scanlines: scanlines}
	if err := f.parseSize(string(size[:min(len(size), 80)])); err != nil {
		return radianceFile{}, err
	}
	return f, checkExpansion(file, state.RGBA32F.Size(f.columns, f.rows))
}

// parseSize reads a line such as "-Y 512 +X 1024". Radiance's Y points up.
func (f *radianceFile) parseSize(line string) error {
	var down, along string
	_, err := fmt.Sscan(line, &down, &f.rows, &along, &f.columns)
	switch axes := strings.ReplaceAll(down+along, "-", "+"); {
	case err == nil && axes == "+Y+X":
		f.orientation = orientation{flipX: along == "-X", flipY: down == "+Y"}
	case err == nil && axes == "+X+Y":
		f.orientation = orientation{flipX: along == "+Y", flipY: down == "-X", transposed: true}
	default:
		return fmt.Errorf(`the image is damaged: its Radiance size is %q, not like "-Y 512 +X 1024"`, line)
	}
	return checkSize(f.columns, f.rows)
}

func (f radianceFile) shape() Image {
	img := Image{Format: state.RGBA32F, Width: f.columns, Height: f.rows, Layers: 1}
	if f.orientation.transposed {
		img.Width, img.Height = img.Height, img.Width
	}
	return img
}

func readRadianceHeader(file []byte) (Header, error) {
	f, err := parseRadiance(file)
	return Header{Image: f.shape()}, err
}

func decodeRadiance(file []byte) (Image, error) {
	f, err := parseRadiance(file)
	if err != nil {
		return Image{}, err
	}
	// The floats are four times the size, so they wait until the file has proved whole.
	var rgbe []byte
	row := make([]byte, 4*f.columns)
	rest := f.scanlines
	for y := range f.rows {
		rest, err = readScanline(row, rest)
		if err != nil {
			return Image{}, fmt.Errorf("%w in row %d of %d", err, y+1, f.rows)
		}
		rgbe = appendDoubling(rgbe, row, f.rows*len(row))
	}
	upright := f.orientation.apply(plane{Width: f.columns, Height: f.rows, Data: rgbe})
	img := f.shape()
	img.Levels = [][]byte{floatsOfRGBE(upright.Data)}
	return img, nil
}

// appendDoubling is append for data that is said to come to some total, and may not.
func appendDoubling(data, more []byte, total int) []byte {
	if len(data)+len(more) > cap(data) {
		data = append(make([]byte, 0, min(2*cap(data)+len(more), total)), data...)
	}
	return append(data, more...)
}

var errBadRun = errors.New("the image is damaged: a run of pixels does not fit")

// readScanline fills a row of RGBE pixels, and returns the data after it.
func readScanline(row, data []byte) (rest []byte, err error) {
	width := len(row) / 4
	if width < 8 || len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return readFlatScanline(row, data)
	}
	if int(binary.BigEndian.Uint16(data[2:])) != width {
		return nil, errBadRun
	}
	data = data[4:]
	for channel := range 4 {
		for x := 0; x < width; {
			if len(data) < 2 {
				return nil, errCutOff
			}
			n, stored, step := int(data[0]), int(data[0]), 1
			if n > 128 { // one value, repeated
				n, stored, step = n-128, 1, 0
			}
			switch {
			case n == 0 || x+n > width:
				return nil, errBadRun
			case len(data) <= stored:
				return nil, errCutOff
			}
			for i := range n {
				row[4*(x+i)+channel] = data[1+i*step]
			}
			x += n
			data = data[1+stored:]
		}
	}
	return data, nil
}

// readFlatScanline reads whole pixels, of which 1 1 1 N repeats the one before.
// Several of those in a row are the bytes of one count.
func readFlatScanline(row, data []byte) (rest []byte, err error) {
	shift := 0
	for at := 0; at < len(row); data = data[4:] {
		if len(data) < 4 {
			return nil, errCutOff
		}
		if at == 0 || [3]byte(data) != [3]byte{1, 1, 1} {
			at += copy(row[at:], data[:4])
			shift = 0
			continue
		}
		n := int(data[3]) << shift
		if shift > 8 || at+4*n > len(row) {
			return nil, errBadRun
		}
		for range n {
			at += copy(row[at:], row[at-4:at])
		}
		shift += 8
	}
	return data, nil
}

func floatsOfRGBE(rgbe []byte) []byte {
	var scales [256]float32 // an exponent of 0 is black
	for exponent := 1; exponent < len(scales); exponent++ {
		scales[exponent] = float32(math.Ldexp(1, exponent-136))
	}
	out := make([]byte, 4*len(rgbe))
	for at := 0; at < len(rgbe); at += 4 {
		p := (*[4]byte)(rgbe[at:])
		scale := scales[p[3]]
		for c, v := range [4]float32{scale * float32(p[0]), scale * float32(p[1]), scale * float32(p[2]), 1} {
			binary.LittleEndian.PutUint32(out[4*(at+c):], math.Float32bits(v))
		}
	}
	return out
}
