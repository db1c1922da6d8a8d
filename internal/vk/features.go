package vk

import (
	"strings"
	"unsafe"
)

// FeatureGroup is an extension, a struct of features, or an extension with its struct.
type FeatureGroup struct {
	Extension string   // empty for a part of the core
	Needs     []string // extensions of earlier groups
	// The group applies from Vulkan 1.Since. From 1.Until, if set, a core struct replaces it.
	Since, Until uint32
	// Header is the first VK_HEADER_VERSION that has the extension, which is the
	// patch number of a Vulkan version. It is 0 for those that predate Vulkan 1.2.
	Header uint32

	sType   uint32
	members string
}

// Features returns the names of the group's features.
func (g FeatureGroup) Features() []string { return strings.Fields(g.members) }

// FeatureChain is a VkPhysicalDeviceFeatures2 and its pNext chain.
type FeatureChain struct {
	Head *PhysicalDeviceFeatures2
	// Flags holds each VkBool32 of the chain by its member name.
	Flags map[string]*uint32
}

// NewFeatureChain builds a zeroed chain with the struct of each group that has one.
func NewFeatureChain(a *Arena, groups []FeatureGroup) FeatureChain {
	type header struct {
		sType uint32
		next  unsafe.Pointer
	}
	c := FeatureChain{Put(a, PhysicalDeviceFeatures2{}), map[string]*uint32{}}
	index := func(first unsafe.Pointer, names []string) {
		for i, name := range names {
			c.Flags[name] = (*uint32)(unsafe.Add(first, 4*i))
		}
	}
	index(unsafe.Pointer(&c.Head.Features), strings.Fields(coreFeatures))
	for _, g := range groups {
		names := g.Features()
		if len(names) > 0 {
			p := a.alloc(unsafe.Sizeof(header{}) + 4*uintptr(len(names)))
			*(*header)(p) = header{g.sType, c.Head.PNext}
			c.Head.PNext = p
			index(unsafe.Add(p, unsafe.Sizeof(header{})), names)
		}
	}
	return c
}
