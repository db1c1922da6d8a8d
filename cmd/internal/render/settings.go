package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/sinter/sinter/materialsystem/material"
)

// Setting is one --set.
type Setting struct {
	Name  string
	Value any // as a material file would give it
}

// UnmarshalText reads NAME=VALUE. The value is as TOML writes it, or bare: a word,
// a path, a colour such as #ff8000, or numbers with commas or spaces between.
func (s *Setting) UnmarshalText(text []byte) error {
	name, value, _ := strings.Cut(string(text), "=")
	s.Name = strings.TrimSpace(name)
	value = strings.TrimSpace(value)
	if s.Name == "" || value == "" {
		return fmt.Errorf("got %q; want NAME=VALUE, such as rust.amount=0.5", text)
	}
	var document map[string]any
	err := toml.Unmarshal([]byte("value = "+value), &document)
	switch {
	case err == nil && len(document) == 1:
		s.Value = document["value"]
	case strings.ContainsAny(value[:1], `[{"'`):
		return fmt.Errorf("the value of %s, %s, is not well-formed TOML", s.Name, value)
	default:
		s.Value = bare(value)
	}
	return nil
}

func bare(value string) any {
	var numbers []any
	for field := range strings.FieldsFuncSeq(value, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		number, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return value
		}
		numbers = append(numbers, number)
	}
	if len(numbers) == 1 {
		return numbers[0]
	}
	return numbers
}

// Apply sets globals, and the parameters of each material that has them. Some
// material must have each. A texture's path is from the working directory, if
// the file is there, and otherwise from root, the library's folder.
func (l *Library) Apply(ctx context.Context, settings []Setting, materials []Material, root string) error {
	if len(settings) == 0 {
		return nil
	}
	params := make([]map[string]any, len(materials))
	for _, s := range settings {
		err := l.place(s, materials, params, root)
		if err != nil {
			return fmt.Errorf("--set %s: %w", s.Name, err)
		}
	}
	// As part of the definition, a value may be a constant's, and lasts through reloads.
	for i, m := range materials {
		if params[i] == nil {
			continue
		}
		m.Definition.Params = params[i]
		err := m.Material().Redefine(ctx, *m.Definition)
		if err != nil {
			return fmt.Errorf("--set: %w", err)
		}
	}
	return l.Settle(ctx)
}

// place sets a global, or adds a setting to the params of the materials that have it.
func (l *Library) place(s Setting, materials []Material, params []map[string]any, root string) error {
	unknown := errors.New("no material has loaded")
	for i, m := range materials {
		linked := m.Material().Linked()
		if linked == nil {
			continue
		}
		param, err := linked.Params.Lookup(s.Name)
		if err != nil {
			if unknown != nil {
				unknown = err
			}
			continue
		}
		unknown = nil
		value, err := located(s.Value, param, root)
		if err != nil {
			return err
		}
		if param.Global {
			return l.SetGlobal(s.Name, value)
		}
		if params[i] == nil {
			params[i] = map[string]any{}
			maps.Copy(params[i], m.Definition.Params)
		}
		params[i][s.Name] = value
	}
	return unknown
}

// located turns the path of an image in the working directory into one from root.
func located(value any, param *material.Param, root string) (any, error) {
	path, isText := value.(string)
	if !isText || param.Kind != material.ImageParam || root == "" {
		return value, nil
	}
	info, _ := os.Stat(path)
	if info == nil || info.IsDir() {
		return value, nil
	}
	_, name, err := material.Locate(path, root)
	return name, err
}
