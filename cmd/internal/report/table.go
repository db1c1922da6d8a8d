package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// WriteTable writes the report for a person to read.
func (m *Module) WriteTable(out io.Writer) error {
	p := &printer{out: bufio.NewWriter(out)}
	fmt.Fprintln(p.out, plain(m.Name))
	for i := range m.EntryPoints {
		p.entryPoint(&m.EntryPoints[i])
	}
	p.bindings(m.Bindings)
	for _, b := range m.Bindings {
		if b.Block != nil {
			p.structure(fmt.Sprintf("Set %d binding %d: ", b.Set, b.Binding), b.Block, "")
		}
	}
	for _, b := range m.PushConstants {
		p.structure("Push constants: ", &b.Block, notes(fmt.Sprintf(" (range: offset %d, size %d", b.Offset, b.Size), when(!b.Used, "unused"))+")")
	}
	for _, key := range m.structOrder {
		p.structure("Struct ", new(m.Structs[key]), "")
	}
	for _, c := range m.Constants {
		p.row(c.ID, c.Name, c.Type, c.Default, when(c.Value != c.Default, "set to "+c.Value.String()))
	}
	p.table("Specialisation constants", "id", "name", "type", "default", "")
	if len(m.EntryPoints) == 0 {
		p.needs(m.Needs)
		p.table("Needs")
	}
	return p.out.Flush()
}

// printer gathers rows, and then writes them as a table.
type printer struct {
	out  *bufio.Writer
	rows [][]string
}

func (p *printer) row(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = plain(fmt.Sprint(cell))
	}
	p.rows = append(p.rows, row)
}

// plain keeps a name from the module from moving the cursor or ending the line.
func plain(text string) string {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// widestColumn keeps one long name from padding every other row.
const widestColumn = 48

// table writes the rows, if there are any, under a title and a header.
func (p *printer) table(title string, header ...string) {
	if len(p.rows) == 0 {
		return
	}
	if title != "" {
		p.title(title)
	}
	if header != nil {
		p.rows = slices.Insert(p.rows, 0, header)
	}
	widths := make([]int, len(p.rows[0]))
	for _, row := range p.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), widestColumn))
		}
	}
	for _, row := range p.rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "  %-*s", widths[i], cell)
		}
		fmt.Fprintln(p.out, strings.TrimRight(line.String(), " "))
	}
	p.rows = p.rows[:0]
}

func (p *printer) title(text string) { fmt.Fprintf(p.out, "\n%s\n", plain(text)) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func notes(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), ", ")
}

func (p *printer) entryPoint(e *EntryPoint) {
	p.title(fmt.Sprintf("Entry point %q, %s", e.Name, e.Stage))
	if size := e.WorkgroupSize; size != nil {
		p.row("workgroup", notes(fmt.Sprintf("%d x %d x %d", size[0], size[1], size[2]), when(e.WorkgroupSizing != "fixed", "specialised")))
	}
	for _, m := range e.Modes {
		if m.Name != "LocalSize" && m.Name != "LocalSizeId" {
			p.row("mode", m.Name+" "+strings.Trim(fmt.Sprint(m.Operands), "[]"))
		}
	}
	for _, d := range e.Layout {
		p.row("uses", notes(fmt.Sprintf("set %d binding %d: %s", d.Set, d.Binding, d.Type), when(d.Count != 1, "count "+d.Count.String()),
			d.Access, when(d.Size != 0, fmt.Sprint(d.Size, " bytes"))))
	}
	if r := e.PushRange; r != nil {
		p.row("uses", fmt.Sprintf("push constants: offset %d, size %d", r.Offset, r.Size))
	}
	p.needs(e.Needs)
	p.table("")
	p.variables(e.Inputs, "")
	p.table("  Inputs", "location", "name", "type", "format", "")
	for _, a := range e.Attributes {
		p.row(a.Location, a.Name, a.Format, a.Size)
	}
	if len(p.rows) > 0 && e.attributesDiffer() {
		p.table("  Vertex attributes", "location", "name", "format", "size")
	}
	p.rows = p.rows[:0]
	p.variables(e.Outputs, "")
	p.table("  Outputs", "location", "name", "type", "format", "")
}

// attributesDiffer reports whether the vertex attributes say more than the inputs do.
func (e *EntryPoint) attributesDiffer() bool {
	return slices.ContainsFunc(e.Inputs, func(v Variable) bool { return v.Locations > 1 || v.Component != 0 })
}

func (p *printer) needs(needs []Need) {
	for _, n := range needs {
		p.row("device", n.text)
	}
}

func (p *printer) variables(variables []Variable, indent string) {
	order := func(v Variable) int64 {
		if v.Location == nil {
			return 1 << 40
		}
		return int64(*v.Location)<<8 + int64(v.Component)
	}
	for _, v := range slices.SortedStableFunc(slices.Values(variables), func(a, b Variable) int { return cmp.Compare(order(a), order(b)) }) {
		place := cmp.Or(v.BuiltIn, "-")
		if v.Location != nil {
			place = fmt.Sprint(*v.Location) + when(v.Locations > 1, fmt.Sprint("-", *v.Location+v.Locations-1))
		}
		p.row(place, indent+cmp.Or(v.Name, "-"), v.Type, v.Format, notes(v.Semantic, v.Qualifiers,
			when(v.Component != 0, fmt.Sprint("component ", v.Component)), when(v.Index != 0, fmt.Sprint("index ", v.Index)),
			when(v.Arrayed, "arrayed"), when(v.Optional, "optional"), when(v.Default != "", "default "+v.Default),
			when(!v.Used && indent == "", "unused")))
		p.variables(v.Members, "  ")
	}
}

func (p *printer) bindings(bindings []Binding) {
	for _, b := range bindings {
		remarks := []string{when(!b.Used, "unused"), when(b.Sizing == "specialized", "specialised count"), b.UserType}
		if b.Image != nil {
			remarks = append(remarks, b.Image.Format)
		}
		if b.AttachmentIndex != nil {
			remarks = append(remarks, fmt.Sprint("attachment ", *b.AttachmentIndex))
		}
		if c := b.Counter; c != nil {
			remarks = append(remarks, fmt.Sprintf("counter at set %d binding %d", c.Set, c.Binding))
		}
		p.row(b.Set, b.Binding, b.Type, b.Count, b.Access, cmp.Or(b.Name, "-"), b.Declared, notes(remarks...))
	}
	p.table("Bindings", "set", "binding", "descriptor", "count", "access", "name", "type", "")
}

func (p *printer) structure(before string, s *Struct, after string) {
	for _, m := range s.Members {
		var strides []string
		specialized := false
		for _, a := range m.Arrays {
			strides, specialized = append(strides, fmt.Sprint(a.Stride)), specialized || a.Sizing == "specialized"
		}
		p.row(m.Offset, m.Size, cmp.Or(m.Name, "-"), m.Type, notes(
			when(strides != nil, "stride "+strings.Join(strides, " x ")), when(specialized, "specialised length"),
			when(m.MatrixStride != 0, fmt.Sprint("matrix stride ", m.MatrixStride)), when(m.RowMajor, "row-major"), m.Access))
	}
	p.table(fmt.Sprintf("%s%s, %d bytes%s", before, s.label, s.Size, after), "offset", "size", "name", "type", "")
}
