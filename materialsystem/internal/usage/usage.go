// Package usage reads and writes usage lists: which materials have been bound in
// which passes. It is a stored format, which docs/reload.md describes.
package usage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
)

const (
	format   = "sinter-usage"
	version  = 1
	maxBytes = 64 << 20
)

// Source is how to make a material again: from its file, or else from the text of one.
type Source struct {
	File string `json:"file,omitempty"`
	TOML string `json:"toml,omitempty"`
}

// Entry is one material of a list.
type Entry struct {
	Source
	Passes []string `json:"passes"`
}

type stored struct {
	Format    string  `json:"format"`
	Version   int     `json:"version"`
	Materials []Entry `json:"materials"`
}

// List holds the passes that each material has been bound in.
type List map[Source]map[string]bool

// Add records one use.
func (l List) Add(material Source, pass string) {
	if l[material] == nil {
		l[material] = map[string]bool{}
	}
	l[material][pass] = true
}

// Encode returns the stored form. Equal lists give equal bytes.
func (l List) Encode() []byte {
	file := stored{Format: format, Version: version, Materials: []Entry{}}
	for material, passes := range l {
		file.Materials = append(file.Materials, Entry{material, slices.Sorted(maps.Keys(passes))})
	}
	slices.SortFunc(file.Materials, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.TOML, b.TOML))
	})
	data, _ := json.MarshalIndent(file, "", "  ") // it holds only strings and numbers
	return append(data, '\n')
}

// Parse reads the stored form.
func Parse(data []byte) ([]Entry, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxBytes>>20)
	}
	text, err := unicode.UTF8BOM.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	var file stored
	err = json.Unmarshal(text, &file)
	switch {
	case file.Format == format && file.Version > version: // which may well fail to decode
		return nil, fmt.Errorf("it has version %d, and this release reads up to %d", file.Version, version)
	case err != nil:
		return nil, err
	case file.Format != format || file.Version < 1:
		return nil, errors.New("it is not one that Usage wrote")
	}
	return file.Materials, nil
}
