package pipelines

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

func (p *Pass) attributeAt(location uint32) vulkan.VertexAttribute {
	if location >= vulkan.MaxVertexAttributes {
		return vulkan.VertexAttribute{}
	}
	return p.desc.Vertex.Attributes[location]
}

// supplies reports whether the vertex layout has an optional input. One with a
// semantic takes only an attribute of that name, so that a template can gain
// inputs at locations which a host already uses for something else.
func (p *Pass) supplies(input *reflect.Variable) bool {
	attribute := p.attributeAt(input.Location)
	return attribute.Format != 0 && (input.Semantic == "" || strings.EqualFold(input.Semantic, attribute.Semantic))
}

// isInstanceSemantic reports whether it marks an input that a table cannot do without.
func isInstanceSemantic(semantic string) bool {
	return strings.HasPrefix(strings.ToUpper(semantic), "INSTANCE_")
}

// checkInstanceInputs refuses to draw every object at the origin, or from row 0.
func (p *Pass) checkInstanceInputs(program *Program, linked *material.Pass) error {
	for i := range linked.Inputs {
		input := &linked.Inputs[i]
		isNeeded := program.Table.HasRows() && isInstanceSemantic(input.Semantic)
		if isNeeded && !p.supplies(input) {
			return fmt.Errorf("to draw from a table, the vertex layout needs an attribute with the Semantic %q at location %d", input.Semantic, input.Location)
		}
	}
	return nil
}

// vertexFor returns the part of the vertex layout that a material reads, so that
// meshes which differ only in the rest share a pipeline. It also identifies the
// defaults that stand in for what the layout lacks.
func (p *Pass) vertexFor(linked *material.Pass) (read vulkan.VertexLayout, defaults shared.Digest) {
	var taken []byte
	for i := range linked.Inputs {
		input := &linked.Inputs[i]
		if input.Optional && !p.supplies(input) {
			taken = shared.AppendWords(taken, uint64(input.Location), uint64(input.Component))
			for _, value := range input.Default {
				taken = shared.AppendWords(taken, value.Bits)
			}
			continue
		}
		end := min(input.Location+input.Locations, vulkan.MaxVertexAttributes)
		for location := input.Location; location < end; location++ {
			attribute := p.desc.Vertex.Attributes[location]
			attribute.Semantic = ""
			read.Attributes[location] = attribute
			if attribute.Buffer < vulkan.MaxVertexBuffers {
				read.Buffers[attribute.Buffer] = p.desc.Vertex.Buffers[attribute.Buffer]
			}
		}
	}
	return read, shared.DigestOf(taken)
}

// buffersFor has a bit for each vertex buffer that a material reads.
func (p *Pass) buffersFor(linked *material.Pass) (buffers uint16) {
	read, _ := p.vertexFor(linked)
	for _, attribute := range read.Attributes {
		if attribute.Format != 0 {
			buffers |= 1 << attribute.Buffer
		}
	}
	return buffers
}

// Vertex returns the pass's vertex layout, which the caller must not change.
func (p *Pass) Vertex() *vulkan.VertexLayout { return &p.desc.Vertex }

// warnOfSemantics reports, once for a pass, an attribute that a material would read
// if it were named, or named rightly. It cannot refuse: the attribute may be unrelated.
func (p *Pass) warnOfSemantics(linked *material.Pass) {
	for i := range linked.Inputs {
		input := &linked.Inputs[i]
		attribute := p.attributeAt(input.Location)
		if !input.Optional || attribute.Format == 0 || p.supplies(input) {
			continue
		}
		isDoubtful := attribute.Semantic == "" || spell.Nearest(attribute.Semantic, []string{input.Semantic}) != ""
		if isDoubtful && !p.warnedOfSemantic.Swap(true) {
			p.registry.device.Logger().Warn("an input takes its default, because the attribute at its location does not have its Semantic",
				"pass", p.desc.Name, "location", input.Location, "wanted", input.Semantic, "given", attribute.Semantic)
		}
	}
}
