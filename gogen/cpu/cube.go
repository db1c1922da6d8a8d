package cpu

// faceAxes returns the directions of a cube face's s and t coordinates and its normal.
func faceAxes(face int32) [3][3]float32 {
	sign := float32(1 - face&1*2)
	switch face / 2 {
	case 0:
		return [3][3]float32{{0, 0, -sign}, {0, -1, 0}, {sign, 0, 0}}
	case 1:
		return [3][3]float32{{1, 0, 0}, {0, 0, sign}, {0, sign, 0}}
	}
	return [3][3]float32{{sign, 0, 0}, {0, -1, 0}, {0, 0, sign}}
}

func faceOf(direction [3]float32) int32 {
	major := int32(2) // z wins a tie, then y
	for axis := int32(1); axis >= 0; axis-- {
		if Abs(direction[axis]) > Abs(direction[major]) {
			major = axis
		}
	}
	return 2*major + Select[int32](direction[major] < 0, 1, 0)
}

func inFaceAxes(face int32, v [3]float32) (local [3]float32) {
	for i, axis := range faceAxes(face) {
		local[i] = axis[0]*v[0] + axis[1]*v[1] + axis[2]*v[2]
	}
	return local
}

// onFace returns where a direction meets a face, from 0 to 1.
func onFace(face int32, direction [3]float32) [3]float32 {
	v := inFaceAxes(face, direction)
	return [3]float32{(v[0]/v[2] + 1) / 2, (v[1]/v[2] + 1) / 2}
}

// gradientOnFace turns a change in direction into the change in [onFace].
func gradientOnFace(face int32, direction [3]float32, change [4]float32) (g [4]float32) {
	v, d := inFaceAxes(face, direction), inFaceAxes(face, [3]float32(change[:3]))
	for i := range 2 {
		g[i] = (d[i] - v[i]*d[2]/v[2]) / v[2] / 2
	}
	return g
}

// acrossEdge moves a texel that lies beyond its face onto the neighbouring one.
func acrossEdge(face, x, y, size int32) (newFace, newX, newY int32) {
	if uint32(x) < uint32(size) && uint32(y) < uint32(size) {
		return face, x, y
	}
	axes, n := faceAxes(face), float32(size)
	s, t := (2*float32(x)+1)/n-1, (2*float32(y)+1)/n-1
	var direction [3]float32
	for i := range direction {
		direction[i] = axes[0][i]*s + axes[1][i]*t + axes[2][i]
	}
	face = faceOf(direction)
	at := onFace(face, direction)
	return face, int32(Clamp(at[0]*n, 0, n-1)), int32(Clamp(at[1]*n, 0, n-1))
}
