package alphaflow

import "github.com/sinter/sinter/spirv"

// compute returns what is known of an instruction's result.
func (w *walker) compute(in spirv.Inst) *value {
	switch in.Op() {
	case spirv.OpSampledImage, spirv.OpImage, spirv.OpFConvert, spirv.OpConvertFToS, spirv.OpConvertFToU:
		return w.operand(in, 3)
	case spirv.OpImageSampleImplicitLod, spirv.OpImageSampleExplicitLod, spirv.OpImageFetch,
		spirv.OpImageSampleProjImplicitLod, spirv.OpImageSampleProjExplicitLod:
		return w.sample(in)
	case spirv.OpImageGather:
		if w.index(in.ID(5)) == 3 {
			return scalar(facts{low: w.operand(in, 3).all().image})
		}
	case spirv.OpCompositeExtract:
		return w.operand(in, 3).at(literalPath(in[4:]))
	case spirv.OpCompositeInsert:
		return w.operand(in, 4).with(literalPath(in[5:]), w.operand(in, 3))
	case spirv.OpVectorExtractDynamic:
		return w.operand(in, 3).part(anyPart)
	case spirv.OpCompositeConstruct:
		return w.construct(in)
	case spirv.OpVectorShuffle:
		return w.shuffle(in)
	case spirv.OpSelect:
		test := w.operand(in, 3).all()
		return either(w.chosen(in.ID(4), condition{runs: test.high, skipped: test.low}), w.chosen(in.ID(5), condition{runs: test.low, skipped: test.high}))
	case spirv.OpAny, spirv.OpAll:
		return scalar(w.operand(in, 3).all())
	case spirv.OpLogicalNot:
		return componentwise(w.operand(in, 3), nil, func(a, _ facts) facts { return facts{low: a.high, high: a.low} })
	case spirv.OpExtInst:
		return w.extended(in)
	default:
		if rule := binaryRule(in.Op()); rule != nil {
			return componentwise(w.operand(in, 3), w.operand(in, 4), rule)
		}
	}
	return nil
}

func (w *walker) operand(in spirv.Inst, i int) *value {
	if int(in.ID(i)) >= len(w.values) {
		return nil
	}
	return w.values[in.ID(i)]
}

func binaryRule(op spirv.Op) func(a, b facts) facts {
	switch op {
	case spirv.OpFMul, spirv.OpVectorTimesScalar, spirv.OpLogicalAnd, spirv.OpLogicalOr:
		return facts.or
	case spirv.OpFDiv:
		return func(a, _ facts) facts { return a }
	case spirv.OpFSub:
		return func(a, _ facts) facts { return facts{low: a.low, negative: a.low} }
	case spirv.OpFAdd:
		return sum
	case spirv.OpFOrdLessThan, spirv.OpFOrdLessThanEqual, spirv.OpFUnordLessThan, spirv.OpFUnordLessThanEqual:
		return func(a, b facts) facts { return facts{high: a.low, low: b.low} }
	case spirv.OpFOrdGreaterThan, spirv.OpFOrdGreaterThanEqual, spirv.OpFUnordGreaterThan, spirv.OpFUnordGreaterThanEqual:
		return func(a, b facts) facts { return facts{high: b.low, low: a.low} }
	case spirv.OpFOrdEqual, spirv.OpFUnordEqual:
		return func(a, b facts) facts { return facts{high: a.low | b.low} }
	}
	return nil
}

// sum is low if both terms are, or if one is negative, as in the sharpened
// (alpha - cutoff) / fwidth(alpha) + 0.5. So 0.5 * alpha + 0.5 is not.
func sum(a, b facts) facts {
	if a.low != 0 && b.low != 0 {
		return a.or(b)
	}
	return facts{low: a.negative | b.negative}
}

func (w *walker) extended(in spirv.Inst) *value {
	if set, _ := w.module.Def(in.ID(3)).Text(2); set != spirv.GLSLSet {
		return nil
	}
	switch spirv.GLSLOp(in.Word(4)) {
	case spirv.GLSLFClamp, spirv.GLSLNClamp, spirv.GLSLPow, spirv.GLSLSqrt, spirv.GLSLRound, spirv.GLSLFloor, spirv.GLSLCeil:
		return w.operand(in, 5)
	case spirv.GLSLStep:
		return w.operand(in, 6)
	case spirv.GLSLSmoothStep:
		return w.operand(in, 7)
	case spirv.GLSLFMin, spirv.GLSLNMin:
		return either(w.operand(in, 5), w.operand(in, 6))
	case spirv.GLSLFMax, spirv.GLSLNMax:
		if w.isZero(in.ID(6)) {
			return w.operand(in, 5)
		}
		return componentwise(w.operand(in, 5), w.operand(in, 6), sum)
	case spirv.GLSLFMix:
		if w.isZero(in.ID(5)) {
			return either(w.operand(in, 6), w.operand(in, 7))
		}
		by := scalar(facts{mixedOut: w.operand(in, 7).all().low})
		return either(either(w.operand(in, 5), w.operand(in, 6)), by)
	}
	return nil
}

func (w *walker) sample(in spirv.Inst) *value {
	image := w.operand(in, 3).all().image
	if spirv.ImageOperands(in.Word(5))&spirv.ImageOperandsLod != 0 && w.isZero(in.ID(6)) {
		w.fullSize |= image
	}
	return (*value)(nil).with([]int{3}, scalar(facts{low: image}))
}

func literalPath(literals []uint32) []int {
	path := make([]int, min(len(literals), maxDepth))
	for i := range path {
		path[i] = partNumber(literals[i])
	}
	return path
}

// components returns the length of a vector type, or 0 for any other.
func (w *walker) components(typ spirv.ID) uint32 {
	if def := w.module.Def(typ); def.Op() == spirv.OpTypeVector {
		return min(def.Word(3), maxParts)
	}
	return 0
}

func (w *walker) construct(in spirv.Inst) (v *value) {
	var next uint32
	add := func(part *value) {
		v = v.with([]int{partNumber(next)}, part)
		next++
	}
	for i := 3; i < len(in); i++ {
		n := w.components(w.module.Def(in.ID(i)).Type())
		if n == 0 || w.components(in.Type()) == 0 {
			add(w.operand(in, i))
			continue
		}
		for c := range int(n) { // a vector takes its operands' components
			add(w.operand(in, i).part(c))
		}
	}
	return v
}

func (w *walker) shuffle(in spirv.Inst) (v *value) {
	inFirst := w.components(w.module.Def(in.ID(3)).Type())
	for i, c := range in[5:] {
		from := w.operand(in, 3)
		if c >= inFirst {
			from = w.operand(in, 4)
			c -= inFirst
		}
		v = v.with([]int{partNumber(uint32(i))}, from.part(partNumber(c)))
	}
	return v
}
