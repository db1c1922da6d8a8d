package toml

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// schema is the part of JSON Schema, draft 7, that describes our files. TOML editors read no later draft in full.
type schema struct {
	Draft       string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type    string   `json:"type,omitempty"`
	Const   *bool    `json:"const,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Minimum *float64 `json:"minimum,omitempty"`
	Maximum *float64 `json:"maximum,omitempty"`

	Items    *schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	Dependencies         map[string]*schema `json:"dependencies,omitempty"`

	AnyOf []*schema `json:"anyOf,omitempty"`
	Not   *schema   `json:"not,omitempty"`
}

// Schema returns a JSON Schema that both material files and template files follow.
//
// It lists the keys of both as one table, and forbids mixing them. With a choice
// of two tables, an editor would mark the whole file for one wrong value.
func Schema() []byte {
	both := materialKeys.describe()
	var onlyMaterial, onlyTemplate []string
	for _, k := range both.keys {
		if !templateKeys.has(k.name) {
			onlyMaterial = append(onlyMaterial, k.name)
		}
	}
	for _, k := range templateKeys.describe().keys {
		if !materialKeys.has(k.name) {
			onlyTemplate = append(onlyTemplate, k.name)
			both.keys = append(both.keys, k)
		}
	}
	root := both.schema("")
	root.Draft = "http://json-schema.org/draft-07/schema#"
	root.Title = "Sinter material or template"
	root.Description = "A material stacks layers on a template. A template names an engine's passes and hooks."
	root.Dependencies = map[string]*schema{}
	for _, name := range onlyTemplate {
		root.Dependencies[name] = without(onlyMaterial)
	}
	text, _ := json.MarshalIndent(root, "", "  ") // it holds only what JSON can
	return append(text, '\n')
}

// without describes a table that has none of some keys.
func without(keys []string) *schema {
	// Tombi takes a table that does not say otherwise to have no other keys.
	s := &schema{Properties: map[string]*schema{}, AdditionalProperties: new(true)}
	for _, name := range keys {
		s.Properties[name] = &schema{Not: &schema{Title: "a material's key in a template"}}
	}
	return s
}

// schema describes the value that some keys, each with a dot before it, lead to.
func (t *valueType) schema(at string) *schema {
	switch t.kind {
	case textKind:
		return &schema{Type: "string"}
	case pathKind:
		return &schema{Type: "string", Pattern: `^[^\x08\t\n\f\r\x1b]+$`}
	case wordKind:
		// Editors offer the first, and the second is all that the reader takes.
		return &schema{AnyOf: []*schema{{Type: "string", Enum: t.words}, {Type: "string", Pattern: "^" + inAnyCase(t.words) + "$"}}}
	case lettersKind:
		return &schema{Type: "string", Pattern: "^" + inAnyCase(t.words) + "*$"}
	case flagKind:
		return &schema{Type: "boolean"}
	case falseKind:
		return &schema{Type: "boolean", Const: new(false)}
	case numberKind:
		if t.max == math.MaxFloat32 {
			return &schema{Type: "number"} // an editor would show the bounds, which nobody meets
		}
		return &schema{Type: "number", Minimum: &t.min, Maximum: &t.max}
	case integerKind:
		return &schema{Type: "integer", Minimum: &t.min, Maximum: &t.max}
	case tableKind:
		return t.tableSchema(at)
	case valuesKind:
		return &schema{Type: "object", AdditionalProperties: new(true)}
	case listKind:
		return &schema{Type: "array", Items: t.of[0].schema(at), MinItems: int(t.min), MaxItems: int(t.max)}
	default:
		return t.choiceSchema(at)
	}
}

func (t *valueType) tableSchema(at string) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, AdditionalProperties: new(false), Required: strings.Fields(t.required)}
	for _, k := range t.keys {
		place := at + "." + k.name
		property := k.typ.schema(place)
		property.Description = descriptions()[describedAs(place)]
		s.Properties[k.name] = property
	}
	return s
}

func (t *valueType) choiceSchema(at string) *schema {
	s := new(schema)
	for _, choice := range t.of {
		one := choice.schema(at)
		if one.AnyOf != nil {
			s.AnyOf = slices.Concat(s.AnyOf, one.AnyOf)
		} else {
			s.AnyOf = append(s.AnyOf, one)
		}
	}
	return s
}

// inAnyCase returns a pattern for one of some words. JSON Schema's have no flags.
func inAnyCase(words []string) string {
	var pattern strings.Builder
	for _, c := range strings.Join(words, "|") {
		if 'a' <= c && c <= 'z' {
			pattern.WriteString("[" + string(c) + string(c-'a'+'A') + "]")
		} else {
			pattern.WriteRune(c)
		}
	}
	return "(" + pattern.String() + ")"
}
