package declare

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// The compiler has refused each annotation that stands in the wrong place. What
// is left to check here is their values.

// checkSpelling refuses a near miss. Any other annotation may be an editor's own.
func (d *declarer) checkSpelling(n notes.Note) {
	key := string(n.Key)
	if len(key) < 2 || key[0] != '@' || notes.Known(n.Key) != nil {
		return
	}
	near := spell.Nearest(key[1:], []string{"default", "range", "color", "varying"})
	if near != "" && len(key) >= len(near) && key[1]|0x20 == near[0] {
		d.Addf(d.placeOf(d.remarks[subject{n.Target, n.Member}]), "unknown annotation %s; did you mean @%s?", key, near)
	}
}

// forgetUnchecked drops the annotations that may be prose, since the module is
// from a compiler that did not read them. It reports whether there were any.
func forgetUnchecked(all map[subject]remarks) (found bool) {
	for _, r := range all {
		for key := range r.notes {
			if known := notes.Known(key); known != nil && known.NeedsCheckedNote() && !r.has(notes.Checked) {
				delete(r.notes, key)
				found = true
			}
		}
	}
	return found
}

func (r remarks) isSet(flag notes.Key) bool { return r.has(flag) && r.notes[flag] != "false" }

// rules returns what annotations say of a value and of the structs in it.
func (d *declarer) rules(name string, t *reflect.Type, r remarks) *values.Rules {
	rules := &values.Rules{Name: name, Source: r.notes[notes.Source], Color: r.isSet("@color"), Members: d.memberRules(t)}
	rules.Bool = r.has(notes.Bool)
	rules.IsLight = rules.Color && srgb.NamesLight(name)
	rules.Default, rules.HasDefault = r.notes["@default"]
	if !r.has("@range") && !r.has("@min") && !r.has("@max") {
		return rules
	}
	ends := []float64{-values.Unlimited, values.Unlimited}
	at := d.placeOf(r)
	if text, ok := r.notes["@range"]; ok && (!parseNumbers(ends, text) || ends[0] > ends[1]) {
		d.Addf(at, "%s: @range takes the least and the greatest value, such as @range 0 1, not %q", name, text)
		return rules
	}
	for i, key := range []notes.Key{"@min", "@max"} {
		if text, ok := r.notes[key]; ok && !parseNumbers(ends[i:i+1], text) {
			d.Addf(at, "%s: %s takes one number, not %q", name, key, text)
			return rules
		}
	}
	if ends[0] > ends[1] {
		d.Addf(at, "%s: its least value, %v, is above its greatest, %v", name, ends[0], ends[1])
		return rules
	}
	rules.Ranged, rules.Min, rules.Max = true, ends[0], ends[1]
	return rules
}

// parseNumbers fills a list from an annotation's value, if that has as many numbers.
func parseNumbers(list []float64, text string) bool {
	words := notes.Words(text)
	if len(words) != len(list) {
		return false
	}
	for i, word := range words {
		number, err := spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 64}.Parse(word)
		if err != nil {
			return false
		}
		list[i] = number.Float()
	}
	return true
}

// memberRules returns the rules of each member of a struct, or of an array's
// struct. It returns nil if nothing in it has a note.
func (d *declarer) memberRules(t *reflect.Type) []*values.Rules {
	for t != nil && t.Kind == reflect.KindArray {
		t = t.Elem
	}
	if t == nil || t.Kind != reflect.KindStruct {
		return nil
	}
	list, done := d.structRules[t.ID]
	if done {
		return list
	}
	for i, m := range t.Members {
		r := d.remarks[subject{t.ID, i}]
		rules := d.rules(memberName(t, i), m.Type, r)
		if r.notes == nil && rules.Members == nil {
			continue
		}
		if list == nil {
			list = make([]*values.Rules, len(t.Members))
		}
		list[i] = rules
	}
	d.structRules[t.ID] = list
	return list
}

func memberName(t *reflect.Type, i int) string { return cmp.Or(t.Members[i].Name, "m"+strconv.Itoa(i)) }

func (d *declarer) addDefaultError(err *values.DefaultError) {
	if err != nil {
		d.Addf(fault.PlaceOf(err.Rules.Source, d.file), "%w", err)
	}
}

// textureDefaults returns the settings that annotations named like a texture's keys give.
func (d *declarer) textureDefaults(name string, r remarks) (settings []Setting) {
	for _, known := range notes.Annotations { // so a key for all axes comes before those for one
		text, ok := r.notes[known.Key]
		if !ok || !known.IsSetting {
			continue
		}
		setting := Setting{string(known.Key[1:]), settingValue(text, known.Form)}
		settings = append(settings, setting)
		if err := d.textures.Check(setting); err != nil {
			d.Addf(d.placeOf(r), "%s: @%w", name, err)
		}
	}
	return settings
}

// settingValue returns an annotation's value as a material file would give it.
func settingValue(text string, form notes.Form) any {
	text = strings.Trim(text, `()" `)
	var number [1]float64
	switch {
	case form == notes.Numbers && parseNumbers(number[:], text):
		return number[0]
	case form != notes.Flag:
	case text == "" || strings.EqualFold(text, "true"):
		return true
	case strings.EqualFold(text, "false"):
		return false
	}
	return text
}
