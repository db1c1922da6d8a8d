package state

// Component is a VkComponentSwizzle: what a shader reads as one channel of a texture.
type Component uint8

// The components.
const (
	SameComponent Component = iota // the channel itself
	ZeroComponent
	OneComponent
	RedComponent
	GreenComponent
	BlueComponent
	AlphaComponent
)

// Swizzle says what a shader reads as red, green, blue and alpha. The zero value changes nothing.
type Swizzle [4]Component

// Source returns what a channel, from 0 to 3, reads. It is never [SameComponent].
func (s Swizzle) Source(channel int) Component {
	if s[channel] == SameComponent {
		return RedComponent + Component(channel)
	}
	return s[channel]
}

// IsIdentity reports whether each channel reads itself.
func (s Swizzle) IsIdentity() bool {
	for channel := range s {
		if s.Source(channel) != (Swizzle{}).Source(channel) {
			return false
		}
	}
	return true
}
