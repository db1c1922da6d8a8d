package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

type formatDef struct {
	Name       string `xml:"name,attr"`
	Size       int    `xml:"blockSize,attr"`
	Extent     string `xml:"blockExtent,attr"`
	Components []struct {
		Numeric string `xml:"numericFormat,attr"`
	} `xml:"component"`
}

// formatsFile describes the formats of Vulkan 1.0.
func (g *generator) formatsFile() string {
	var b strings.Builder
	b.WriteString("var formats = [...]FormatInfo{\n0: {Name: \"UNDEFINED\"},\n")
	for _, f := range g.formats {
		if n, err := strconv.Atoi(g.enums[f.Name].Value); err == nil {
			extent := strings.Split(cmp.Or(f.Extent, "1,1"), ",")
			fmt.Fprintf(&b, "%d: {%q, %q, %d, %s, %s},\n",
				n, strings.TrimPrefix(f.Name, "VK_FORMAT_"), f.Components[0].Numeric, f.Size, extent[0], extent[1])
		}
	}
	b.WriteString("}\n")
	return b.String()
}
