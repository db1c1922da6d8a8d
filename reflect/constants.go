package reflect

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/spirv"
)

func (r *reflector) addConstant(in spirv.Inst) error {
	var d decorations
	id := in.ID(2)
	if r.describe(id, &d); !d.hasSpecID {
		return nil
	}
	value, err := r.eval.Value(id)
	if err != nil {
		return err
	}
	byDefault := value
	if !value.Open {
		if byDefault, err = spirv.NewEvaluator(r.m, nil).Value(id); err != nil {
			return err
		}
	}
	r.out.Constants = append(r.out.Constants, Constant{
		Name: d.name, Default: byDefault.Scalar, Value: value.Scalar, ID: id, ConstantID: d.specID,
	})
	return nil
}

// Constants returns what [Of] gives as Module.Constants, and works even where
// their defaults make Of refuse the module.
func Constants(m *spirv.Module) ([]Constant, error) {
	r := newReflector(m, nil)
	defer r.release()
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if isSpecConstant(in.Op()) {
			if err := r.addConstant(in); err != nil {
				return nil, err
			}
		}
	}
	return r.out.Constants, nil
}

// ParseOverrides reads settings of the form NAME=VALUE or ID=VALUE for m's
// specialisation constants, with values as [spirv.ScalarType.Parse] takes them.
// It reports every setting that is unknown, out of range or at odds with another.
func ParseOverrides(m *spirv.Module, settings ...string) (spirv.Overrides, error) {
	if len(settings) == 0 {
		return nil, nil
	}
	constants, err := Constants(m)
	if err != nil {
		return nil, err
	}
	overrides := make(spirv.Overrides, len(settings))
	var errs []error
	for _, setting := range settings {
		if err := override(overrides, constants, setting); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", m.Name(), err))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return overrides, nil
}

func override(overrides spirv.Overrides, constants []Constant, setting string) error {
	key, text, ok := strings.Cut(setting, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return fmt.Errorf("%q does not set a constant; write NAME=VALUE or ID=VALUE", setting)
	}
	c, err := FindConstant(constants, key)
	if err != nil {
		return err
	}
	value, err := c.Default.Type.Parse(text)
	if err != nil {
		return fmt.Errorf("constant %v: %w", c, err)
	}
	if earlier, ok := overrides[c.ConstantID]; ok && earlier != value.Bits {
		return fmt.Errorf("constant %v is set to both %v and %v", c, value.Type.FromBits(earlier), value)
	}
	overrides[c.ConstantID] = value.Bits
	return nil
}

// FindConstant returns the constant that has a name, or a constant id in decimal.
func FindConstant(constants []Constant, nameOrID string) (*Constant, error) {
	id, err := strconv.ParseUint(nameOrID, 10, 32)
	byID := err == nil
	var found *Constant
	for i := range constants {
		switch c := &constants[i]; {
		case byID && c.ConstantID != uint32(id) || !byID && c.Name != nameOrID:
		case found == nil:
			found = c
		case found.ConstantID != c.ConstantID:
			return nil, fmt.Errorf("constant %q is ambiguous: give its id, %d or %d", nameOrID, found.ConstantID, c.ConstantID)
		}
	}
	if found != nil {
		return found, nil
	}
	var names, listed []string
	for i := range constants {
		names, listed = append(names, constants[i].Name), append(listed, constants[i].String())
	}
	hint := ""
	if !byID {
		hint = spell.Hint(nameOrID, names)
	}
	return nil, fmt.Errorf("there is no specialisation constant %q; it has %s%s", nameOrID, cmp.Or(strings.Join(listed, ", "), "none"), hint)
}

// String names the constant for messages.
func (c *Constant) String() string {
	if c.Name == "" {
		return fmt.Sprintf("id %d", c.ConstantID)
	}
	return fmt.Sprintf("%s (id %d)", c.Name, c.ConstantID)
}
