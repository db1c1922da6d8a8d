package reflect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/spirv"
)

//go:generate go run ./internal/gen -registry $SINTER_TOOLS/share/vulkan/registry/vk.xml -o tables_gen.go

// Requirement is something that a device must offer.
type Requirement struct {
	// Cause says what asks for it, such as "capability Int64".
	Cause string
	// AnyOf lists the ways to meet it. If it is empty, Vulkan has none.
	AnyOf []Enabler
}

// Enabler is one way to meet a [Requirement]. One of Version, Extension, Feature
// and Property is set.
type Enabler struct {
	// Version is the least Vulkan version, packed as VK_MAKE_API_VERSION does.
	Version uint32
	// Extension is a device extension that must be enabled.
	Extension string
	// Feature is a feature that must be enabled, by its member name.
	Feature string
	// Property is a device property, by its member name, that must have one of
	// the bits of Mask. A boolean's mask is 1.
	Property string
	Mask     uint32
}

func (e Enabler) String() string {
	switch {
	case e.Extension != "":
		return "extension " + e.Extension
	case e.Feature != "":
		return "feature " + e.Feature
	case e.Property != "":
		return fmt.Sprintf("property %s with bit %#x", e.Property, e.Mask)
	}
	return fmt.Sprintf("Vulkan %d.%d", e.Version>>22, e.Version>>12&0x3ff)
}

func (r Requirement) String() string {
	if len(r.AnyOf) == 0 {
		return r.Cause + " is not allowed in Vulkan"
	}
	ways := make([]string, len(r.AnyOf))
	for i, e := range r.AnyOf {
		ways[i] = e.String()
	}
	return r.Cause + " needs " + strings.Join(ways, " or ")
}

// The Vulkan versions.
const (
	vulkan1_0 = 1<<22 + iota<<12
	vulkan1_1
	vulkan1_2
	vulkan1_3
	vulkan1_4
)

// What the Vulkan specification asks outside the registry's tables.
var (
	versionNeeds = [...]Requirement{
		1: {"SPIR-V 1.1", []Enabler{{Version: vulkan1_1}}},
		2: {"SPIR-V 1.2", []Enabler{{Version: vulkan1_1}}},
		3: {"SPIR-V 1.3", []Enabler{{Version: vulkan1_1}}},
		4: {"SPIR-V 1.4", []Enabler{{Version: vulkan1_2}, {Extension: "VK_KHR_spirv_1_4"}}},
		5: {"SPIR-V 1.5", []Enabler{{Version: vulkan1_2}}},
		6: {"SPIR-V 1.6", []Enabler{{Version: vulkan1_3}}},
	}
	fragmentStores = featureNeed("a writable resource in a fragment shader", "fragmentStoresAndAtomics")
	vertexStores   = featureNeed("a writable resource before rasterisation", "vertexPipelineStoresAndAtomics")
	localSizeID    = featureNeed("execution mode LocalSizeId", "maintenance4")
	dualSource     = featureNeed("a fragment output with index 1", "dualSrcBlend")
	taskStage      = featureNeed("a task shader", "taskShader")
	meshStage      = featureNeed("a mesh shader", "meshShader")
)

func featureNeed(cause, feature string) Requirement {
	return Requirement{cause, []Enabler{{Feature: feature}}}
}

// capabilityNeed and extensionNeed are rows of the generated tables, which are sorted.
type (
	capabilityNeed struct {
		capability spirv.Capability
		Requirement
	}
	extensionNeed struct {
		extension string
		Requirement
	}
)

func (r *reflector) moduleNeeds() {
	var few [8]Requirement
	needs := few[:0]
	var declared implying
	if minor := uint8(r.m.Version() >> 8); minor > 0 {
		needs = append(needs, versionNeeds[minor])
	}
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionCapabilities)) {
		c := spirv.Capability(in[1])
		if c == spirv.CapabilityShader {
			continue
		}
		declared |= implyingOf(c)
		r.linkable = r.linkable || c == spirv.CapabilityLinkage
		i, ok := slices.BinarySearchFunc(capabilityNeeds[:], c, func(n capabilityNeed, c spirv.Capability) int {
			return cmp.Compare(n.capability, c)
		})
		if !ok {
			needs = append(needs, Requirement{Cause: "capability " + c.String()})
		} else if need := capabilityNeeds[i].Requirement; need.AnyOf[0].Version != vulkan1_0 {
			needs = append(needs, need)
		}
	}
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionExtensions)) {
		name, _ := in.Text(1)
		i, ok := slices.BinarySearchFunc(extensionNeeds[:], name, func(n extensionNeed, name string) int {
			return strings.Compare(n.extension, name)
		})
		if ok {
			needs = append(needs, extensionNeeds[i].Requirement)
		} else {
			needs = append(needs, Requirement{Cause: "extension " + name})
		}
	}
	needs = r.appendImplied(needs, declared)
	if len(needs) > 0 {
		r.out.Needs = make([]Requirement, len(needs))
		copy(r.out.Needs, needs)
	}
}

// addNeeds adds what follows from the stage and from what it uses.
func (e *EntryPoint) addNeeds() {
	e.Needs = e.Module.Needs // full, so append copies it
	writes := slices.ContainsFunc(e.Resources, func(r *Resource) bool { return r.Access&Write != 0 })
	switch {
	case writes && e.Stage == StageFragment:
		e.Needs = append(e.Needs, fragmentStores)
	case writes && e.Stage != 0 && e.Stage < StageFragment:
		e.Needs = append(e.Needs, vertexStores)
	case e.Stage == StageTask:
		e.Needs = append(e.Needs, taskStage)
	case e.Stage == StageMesh:
		e.Needs = append(e.Needs, meshStage)
	}
	if _, ok := e.Mode(spirv.ExecutionModeLocalSizeId); ok {
		e.Needs = append(e.Needs, localSizeID)
	}
	for i := range e.Outputs {
		if e.Outputs[i].Index != 0 {
			e.Needs = append(e.Needs, dualSource)
			break
		}
	}
}
