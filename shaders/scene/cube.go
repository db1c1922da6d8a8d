package scene

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"
)

// cube is one level of a cube map, in Vulkan's order of faces and texels.
type cube struct {
	size   int
	texels []mgl32.Vec3
}

// newCube calls light with the unit direction of each texel, a goroutine a face.
func newCube(size int, light func(direction mgl32.Vec3) mgl32.Vec3) cube {
	c := cube{size, make([]mgl32.Vec3, 6*size*size)}
	var faces sync.WaitGroup
	for face := range 6 {
		faces.Go(func() {
			for i := face * size * size; i < (face+1)*size*size; i++ {
				c.texels[i] = light(c.point(i).Normalize())
			}
		})
	}
	faces.Wait()
	return c
}

// point is the centre of a texel, on the cube from -1 to 1.
func (c *cube) point(texel int) mgl32.Vec3 {
	s := float32(2*(texel%c.size)+1)/float32(c.size) - 1
	t := float32(2*(texel/c.size%c.size)+1)/float32(c.size) - 1
	return [6]mgl32.Vec3{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[texel/(c.size*c.size)]
}

// project is the inverse of point.
func project(d mgl32.Vec3) (face int, s, t float32) {
	x, y, z := d.Elem()
	switch ax, ay, az := mgl32.Abs(x), mgl32.Abs(y), mgl32.Abs(z); {
	case ax >= ay && ax >= az:
		return side(0, x), -z / x, -y / ax
	case ay >= az:
		return side(2, y), x / ay, z / y
	default:
		return side(4, z), x / z, -y / az
	}
}

func side(positiveFace int, major float32) int {
	if major < 0 {
		return positiveFace + 1
	}
	return positiveFace
}

func (c *cube) sample(direction mgl32.Vec3) mgl32.Vec3 {
	face, s, t := project(direction)
	texels, half, last := c.texels[face*c.size*c.size:], float32(c.size)/2, c.size-1
	return bilinear((s+1)*half, (t+1)*half, func(x, y int) mgl32.Vec3 {
		return texels[min(max(y, 0), last)*c.size+min(max(x, 0), last)]
	})
}

func (c *cube) halved() cube {
	return newCube(c.size/2, c.sample) // a smaller texel's centre is the corner of four larger ones
}

// bilinear blends the four texels around a place, measured in texels from the
// picture's corner. It may ask for those one beyond the edge.
func bilinear(x, y float32, at func(x, y int) mgl32.Vec3) (out mgl32.Vec3) {
	right, below := int(x+0.5), int(y+0.5)
	fx, fy := x+0.5-float32(right), y+0.5-float32(below)
	a, b, c, d := at(right-1, below-1), at(right, below-1), at(right-1, below), at(right, below)
	for i := range out {
		top, bottom := a[i]+(b[i]-a[i])*fx, c[i]+(d[i]-c[i])*fx
		out[i] = top + (bottom-top)*fy
	}
	return out
}
