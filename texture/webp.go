package texture

import "image"

// webpColors turns a lossy WebP into RGB. Its luma runs from 16 to 235, and package
// image would read that as JPEG's 0 to 255, which greys both black and white.
func webpColors(decoded image.Image) image.Image {
	switch src := decoded.(type) {
	case *image.YCbCr:
		return fromStudioRange(src)
	case *image.NYCbCrA:
		out := fromStudioRange(&src.YCbCr)
		for y := range out.Rect.Dy() {
			for x, alpha := range src.A[y*src.AStride:][:out.Rect.Dx()] {
				out.Pix[y*out.Stride+4*x+3] = alpha
			}
		}
		return out
	}
	return decoded
}

// fromStudioRange converts a 4:2:0 image by Rec. 601, and interpolates its chroma as browsers do.
func fromStudioRange(src *image.YCbCr) *image.NRGBA {
	width, height := src.Rect.Dx(), src.Rect.Dy()
	out := image.NewNRGBA(image.Rect(0, 0, width, height))
	// farther returns the second nearest chroma sample to a pixel of a row or a column.
	farther := func(i, size int) int { return min(max(i/2+2*(i%2)-1, 0), (size-1)/2) }
	toByte := func(v int) byte { return byte(min(max((v+1<<19)>>20, 0), 255)) }
	for y := range height {
		nearRow := y / 2 * src.CStride
		farRow := farther(y, height) * src.CStride
		for x, luma := range src.Y[y*src.YStride:][:width] {
			near, far := x/2, farther(x, width)
			// Samples are in sixteenths, and the factors in 65,536ths.
			chroma := func(c []byte) int {
				return 9*int(c[nearRow+near]) + 3*int(c[nearRow+far]) + 3*int(c[farRow+near]) + int(c[farRow+far]) - 16*128
			}
			cb, cr := chroma(src.Cb), chroma(src.Cr)
			grey := 76309 * 16 * (int(luma) - 16)
			*(*[4]byte)(out.Pix[y*out.Stride+4*x:]) = [4]byte{
				toByte(grey + 104597*cr), toByte(grey - 25675*cb - 53279*cr), toByte(grey + 132201*cb), 255,
			}
		}
	}
	return out
}
