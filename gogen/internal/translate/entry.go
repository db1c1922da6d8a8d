package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// stageSuffixes are the stages that run on a CPU, by their usual file extension.
var stageSuffixes = map[spirv.ExecutionModel]string{
	spirv.ExecutionModelVertex: "Vert", spirv.ExecutionModelFragment: "Frag", spirv.ExecutionModelGLCompute: "Comp",
	spirv.ExecutionModelTessellationControl: "Tesc", spirv.ExecutionModelTessellationEvaluation: "Tese", spirv.ExecutionModelGeometry: "Geom",
}

func (m *module) writeEntryPoint(in spirv.Inst) {
	stage, id := spirv.ExecutionModel(in[1]), in.ID(2)
	entryName, next := in.Text(3)
	suffix, ok := stageSuffixes[stage]
	if spirv.ExecutionModelRayGenerationKHR <= stage && stage <= spirv.ExecutionModelCallableKHR {
		fail("ray tracing (the %v stage) cannot run on a CPU", stage)
	} else if !ok {
		fail("the %v stage cannot run on a CPU", stage)
	}
	name := strings.TrimSuffix(m.stem, suffix)
	if entryName != "main" {
		name += naming.Exported(entryName, "")
	}
	name += suffix

	p := m.newProgram()
	p.compute = stage == spirv.ExecutionModelGLCompute
	p.quads = stage == spirv.ExecutionModelFragment && m.function(id).behaviour&differentiates != 0
	if p.compute && m.function(id).behaviour&differentiates != 0 {
		fail("derivatives in a compute shader cannot run on a CPU")
	}
	var listed []spirv.ID
	for word := next; word < len(in); word++ {
		if u := m.uses[in.ID(word)]; u != nil && (u.class == spirv.StorageClassInput || u.class == spirv.StorageClassOutput) &&
			m.spv.Def(in.ID(word)).Op() == spirv.OpVariable && !m.has(u.id, spirv.DecorationBuiltIn) {
			listed = append(listed, u.id)
		}
	}
	called, _ := m.reach([]spirv.ID{id})
	initialisers := slices.DeleteFunc(slices.Clone(m.initialise), func(id spirv.ID) bool { return called[id] })
	p.layOut(append([]spirv.ID{id}, initialisers...), listed, name, name+"Shader")
	if p.readsAttachments && p.fragCoord == nil {
		name := p.members.Claim("FragCoord")
		p.addField(inputFields, "%s [4]float32", name)
		p.fragCoord = p.state(name)
	}
	if p.quads {
		p.addField(hiddenFields, "lane *cpu.Lane")
	} else if p.compute {
		p.sharedName = p.scope.Claim(naming.Unexported(p.typeName, "") + "Shared")
		p.addField(hiddenFields, "invocation *cpu.Invocation\nshared *%s", p.sharedName)
	}
	p.declareStruct(fmt.Sprintf("// %s is the %v entry point %s of %s.\n// Use one from one goroutine at a time. Copies share their buffers and images.\n",
		p.typeName, stage, naming.Comment(entryName), m.source), initialisers)

	b := p.newBody(&function{method: true})
	b.callOwn("bind", p.buffers != nil && !p.compute)
	b.clearDiscard()
	b.callOwn("start", p.hasStart)
	b.callAlone(id)
	run := &goir.Func{Receiver: p.receiver, Name: "Invoke", Body: b.out}
	if p.compute {
		run.Name = "run"
		p.helpers = append(p.helpers, run.Source(p.scope))
		p.writeDispatch(m.workgroupSize(id))
		return
	}
	p.api = append(p.api, "// Invoke runs one invocation.\n"+run.Source(p.scope))
	if stage == spirv.ExecutionModelFragment {
		p.writeQuads()
	}
}

// workgroupSize leaves the rules for it to package reflect.
func (m *module) workgroupSize(id spirv.ID) [3]uint32 {
	const maxInvocations = 1 << 16
	module, err := reflect.Of(m.spv)
	if err != nil {
		fail("%s", strings.TrimPrefix(err.Error(), m.spv.Name()+": "))
	}
	for _, entry := range module.EntryPoints {
		if size := entry.WorkgroupSize; entry.Function == id && entry.Stage == reflect.StageCompute {
			if n := float64(size[0]) * float64(size[1]) * float64(size[2]); n >= 1 && n <= maxInvocations {
				return size
			}
		}
	}
	fail("a workgroup must have from 1 to %d invocations", maxInvocations)
	return [3]uint32{}
}

func (p *program) writeDispatch(size [3]uint32) {
	bind := ""
	if p.buffers != nil {
		bind = "s.bind()\n"
	}
	p.api = append(p.api, fmt.Sprintf(`// Dispatch runs x × y × z workgroups of %[3]d × %[4]d × %[5]d invocations, in parallel.
func (s *%[1]s) Dispatch(x, y, z int) {
%[7]sgrid := cpu.Grid{Groups: [3]int{x, y, z}, Size: [3]uint32{%[3]d, %[4]d, %[5]d}, Barriers: %[6]t}
cpu.Dispatch(s, grid, func(s *%[1]s, invocation *cpu.Invocation, memory *%[2]s) {
s.invocation, s.shared = invocation, memory
s.run()
})
}
`, p.typeName, p.sharedName, size[0], size[1], size[2], p.behaviour&waits != 0, bind))
	p.helpers = append(p.helpers, fmt.Sprintf("type %s struct {%s}\n", p.sharedName, strings.Join(p.groups[sharedFields], "\n")))
}

func (p *program) writeQuads() {
	body := "for i := range quads {\nfor lane := range 4 {\nquads[i][lane].Invoke()\n}\n}"
	if p.quads {
		body = fmt.Sprintf("cpu.Quads(quads, func(s *%s, lane *cpu.Lane) {\ns.lane = lane\ns.Invoke()\ns.lane = nil\n})", p.typeName)
	}
	p.api = append(p.api, fmt.Sprintf(`// %s runs 2×2 quads of fragments: top left, top right, bottom left,
// bottom right. Unlike a lone Invoke, it gives them derivatives and mipmaps.
func %[1]s(quads [][4]%s) {
%s
}
`, p.scope.Claim("Invoke"+p.typeName+"Quads"), p.typeName, body))
}
