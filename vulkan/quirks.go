package vulkan

// walksWholeArrays reports SwiftShader, which at each draw reads every element that
// a layout allows, whatever the count that the set was allocated with.
func (d *Device) walksWholeArrays() bool {
	const google, swiftShader = 0x1ae0, 0xc0de
	p := &d.properties
	return p.VendorID == google && p.DeviceID == swiftShader
}

// HelpersReadZeros reports a driver that may give a fragment shader's helper
// invocations zeros from storage buffers, which spoils derivatives and the choice
// of mipmaps at the edges of triangles. Texel buffers are read correctly there.
// lavapipe 22 does that and 26 does not; those between are taken to.
func (d *Device) HelpersReadZeros() bool {
	const lavapipe, firstSound = 0x10005, 26 // the vendor is Mesa itself
	p := &d.properties
	return p.VendorID == lavapipe && p.DriverVersion>>22 < firstSound
}
