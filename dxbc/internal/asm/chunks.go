package asm

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/dxbc/internal/container"
)

// chunks holds the fields of each directive:
//
//	#input, #output, #patch   SEMANTIC INDEX REGISTER.MASK float|int|uint [SYSTEM_VALUE]
//	#bind                     NAME b|t|s|u NUMBER
//	#var                      NAME OFFSET SIZE TYPE [DEFAULT...], in the last buffer bound
//	#param                    NAME TYPE in|out|inout INPUT OUTPUT, the first for the result
//
// A TYPE is as float3, int2[4], row_float4x3, or {a:0:float3;b:16:float}[2] for structs.
type chunks struct {
	signatures map[string][][]string
	bindings   [][]string
	variables  map[string][][]string // by buffer
	parameters [][]string
}

func (c *chunks) directive(fields []string) {
	if c.signatures == nil {
		c.signatures, c.variables = map[string][][]string{}, map[string][][]string{}
	}
	switch kind, fields := fields[0], fields[1:]; kind {
	case "bind":
		c.bindings = append(c.bindings, fields)
	case "var":
		buffer := c.bindings[len(c.bindings)-1][0]
		c.variables[buffer] = append(c.variables[buffer], fields)
	case "param":
		c.parameters = append(c.parameters, fields)
	default:
		c.signatures[kind] = append(c.signatures[kind], fields)
	}
}

// blob is a chunk's data, whose parts refer to each other by offset.
type blob struct{ data []byte }

func (b *blob) add(words ...uint32) (offset uint32) {
	offset = uint32(len(b.data))
	b.data, _ = binary.Append(b.data, binary.LittleEndian, words)
	return offset
}

func (b *blob) text(text string) (offset uint32) {
	offset = uint32(len(b.data))
	b.data = append(append(b.data, text...), make([]byte, 4-len(text)%4)...)
	return offset
}

func (b *blob) put(offset uint32, words ...uint32) {
	_, _ = binary.Encode(b.data[offset:], binary.LittleEndian, words)
}

// table returns a chunk that starts with a count and its entries, as entry makes them.
func table(rows [][]string, entryWords int, entry func(b *blob, fields []string) []uint32) []byte {
	b := new(blob)
	b.add(uint32(len(rows)), 8)
	b.add(make([]uint32, entryWords*len(rows))...)
	for i, fields := range rows {
		b.put(uint32(8+4*entryWords*i), entry(b, fields)...)
	}
	return b.data
}

func element(b *blob, fields []string) []uint32 {
	register, letters, _ := strings.Cut(fields[2], ".")
	typ := uint32(slices.Index([]string{"", "uint", "int", "float"}, fields[3]))
	return []uint32{b.text(fields[0]), number(fields[1]), number(append(fields, "0")[4]), typ, number(register), maskOf(letters)}
}

var typeSyntax = regexp.MustCompile(`^(?:\{(.*)\}|(row_)?(void|bool|int|float|uint|double)(\d)?(?:x(\d))?)(?:\[(\d+)\])?$`)

func typeOf(text string) (t container.Type, members []string) {
	match := typeSyntax.FindStringSubmatch(text)
	t.Elements = number("0" + match[6])
	if match[1] != "" {
		t.Class = container.StructClass
		return t, strings.Split(match[1], ";")
	}
	t.Scalar = map[string]container.Scalar{"bool": container.Bool, "int": container.Int, "float": container.Float, "uint": container.Uint, "double": 39}[match[3]]
	t.Class, t.Rows, t.Columns = container.VectorClass, 1, max(number("0"+match[4]), 1)
	if match[5] != "" {
		t.Class, t.Rows, t.Columns = container.ColumnMatrix, t.Columns, number(match[5])
	}
	if match[2] != "" {
		t.Class = container.RowMatrix
	}
	return t, nil
}

func (b *blob) addType(text string) (offset uint32) {
	t, members := typeOf(text)
	var entries []uint32
	for _, member := range members {
		parts := strings.Split(member, ":")
		entries = append(entries, b.text(parts[0]), b.addType(parts[2]), number(parts[1]))
	}
	return b.add(uint32(t.Class)|uint32(t.Scalar)<<16, t.Rows|t.Columns<<16, t.Elements|uint32(len(members))<<16, b.add(entries...))
}

func parameter(b *blob, fields []string) []uint32 {
	t, _ := typeOf(fields[1])
	direction := uint32(slices.Index([]string{"", "in", "out", "inout"}, fields[2]))
	return []uint32{b.text(fields[0]), 0, uint32(t.Scalar), uint32(t.Class), t.Rows, t.Columns, 0, direction, number(fields[3]), 0, number(fields[4]), 0}
}

func (c *chunks) definitions() []byte {
	b := new(blob)
	b.add(make([]uint32, 7)...)
	var bindings, buffers []uint32
	for _, fields := range c.bindings {
		name := b.text(fields[0])
		bindings = append(bindings, name, uint32(strings.Index("b?tsu", fields[1])), 0, 0, 0, number(fields[2]), 1, 0)
		var variables []uint32
		for _, v := range c.variables[fields[0]] {
			var initial uint32
			if len(v) > 4 {
				initial = b.add()
				for _, text := range v[4:] {
					b.add(number(text))
				}
			}
			variables = append(variables, b.text(v[0]), number(v[1]), number(v[2]), 2, b.addType(v[3]), initial)
		}
		if fields[1] == "b" {
			buffers = append(buffers, name, uint32(len(variables)/6), b.add(variables...), 0, 0, 0)
		}
	}
	buffersAt, bindingsAt := b.add(buffers...), b.add(bindings...)
	b.put(0, uint32(len(buffers)/6), buffersAt, uint32(len(bindings)/8), bindingsAt, 0x400)
	return b.data
}

type chunk struct {
	tag  string
	data []byte
}

func (a *assembler) file() []byte {
	a.code[1] = uint32(len(a.code))
	code := new(blob)
	code.add(a.code...)
	all := []chunk{{"ISGN", table(a.signatures["input"], 6, element)}, {"OSGN", table(a.signatures["output"], 6, element)}}
	if a.signatures["patch"] != nil {
		all = append(all, chunk{"PCSG", table(a.signatures["patch"], 6, element)})
	}
	if a.bindings != nil {
		all = append(all, chunk{"RDEF", a.definitions()})
	}
	all = append(all, chunk{"SHEX", code.data})
	if a.parameters != nil {
		all = []chunk{{"LIBF", wrap(append(all[2:], chunk{"LFS0", table(a.parameters, 12, parameter)}))}}
	}
	return wrap(all)
}

func wrap(all []chunk) []byte {
	b := &blob{data: []byte(container.Magic)}
	b.add(0, 0, 0, 0, 1, 0, uint32(len(all)))
	offsets := b.add(make([]uint32, len(all))...)
	for i, c := range all {
		b.put(offsets+4*uint32(i), b.add())
		b.add(binary.LittleEndian.Uint32([]byte(c.tag)), uint32(len(c.data)))
		b.data = append(b.data, c.data...)
	}
	b.put(24, uint32(len(b.data)))
	sum := new(container.Summer).Sum(b.data)
	copy(b.data[4:], sum[:])
	return b.data
}
