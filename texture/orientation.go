package texture

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// orientation says how a file's stored pixels become the picture that editors show.
type orientation struct {
	// transposed swaps rows and columns, after the flips.
	flipX, flipY, transposed bool
}

// orientationOf reads a TIFF's tag or a JPEG's Exif segment. Without a sound one, nothing is turned.
func orientationOf(file []byte) orientation {
	if hasPrefix(file, "II*\x00") || hasPrefix(file, "MM\x00*") {
		return taggedOrientation(file)
	}
	segments, isJPEG := bytes.CutPrefix(file, []byte{0xff, 0xd8})
	const exifMarker, scanMarker = 0xe1, 0xda
	for isJPEG && len(segments) >= 4 && segments[0] == 0xff && segments[1] != scanMarker {
		end := min(max(2+int(binary.BigEndian.Uint16(segments[2:])), 4), len(segments))
		tiff, isExif := bytes.CutPrefix(segments[4:end], []byte("Exif\x00\x00"))
		if isExif && segments[1] == exifMarker {
			return taggedOrientation(tiff)
		}
		segments = segments[end:]
	}
	return orientation{}
}

func taggedOrientation(tiff []byte) orientation {
	n := orientationTag(tiff)
	return orientation{
		flipX: slices.Contains([]uint16{2, 3, 7, 8}, n), flipY: slices.Contains([]uint16{3, 4, 6, 7}, n),
		transposed: n >= 5 && n <= 8,
	}
}

// orientationTag returns the value of the tag in the first directory of TIFF data, or 0.
func orientationTag(tiff []byte) uint16 {
	const tag, entrySize = 0x112, 12
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := uint64(order.Uint32(tiff[4:]))
	if start+2 > uint64(len(tiff)) {
		return 0
	}
	entries := tiff[start+2:]
	for i := range min(int(order.Uint16(tiff[start:])), len(entries)/entrySize) {
		entry := entries[i*entrySize:]
		if order.Uint16(entry) == tag {
			return order.Uint16(entry[8:])
		}
	}
	return 0
}

func (o orientation) apply(img plane) plane {
	if o == (orientation{}) {
		return img
	}
	out := blank(img.Width, img.Height, img.deep)
	if o.transposed {
		out.Width, out.Height = img.Height, img.Width
	}
	if o == (orientation{flipY: true}) {
		for y := range img.Height {
			copy(out.Data[y*img.stride():][:img.stride()], img.Data[(img.Height-1-y)*img.stride():])
		}
		return out
	}
	size := img.stride() / img.Width
	for at := range img.count() {
		x, y := at%img.Width, at/img.Width
		if o.flipX {
			x = img.Width - 1 - x
		}
		if o.flipY {
			y = img.Height - 1 - y
		}
		if o.transposed {
			x, y = y, x
		}
		copy(out.Data[size*(y*out.Width+x):][:size], img.Data[size*at:])
	}
	return out
}
