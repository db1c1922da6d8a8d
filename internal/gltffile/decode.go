package gltffile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// decoder fills a [Document] from encoding/json's tokens, by the tags that
// shape.go lists. Unlike json.Unmarshal it knows the path of each value, takes 1.0
// for an index as glTF requires, and stops before a small file has made a huge document.
type decoder struct {
	tokens *json.Decoder
	text   []byte
	base   int // where the JSON starts in the file
	path   []step
	room   int // in bytes of document
	// furthest holds, for each list, the greatest index into it.
	furthest map[string]*reference
}

// step is a key, or else an index.
type step struct {
	key   string
	index int
}

type reference struct {
	index int
	path  []step
}

func spellPath(steps []step) string {
	var text strings.Builder
	for _, s := range steps {
		if s.key == "" {
			fmt.Fprintf(&text, "[%d]", s.index)
		} else {
			fmt.Fprintf(&text, ".%.64s", s.key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// decode reads the JSON that starts at an offset in the file.
func (f *File) decode(text []byte, offset int) error {
	d := decoder{tokens: json.NewDecoder(bytes.NewReader(text)), text: text, base: offset, room: maxDocumentBytes, furthest: map[string]*reference{}}
	d.tokens.UseNumber()
	err := d.value(reflect.ValueOf(&f.Document).Elem(), field{isNeeded: true})
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return f.Errorf(spellPath(d.path), "the JSON is cut short")
	}
	if err != nil {
		return f.Errorf(spellPath(d.path), "%w", err)
	}
	// Some exporters pad a .glb's JSON with zeros.
	if len(bytes.Trim(text[d.tokens.InputOffset():], " \t\r\n\x00")) > 0 {
		return f.Errorf("", "there is more after the end of the JSON")
	}
	return f.checkReferences(d.furthest)
}

func (f *File) checkReferences(furthest map[string]*reference) error {
	lengths := map[string]int{
		"scenes": len(f.Scenes), "nodes": len(f.Nodes), "meshes": len(f.Meshes), "skins": len(f.Skins),
		"cameras": len(f.Cameras), "accessors": len(f.Accessors), "bufferViews": len(f.BufferViews),
		"buffers": len(f.Buffers), "materials": len(f.Materials), "textures": len(f.Textures),
		"images": len(f.Images), "samplers": len(f.Samplers), "lights": len(f.Lights()), "variants": len(f.Variants()),
	}
	for _, list := range slices.Sorted(maps.Keys(furthest)) {
		r := furthest[list]
		if r.index >= lengths[list] {
			return f.Errorf(spellPath(r.path), "there is no %s[%d]; the file has %d", list, r.index, lengths[list])
		}
	}
	return nil
}

// value decodes the next value into v. After an error, d.path is its place.
func (d *decoder) value(v reflect.Value, rules field) error {
	start := d.tokens.InputOffset()
	token, err := d.tokens.Token()
	if err != nil {
		return err
	}
	if token == nil && !rules.isNeeded { // some exporters write null for what they leave out
		return nil
	}
	if v.Kind() == reflect.Pointer {
		err := d.spend(v.Type().Elem())
		if err != nil {
			return err
		}
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch token := token.(type) {
	case json.Number:
		if v.Kind() == reflect.Int || v.Kind() == reflect.Float32 {
			return d.number(v, token, rules)
		}
	case string:
		if v.Type() == uriType {
			end := int(d.tokens.InputOffset())
			written := bytes.TrimLeft(d.text[start:end], ": \t\r\n")
			v.Set(reflect.ValueOf(newURI(token, written, d.base+end-len(written))))
			return nil
		}
		if v.Kind() == reflect.String {
			v.SetString(token)
			return rules.allow(token)
		}
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(token)
			return nil
		}
	case json.Delim:
		if token == '[' && (v.Kind() == reflect.Slice || v.Kind() == reflect.Array) {
			return d.list(v, rules)
		}
		if token == '{' && v.Kind() == reflect.Map {
			return d.indexMap(v, rules)
		}
		if token == '{' && v.Kind() == reflect.Struct && v.Type() != uriType {
			return d.object(v)
		}
	}
	return errors.New("it must be " + describe(v.Type()))
}

func describe(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Int:
		return "a whole number, and not negative"
	case t.Kind() == reflect.Float32:
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String || t == uriType:
		return "a string"
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("a list of %d numbers", t.Len())
	case t.Kind() == reflect.Slice:
		return "a list"
	}
	return "an object"
}

func (f field) allow(value string) error {
	if len(f.choices) == 0 || slices.Contains(f.choices, value) {
		return nil
	}
	return fmt.Errorf("%.64q is not one of %s", value, strings.Join(f.choices, ", "))
}

func (d *decoder) number(v reflect.Value, text json.Number, rules field) error {
	n, err := text.Float64()
	if err != nil || math.IsInf(float64(float32(n)), 0) || v.Kind() == reflect.Int && n > math.MaxInt32 {
		return fmt.Errorf("%.32s is too large", text)
	}
	if v.Kind() == reflect.Float32 {
		v.SetFloat(n)
		return nil
	}
	if n < 0 || n != math.Trunc(n) {
		return errors.New("it must be " + describe(v.Type()))
	}
	v.SetInt(int64(n))
	if rules.list != "" {
		d.refer(rules.list, int(n))
	}
	return rules.allow(strconv.Itoa(int(n)))
}

func (d *decoder) refer(list string, index int) {
	r := d.furthest[list]
	if r == nil {
		r = &reference{index: None}
		d.furthest[list] = r
	}
	if index > r.index {
		r.index = index
		r.path = append(r.path[:0], d.path...)
	}
}

// spend takes room for one more value of a type.
func (d *decoder) spend(t reflect.Type) error {
	const least = 64 // so that the number of values, and with it the time, is bounded too
	d.room -= max(int(t.Size()), least)
	if d.room < 0 {
		return fmt.Errorf("the document is over the limit of %d MiB in memory", maxDocumentBytes>>20)
	}
	return nil
}

func (d *decoder) child(at step, v reflect.Value, rules field) error {
	d.path = append(d.path, at)
	err := d.value(v, rules)
	if err == nil {
		d.path = d.path[:len(d.path)-1]
	}
	return err
}

func (d *decoder) list(v reflect.Value, rules field) error {
	rules.isNeeded = true
	n := 0
	for ; d.tokens.More(); n++ {
		if v.Kind() == reflect.Slice {
			err := d.spend(v.Type().Elem())
			if err != nil {
				return err
			}
			v.Grow(1)
			v.SetLen(n + 1)
		}
		if n == v.Len() {
			return errors.New("it must be " + describe(v.Type()))
		}
		err := d.child(step{index: n}, v.Index(n), rules)
		if err != nil {
			return err
		}
	}
	_, err := d.tokens.Token()
	if err == nil && v.Kind() == reflect.Array && n < v.Len() {
		return errors.New("it must be " + describe(v.Type()))
	}
	return err
}

// eachKey calls read, which must consume a value, for each key of an object that has been opened.
func (d *decoder) eachKey(read func(key string) error) error {
	for d.tokens.More() {
		token, err := d.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		err = read(key)
		if err != nil {
			return err
		}
	}
	_, err := d.tokens.Token()
	return err
}

func (d *decoder) indexMap(v reflect.Value, rules field) error {
	rules.isNeeded = true
	indices := map[string]int{}
	v.Set(reflect.ValueOf(indices))
	return d.eachKey(func(key string) error {
		err := d.spend(reflect.TypeFor[[256]byte]()) // a map's first entry costs this much
		if err != nil {
			return err
		}
		var index int
		err = d.child(step{key: key}, reflect.ValueOf(&index).Elem(), rules)
		indices[key] = index
		return err
	})
}

// ignored is a value that is checked and dropped.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

func (d *decoder) object(v reflect.Value) error {
	s := shapeOf(v.Type())
	v.Set(s.blank)
	var seen uint64
	err := d.eachKey(func(key string) error {
		i, isKnown := s.byKey[key]
		if !isKnown {
			return errors.Join(d.tokens.Decode(new(ignored)), d.spend(reflect.TypeFor[ignored]()))
		}
		if seen&(1<<i) != 0 {
			return fmt.Errorf("%q is given twice", key)
		}
		seen |= 1 << i
		return d.child(step{key: key}, v.Field(i), s.fields[i])
	})
	if err != nil {
		return err
	}
	for i, f := range s.fields {
		if f.isNeeded && seen&(1<<i) == 0 {
			return fmt.Errorf("%q is missing", f.key)
		}
	}
	return nil
}
