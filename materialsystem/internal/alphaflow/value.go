package alphaflow

// textures has a bit for each texture that is being traced.
type textures uint64

// facts say what a scalar may be where each texture's alpha is 0.
type facts struct {
	low      textures // it is false, or no more than zero
	negative textures // it is below zero, as alpha minus a cutoff is
	high     textures // it is true
	mixedOut textures // it is a mix that leaves out its second colour
	image    textures // it is the texture itself
}

func (f facts) or(g facts) facts {
	return facts{f.low | g.low, f.negative | g.negative, f.high | g.high, f.mixedOut | g.mixedOut, f.image | g.image}
}

// value is what is known of a scalar or a composite. It never changes, and nil knows nothing.
type value struct {
	facts // of every part
	parts []*value
	size  int // the number of parts, at every depth
}

// A part is numbered below maxParts. One beyond that, or picked at run time, is anyPart.
const maxParts, anyPart = 64, -1

func scalar(f facts) *value {
	if f == (facts{}) {
		return nil
	}
	return &value{facts: f}
}

// maxSize bounds the work of one instruction, however deeply structs nest.
const maxSize = 256

// composite returns a value with parts, or nil if they are too many to follow.
func composite(f facts, parts []*value) *value {
	v := &value{facts: f, parts: parts, size: len(parts)}
	for _, p := range parts {
		if p != nil {
			v.size += p.size
		}
	}
	if v.size > maxSize {
		return nil
	}
	return v
}

// all returns what holds of any part.
func (v *value) all() facts {
	if v == nil {
		return facts{}
	}
	f := v.facts
	for _, p := range v.parts {
		f = f.or(p.all())
	}
	return f
}

func (v *value) part(i int) *value {
	switch {
	case v == nil:
		return nil
	case i == anyPart:
		some := scalar(v.facts)
		for _, p := range v.parts {
			some = either(some, p)
		}
		return some
	case i < len(v.parts):
		return either(v.parts[i], scalar(v.facts))
	}
	return scalar(v.facts)
}

// with returns v with the part at the end of a path replaced.
func (v *value) with(path []int, part *value) *value {
	switch {
	case len(path) == 0:
		return part
	case v == nil && part == nil:
		return nil
	case path[0] == anyPart:
		return either(v, scalar(part.all()))
	}
	if v == nil {
		v = new(value)
	}
	parts := make([]*value, max(len(v.parts), path[0]+1))
	copy(parts, v.parts)
	parts[path[0]] = parts[path[0]].with(path[1:], part)
	return composite(v.facts, parts)
}

func (v *value) at(path []int) *value {
	for _, i := range path {
		v = v.part(i)
	}
	return v
}

// either returns a value that may be a or b.
func either(a, b *value) *value {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	if a.parts == nil && b.parts == nil {
		return scalar(a.or(b.facts))
	}
	parts := make([]*value, max(len(a.parts), len(b.parts)))
	copy(parts, a.parts)
	for i, p := range b.parts {
		parts[i] = either(parts[i], p)
	}
	return composite(a.or(b.facts), parts)
}

// componentwise applies a rule to two scalars, or to each component of two vectors.
func componentwise(a, b *value, rule func(a, b facts) facts) *value {
	if a == nil && b == nil {
		return nil
	}
	if (a == nil || a.parts == nil) && (b == nil || b.parts == nil) {
		return scalar(rule(a.all(), b.all()))
	}
	parts := make([]*value, 4)
	for i := range parts {
		parts[i] = scalar(rule(a.part(i).all(), b.part(i).all()))
	}
	return composite(facts{}, parts)
}
