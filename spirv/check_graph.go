package spirv

// declaresGraphs reports whether the module, which need not be well formed,
// starts with the capability of SPV_ARM_graph. A data graph stands outside any
// function, so the rules for shaders would call a valid one malformed.
func (p *parser) declaresGraphs() bool {
	const opCapability = 2<<16 | uint32(OpCapability)
	for rest := p.words[HeaderWords:]; len(rest) >= 2 && rest[0] == opCapability; rest = rest[2:] {
		if Capability(rest[1]) == CapabilityGraphARM {
			return true
		}
	}
	return false
}
