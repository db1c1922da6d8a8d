package gltffile

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// shape is what the tags of a struct say:
//
//	key      the JSON's name, if it is not the field's with a small first letter
//	need     the property is required
//	default  its value, as JSON, when it is left out
//	oneof    the values that it may have
//	in       the list that it indexes; it is None when it is left out
type shape struct {
	blank  reflect.Value // the defaults
	fields []field       // as in the struct
	byKey  map[string]int
}

type field struct {
	key      string
	isNeeded bool
	list     string
	choices  []string
}

var shapes sync.Map // reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if ok {
		return known.(*shape)
	}
	s := &shape{blank: reflect.New(t).Elem(), byKey: map[string]int{}}
	for i := range t.NumField() {
		declared := t.Field(i)
		f := fieldOf(declared)
		s.fields = append(s.fields, f)
		s.byKey[f.key] = i
		setDefault(s.blank.Field(i), declared)
	}
	shapes.Store(t, s)
	return s
}

func fieldOf(declared reflect.StructField) field {
	f := field{key: declared.Tag.Get("key"), list: declared.Tag.Get("in"), choices: strings.Fields(declared.Tag.Get("oneof"))}
	if f.key == "" {
		f.key = strings.ToLower(declared.Name[:1]) + declared.Name[1:]
	}
	_, f.isNeeded = declared.Tag.Lookup("need")
	return f
}

func setDefault(v reflect.Value, declared reflect.StructField) {
	text := declared.Tag.Get("default")
	switch {
	case text != "":
		err := json.Unmarshal([]byte(text), v.Addr().Interface())
		if err != nil {
			panic("gltffile: the default of " + declared.Name + ": " + err.Error())
		}
	case v.Kind() == reflect.Int && declared.Tag.Get("in") != "":
		v.SetInt(None)
	case v.Kind() == reflect.Struct && v.Type() != uriType:
		v.Set(shapeOf(v.Type()).blank)
	}
}
