package spirv

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/grammar"
)

// needs works out what a module must declare, given what it declares so far.
type needs struct {
	*Builder
	capabilities []uint32
	extensions   []string
}

// declareNeeds adds the capabilities and extensions that m lacks, and reports
// whether there were any.
func (b *Builder) declareNeeds(m *Module) bool {
	before := b.bound
	n := needs{Builder: b}
	for _, in := range m.Insts(m.Section(SectionExtensions)) {
		name, _ := in.Text(1)
		n.extensions = append(n.extensions, name)
	}
	for _, in := range m.Insts(m.All()) {
		switch in.Op() {
		case OpCapability:
			n.declare(in[1])
		case OpExtInstImport:
			if name, _ := in.Text(2); strings.HasPrefix(name, "NonSemantic.") {
				n.provide(uint32(Version1_6), []string{"SPV_KHR_non_semantic_info"})
			}
		case OpTypeInt, OpTypeFloat:
			n.scalar(in)
		default:
			grammar.Uses(in, n.enable)
		}
	}
	return b.bound != before
}

func (n *needs) has(capability uint32) bool {
	return slices.ContainsFunc(n.capabilities, func(c uint32) bool { return grammar.Implies(c, capability) })
}

func (n *needs) declare(capability uint32) {
	n.capabilities = append(n.capabilities, capability)
	n.Capability(Capability(capability))
	if e := grammar.KindCapability.Enumerant(capability); e != nil {
		n.provide(e.Version, e.Extensions())
	}
}

// enable declares one of the capabilities that enable e, and takes the
// Khronos one where a vendor's came first, unless one is declared already.
func (n *needs) enable(e *grammar.Entry) {
	if len(e.Capabilities()) > 0 && !slices.ContainsFunc(e.Capabilities(), n.has) {
		choice := slices.IndexFunc(e.Capabilities(), func(c uint32) bool {
			return !strings.HasSuffix(Capability(c).String(), "NV") && Capability(c) != CapabilityKernel
		})
		n.declare(e.Capabilities()[max(choice, 0)])
	}
	n.provide(e.Version, e.Extensions())
}

// provide declares one of some extensions if the module is older than a version.
func (n *needs) provide(version uint32, extensions []string) {
	if uint32(n.version) >= version || len(extensions) == 0 ||
		slices.ContainsFunc(extensions, func(name string) bool { return slices.Contains(n.extensions, name) }) {
		return
	}
	n.extensions = append(n.extensions, extensions[0])
	n.Extension(extensions[0])
}

// scalar declares the capability for arithmetic at an unusual width, unless
// the author chose a storage-only capability for it.
func (n *needs) scalar(in Inst) {
	var choices []Capability
	isInt := in.Op() == OpTypeInt
	switch width := in[2]; {
	case width == 8 && isInt:
		choices = []Capability{CapabilityInt8, CapabilityStorageBuffer8BitAccess, CapabilityStoragePushConstant8}
	case width == 16 && len(in) == 3 || width == 16 && isInt:
		choices = []Capability{CapabilityFloat16, CapabilityStorageBuffer16BitAccess, CapabilityStoragePushConstant16, CapabilityStorageInputOutput16}
		if isInt {
			choices[0] = CapabilityInt16
		}
	case width == 64 && isInt:
		choices = []Capability{CapabilityInt64}
	case width == 64:
		choices = []Capability{CapabilityFloat64}
	}
	if len(choices) > 0 && !slices.ContainsFunc(choices, func(c Capability) bool { return n.has(uint32(c)) }) {
		n.declare(uint32(choices[0]))
	}
}
