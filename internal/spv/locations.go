package spv

import "github.com/sinter/sinter/spirv"

// This file holds Vulkan's rule for the room that a type takes in a stage's
// interface. A location holds four components, and a 64-bit number takes two of
// them. Each column, element and member starts a location of its own.

// ComponentsPerLocation is how many 32-bit components a location holds.
const ComponentsPerLocation = 4

// MaxLocations is far above any device's limit, and keeps what expands an interface small.
const MaxLocations = 4096

// Locations counts interface locations. It stops growing at [MaxLocations]+1.
type Locations uint16

// VectorLocations returns the locations of a vector of numbers of a width in bits.
func VectorLocations(width, length uint32) Locations {
	return Locations((vectorComponents(width, length) + ComponentsPerLocation - 1) / ComponentsPerLocation)
}

func vectorComponents(width, length uint32) uint32 {
	const longest = 4 // no interface holds a longer vector
	components := min(max(length, 1), longest)
	if width == 64 {
		return 2 * components
	}
	return components
}

// Times returns the locations of n columns or elements that take l each. An
// unknown length, given as 0, counts as 1.
func (l Locations) Times(n uint32) Locations {
	return Locations(min(uint64(l)*uint64(max(n, 1)), MaxLocations+1))
}

// Plus returns the locations of a struct's members so far and one more.
func (l Locations) Plus(member Locations) Locations { return min(l+member, MaxLocations+1) }

// maxComponents is where [Index.Components] stops.
const maxComponents = 4096

// Components lists the components that a value of a type takes if it starts at
// first. Each is numbered as its location times [ComponentsPerLocation], plus its
// place in that location. A member that has a Location decoration goes there.
// The list is cut short far above what any device offers a stage.
func (x *Index) Components(typ spirv.ID, first uint32) []uint32 {
	return x.appendComponents(make([]uint32, 0, ComponentsPerLocation), typ, first)
}

func (x *Index) appendComponents(list []uint32, typ spirv.ID, next uint32) []uint32 {
	appendPart := func(part spirv.ID) {
		list = x.appendComponents(list, part, next)
		location := list[len(list)-1]/ComponentsPerLocation + 1
		next = location*ComponentsPerLocation + next%ComponentsPerLocation
	}
	def := x.module.Def(typ)
	switch {
	case def.Op() == spirv.OpTypeArray || def.Op() == spirv.OpTypeMatrix:
		appendPart(def.ID(2))
		for i := uint32(1); i < x.leastLength(def) && len(list) < maxComponents; i++ {
			appendPart(def.ID(2))
		}
	case def.Op() == spirv.OpTypeStruct && len(def) > 2:
		for _, member := range x.Members(typ) {
			location, isPlaced := member.Decoration(spirv.DecorationLocation)
			if isPlaced {
				component, _ := member.Decoration(spirv.DecorationComponent)
				next = location*ComponentsPerLocation + component
			}
			appendPart(member.Type)
			if len(list) >= maxComponents {
				break
			}
		}
	default:
		length := uint32(1)
		if def.Op() == spirv.OpTypeVector {
			length = def[3]
			def = x.module.Def(def.ID(2))
		}
		for i := range vectorComponents(def.Word(2), length) {
			list = append(list, next+i)
		}
	}
	return list
}

// leastLength returns the columns of a matrix or the elements of an array. A length
// that is computed from specialisation constants may become any, and counts as 1.
func (x *Index) leastLength(def spirv.Inst) uint32 {
	if def.Op() == spirv.OpTypeMatrix {
		return def[3]
	}
	length := x.module.Def(def.ID(3))
	if length.Op() == spirv.OpSpecConstantOp {
		return 1
	}
	return length.Word(3)
}
