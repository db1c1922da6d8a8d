package translate

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A function is a Go function with flattened parameters and results.
type function struct {
	name   string
	method bool
	sited  bool // its first parameter numbers its derivatives; see cpu.Lane
	sites  uint64
	result *goType
	params []parameter
	body   func() // writes it, if that is still to do
	narrow goir.Narrower
	wanted []bool // the results that it returns, if not all
}

type passing uint8

const (
	byValue   passing = iota
	copiedIn          // a pointer to a number, passed as its components
	copiedOut         // the same, and they come back as extra results
	byPointer
)

type parameter struct {
	name string
	typ  *goType
	passing
	direction string // in, out or inout
}

// effectful reports whether calls must stay where they are.
func (f *function) effectful() bool {
	return f.method || slices.ContainsFunc(f.params, func(p parameter) bool { return p.passing == byPointer })
}

// signature returns how a function is called, with no name yet.
func (p *program) signature(id spirv.ID) *function {
	t := p.function(id)
	f := &function{result: p.typeOf(p.spv.Def(id).Type()), method: p.isMethod(t), sited: p.quads && t.behaviour&differentiates != 0}
	_, declared := p.signatures[id].Parts()
	for i, paramID := range t.params {
		param := parameter{name: naming.Unexported(p.name(paramID), "p"+strconv.Itoa(i)), direction: "in"}
		typ := p.spv.Def(paramID).Type()
		class, pointee, isPointer := p.pointee(typ)
		if !isPointer {
			param.typ = p.typeOf(typ)
		} else {
			written := p.uses[paramID].writes > 0
			if len(declared) == len(t.params) {
				param.direction, _, _ = strings.Cut(declared[i], " ")
			} else if written {
				param.direction = "inout"
			}
			switch param.typ = p.typeOf(pointee); {
			case class != spirv.StorageClassFunction || !param.typ.numeric():
				param.passing = byPointer
			case written && param.direction != "in":
				param.passing = copiedOut
			default:
				param.passing = copiedIn
			}
		}
		if param.typ.kind == voidKind {
			fail("a parameter of type void")
		}
		f.params = append(f.params, param)
	}
	return f
}

// declare returns the Go function for an id. Functions without state are shared
// by all modules that hold the same code. An export gives itself as e.
func (p *program) declare(id spirv.ID, e *export) *function {
	if f := p.declared[id]; f != nil {
		return f
	}
	f := p.signature(id)
	if !f.method {
		key := p.contentKey(id)
		if same := p.functions[key]; same != nil && (e == nil || slices.Equal(same.params, f.params)) {
			p.declared[id] = same
			return same
		} else if same == nil {
			p.functions[key] = f
		}
	}
	p.declared[id] = f
	name := cmp.Or(p.name(id), "function")
	switch {
	case e != nil && !f.method && f.needsNoWrapper():
		f.name = e.name
	case f.method:
		f.name = p.members.Claim(naming.Unexported(name, "function"))
	default:
		f.name = p.scope.Claim(naming.Unexported(p.stem, "") + naming.Exported(name, "Function"))
	}
	f.body = func() {
		f.body = nil
		decls, doc := &p.helpers, ""
		if e != nil && f.name == e.name {
			decls, doc = &p.api, p.exportDoc(e)
		}
		p.writeFunction(id, f, decls, doc)
	}
	f.narrow = p.narrower(id, f)
	return f
}

func (p *program) writeFunction(id spirv.ID, f *function, decls *[]string, doc string) {
	slot := len(*decls) // callers stand before their callees
	*decls = append(*decls, "")
	within(p.describe(id), func() {
		source := p.translate(id, f).Source(p.scope)
		(*decls)[slot] = doc + source
	})
}

// narrower writes copies of a function that leave out some results, and the work
// that only those need. A GPU's compiler gets the same by inlining.
func (p *program) narrower(id spirv.ID, f *function) goir.Narrower {
	const maxCopies = 4
	copies := map[string]*goir.Expr{}
	return func(wanted []bool) *goir.Expr {
		key := fmt.Sprint(wanted)
		if copies[key] == nil && len(copies) < maxCopies {
			part := *f
			part.name, part.wanted = p.scope.Claim(naming.Unexported(f.name, "")+"Part"), wanted
			copies[key] = goir.Name(part.name)
			p.writeFunction(id, &part, &p.helpers, fmt.Sprintf("// %s is %s with only some of its results.\n", part.name, f.name))
		}
		return copies[key]
	}
}

// only drops the results that are not wanted.
func only[T any](wanted []bool, results []T) (kept []T) {
	for i, result := range results {
		if wanted == nil || wanted[i] {
			kept = append(kept, result)
		}
	}
	return kept
}

// callee returns the Go function for an id, written.
func (p *program) callee(id spirv.ID) *function {
	f := p.declare(id, nil)
	if f.body != nil {
		f.body()
	}
	return f
}

// contentKey hashes a function that uses no global variable, whatever its ids.
func (p *program) contentKey(id spirv.ID) [sha256.Size]byte {
	if key, ok := p.keys[id]; ok {
		return key
	}
	span, local := p.spans[id], map[spirv.ID]int{}
	text := []byte(p.name(id))
	for at, in := range p.spv.Insts(span) {
		if p.isDebugInfo(in) {
			continue
		}
		for i, word := range in {
			operand := spirv.ID(word)
			switch offset := p.spv.Offset(operand); {
			case !p.spv.IsID(at + i):
				text = binary.LittleEndian.AppendUint32(text, word)
			case span.Start <= offset && offset < span.End:
				local[operand] = cmp.Or(local[operand], len(local)+1)
				text = fmt.Appendf(text, "%%%d ", local[operand])
			default:
				text = append(text, p.identify(operand)...)
			}
		}
	}
	p.keys[id] = sha256.Sum256(text)
	return p.keys[id]
}

// identify spells what a function's global operand means.
func (p *program) identify(id spirv.ID) string {
	if p.identities[id] != "" {
		return p.identities[id]
	}
	text := "()"
	switch def := p.spv.Def(id); {
	case def.Op() == spirv.OpFunction:
		p.identities[id] = text // an invalid module may name a function in itself
		text = fmt.Sprint(p.contentKey(id))
	case def.Op() == spirv.OpTypePointer:
		if class, pointee, ok := p.pointee(id); ok {
			text = fmt.Sprint("(", class, p.typeOf(pointee).key, ")")
		}
	case def.Op() == spirv.OpVariable && p.uses[id].constant != 0:
		text = p.identify(p.uses[id].constant)
	case def.Op() == spirv.OpTypeFunction || def.Op() == spirv.OpExtInstImport || def.Op() == spirv.OpString:
	case def.Type() == 0:
		text = "(" + p.typeOf(id).key + ")"
	default:
		v := p.constant(id)
		text = "(" + v.typ.key + v.whole().String() + ")"
	}
	p.identities[id] = text
	return text
}

func (m *module) isDebugInfo(in spirv.Inst) bool {
	if in.Op() == spirv.OpExtInst || in.Op() == spirv.OpExtInstWithForwardRefsKHR {
		name, _ := m.spv.Def(in.ID(3)).Text(2)
		return strings.HasPrefix(name, "NonSemantic.") || strings.Contains(name, "DebugInfo")
	}
	return in.Op() == spirv.OpLine || in.Op() == spirv.OpNoLine || in.Op() == spirv.OpNop
}
