package material

import (
	"fmt"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/toml"
)

// Inherited returns what a material file starts from: the material that it
// extends, merged as [Material.Definition] is. It is empty if the file extends
// none. Nothing is compiled or linked.
func (l *Loader) Inherited(name string) (Definition, error) {
	k := &linking{l: l, deps: l.files.NewDeps()}
	own := k.definition(materialName(name), fault.Place{})
	if own == nil || own.Extends == "" {
		return Definition{}, k.Err()
	}
	k.resolve(request{file: materialName(own.Extends)})
	if k.def == nil {
		return Definition{}, k.Err()
	}
	return *k.def, k.Err()
}

// ExtendedBy returns d, which is from [Material.Definition], as a material file
// with some text would change it by extending it. The text's paths are from the root.
func (d Definition) ExtendedBy(text []byte) (Definition, error) {
	const name = "(changes)"
	// The key makes it a material, whatever else it has.
	file, err := toml.Parse(name, append([]byte("extends = 'it'\n"), text...), func(string) bool { return false })
	switch {
	case err != nil:
		return Definition{}, err
	case file.Faults != nil:
		return Definition{}, file.Faults
	case file.Material == nil:
		return Definition{}, fmt.Errorf("%s: the changes are a template's, not a material's", d.Name)
	}
	changes := definitionOf(d.Name, file.Material)
	extended := d.clone()
	var faults fault.List
	extended.extend(changes, &faults)
	return extended, faults.Err()
}

// Request returns what the material was asked for as, with nothing merged in. For
// one that was loaded by name, that is a definition which only extends it.
func (m *Material) Request() Definition {
	if m.request.definition != nil {
		return m.request.definition.clone()
	}
	return Definition{Name: m.Name, Extends: m.request.file}
}

// Reads reports whether the material was made from a file, by its path from the root.
func (m *Material) Reads(name string) bool { return m.deps.Has(name) }

// IsBool reports a uniform that its source declares with bools, which its Type shows as uints.
func (p *Param) IsBool() bool { return p.slot.IsBool() }
