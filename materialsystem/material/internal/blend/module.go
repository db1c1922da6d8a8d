package blend

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// module is an input, with what its notes say.
type module struct {
	*spirv.Module
	index            *spv.Index
	imports, exports []*function
	directions       []memberName
}

// memberName identifies a member in every module that has its struct.
type memberName struct{ structure, member string }

// function is an import or an export.
type function struct {
	module    *module
	id        spirv.ID
	name      string
	signature notes.Function // "" if another compiler made it
}

// parameter is one of a function's.
type parameter struct {
	// declared is its type, and value that of what it holds. They differ if it is a variable.
	declared, value spirv.ID
	isOutput        bool
}

func (p parameter) isVariable() bool { return p.declared != p.value }

func readModules(units ...*shaderlink.Unit) ([]*module, error) {
	modules := make([]*module, len(units))
	for i, unit := range units {
		var err error
		modules[i], err = readModule(unit)
		if err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func readModule(unit *shaderlink.Unit) (*module, error) {
	m := &module{Module: unit.Module(), index: spv.NewIndex(unit.Module())}
	signatures := map[spirv.ID]notes.Function{}
	for n, err := range notes.All(m.Module) {
		switch {
		case err != nil:
			return nil, err
		case n.Key == notes.Signature:
			signatures[n.Target] = notes.Function(n.Value)
		case n.Key == notes.Direction && n.Member >= 0 && n.Value != "false":
			m.directions = append(m.directions, memberName{m.index.Name(n.Target), m.index.MemberName(n.Target, uint32(n.Member))})
		}
	}
	functions := func(symbols []shaderlink.Symbol) (list []*function) {
		for _, s := range symbols {
			if m.Def(s.ID).Op() == spirv.OpFunction {
				list = append(list, &function{m, s.ID, s.Name, signatures[s.ID]})
			}
		}
		return list
	}
	m.imports = functions(unit.Imports())
	m.exports = functions(unit.Exports())
	return m, nil
}

func (f *function) result() spirv.ID { return f.module.Def(f.id).Type() }

func (f *function) returnsValue() bool { return f.module.Def(f.result()).Op() != spirv.OpTypeVoid }

func (f *function) parameters() []parameter {
	m := f.module
	typ := m.Def(m.Def(f.id).ID(4))
	_, written := f.signature.Parts()
	var list []parameter
	for i := 3; i < len(typ); i++ {
		p := parameter{declared: typ.ID(i), value: typ.ID(i)}
		pointer := m.Def(p.declared)
		if pointer.Op() == spirv.OpTypePointer && spirv.StorageClass(pointer[2]) == spirv.StorageClassFunction {
			p.value = pointer.ID(3)
			p.isOutput = len(list) >= len(written) || !strings.HasPrefix(written[len(list)], "in ")
		}
		list = append(list, p)
	}
	return list
}

// prototype spells f's types without their members, in which modules may differ.
func (f *function) prototype() string {
	var types []string
	for _, p := range f.parameters() {
		types = append(types, f.module.index.Spell(p.value))
	}
	return f.name + "(" + strings.Join(types, ", ") + ")"
}

// declaredHooks returns the first declaration of each hook, and of each overload of one.
func declaredHooks(callers []*module, names []string) (hooks []*function) {
	seen := map[string]bool{}
	for _, m := range callers {
		for _, f := range m.imports {
			if slices.Contains(names, f.name) && !seen[f.prototype()] {
				seen[f.prototype()] = true
				hooks = append(hooks, f)
			}
		}
	}
	return hooks
}

func hasDefault(callers []*module, hook string) bool {
	return slices.ContainsFunc(callers, func(m *module) bool {
		return slices.ContainsFunc(m.exports, func(f *function) bool { return f.name == hook })
	})
}

// counterpart reports whether a layer may define a hook. It also returns the
// definition, unless only the linker can tell which it is.
func (m *module) counterpart(hook *function) (own *function, defines bool) {
	for _, f := range m.exports {
		switch {
		case f.name != hook.name:
		case f.signature == "" || hook.signature == "":
			defines = true
		case f.prototype() == hook.prototype():
			return f, true
		}
	}
	return nil, defines
}
