package main

import (
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
)

var plainKinds = map[string]string{
	"IdRef": "ID", "IdScope": "ID", "IdMemorySemantics": "ID", "IdResultType": "ResultType", "IdResult": "Result",
	"LiteralInteger": "Literal", "LiteralFloat": "Literal", "LiteralString": "String",
	"LiteralContextDependentNumber": "Number", "LiteralExtInstInteger": "ExtInst", "LiteralSpecConstantOpInteger": "SpecOp",
	"PairLiteralIntegerIdRef": "PairLiteralID", "PairIdRefLiteralInteger": "PairIDLiteral", "PairIdRefIdRef": "PairIDID",
}

// extSets gives each set's import name and grammar file. Non-semantic sets
// need no entry, since they take only ids.
var extSets = [][2]string{
	{"GLSL.std.450", "glsl.std.450"},
	{"OpenCL.std", "opencl.std.100"},
	{"OpenCL.DebugInfo.100", "opencl.debuginfo.100"},
	{"DebugInfo", "debuginfo"},
	{"SPV_AMD_gcn_shader", "spv-amd-gcn-shader"},
	{"SPV_AMD_shader_ballot", "spv-amd-shader-ballot"},
	{"SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter"},
	{"SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax"},
	{"TOSA.001000.1", "tosa.001000.1"},
	{"Arm.MotionEngine.100", "arm.motion-engine.100"},
}

type tables struct {
	*source
	enums        map[string]kind
	capabilities map[string]uint32

	names, operands, enabling, extensions *pool
}

func writeTables(core *grammar, headers string) *source {
	t := tables{newSource("grammar", core), map[string]kind{}, map[string]uint32{}, new(pool), new(pool), new(pool), new(pool)}
	enums := slices.DeleteFunc(slices.Clone(core.Kinds), func(k kind) bool { return !k.isEnum() })
	t.line("// The enum kinds.\nconst (")
	for i, k := range enums {
		t.enums[k.Name] = k
		t.line("Kind%s = firstEnum + %d", k.Name, i)
	}
	t.line(")\n")
	for _, c := range t.enums["Capability"].Enumerants {
		for _, name := range append(c.Aliases, c.name()) {
			t.capabilities[name] = c.value()
		}
	}

	t.line("var hasParameters = [%d]bool{", len(enums))
	for i, k := range enums {
		if k.hasParameters() {
			t.line("%d: true,", i)
		}
	}
	t.line("}\n\nvar enums = [...]enum{")
	for _, k := range enums {
		t.line("{%q, %t, []Entry{", k.Name, k.Category == "BitEnum")
		t.entries(k.Enumerants, nil)
		t.line("}},")
	}
	t.line("}\n\nvar instructions = [...]Entry{")
	t.entries(core.Instructions, nil)
	t.line("}\n\nvar shapes = [...]Shape{")
	for _, in := range core.Instructions {
		t.shape(in)
	}
	t.line("}\n\nvar extSets = [...]ExtSet{")
	for _, set := range extSets {
		g := load(headers, "extinst."+set[1])
		onlyIDs := !slices.ContainsFunc(g.Instructions, func(in entry) bool {
			return slices.ContainsFunc(in.Operands, func(o operand) bool { return o.Kind != "IdRef" })
		})
		t.line("{%q, %t, []Entry{", set[0], onlyIDs)
		t.entries(g.Instructions, g.Kinds)
		t.line("}},")
	}
	t.line("}")
	t.array("allOperands", "Operand", t.operands)
	t.array("allCapabilities", "uint32", t.enabling)
	t.array("allExtensions", "string", t.extensions)
	t.line("\nconst allNames = \"\" +")
	for letters := range slices.Chunk(t.names.items, 120) {
		t.line("%q +", strings.Join(letters, ""))
	}
	t.line(`""`)
	return t.source
}

// entries writes a table. An extended set's own enums take only literals as
// parameters, so they are written as literals.
func (t tables) entries(entries []entry, local []kind) {
	for _, e := range entries {
		var operands, capabilities []string
		for _, o := range slices.Concat(e.Operands, e.Parameters) {
			name, plain := plainKinds[o.Kind]
			if i := slices.IndexFunc(local, func(k kind) bool { return k.Name == o.Kind }); i >= 0 {
				name = "Literal"
			} else if !plain {
				name = o.Kind
			}
			count := map[string]string{"": "One", "?": "Optional", "*": "Any"}[o.Quantifier]
			operands = append(operands, fmt.Sprintf("{Kind%s, %s}", name, count))
		}
		for _, c := range e.Capabilities {
			value, ok := t.capabilities[c]
			if !ok {
				log.Fatalf("%s: unknown capability %s", e.name(), c)
			}
			capabilities = append(capabilities, fmt.Sprint(value))
		}
		var extensions []string
		for _, name := range e.Extensions {
			extensions = append(extensions, strconv.Quote(name))
		}
		t.line("{%d, %s, %s, %s, %s, %s}, // %s", e.value(), version(e.Version), t.names.add(strings.Split(e.name(), "")),
			t.operands.add(operands), t.enabling.add(capabilities), t.extensions.add(extensions), e.name())
	}
}

// pool is a table whose runs the entries share.
type pool struct {
	items []string
	runs  [][]string // each distinct one, in order
	known map[string]string
}

// add returns the source of a run that holds items.
func (p *pool) add(items []string) string {
	key := strings.Join(items, " ")
	if p.known == nil {
		p.known = map[string]string{"": "run{}"}
	}
	if p.known[key] == "" {
		p.known[key] = fmt.Sprintf("run{%d, %d}", len(p.items), len(p.items)+len(items))
		p.items, p.runs = append(p.items, items...), append(p.runs, items)
	}
	return p.known[key]
}

func (t tables) array(name, elem string, p *pool) {
	t.line("\nvar %s = [...]%s{", name, elem)
	for _, items := range p.runs {
		t.line("%s,", strings.Join(items, ", "))
	}
	t.line("}")
}

func version(text string) string {
	switch text {
	case "None":
		return "Never"
	case "":
		return "0x10000"
	}
	return "0x" + strings.Replace(text, ".", "0", 1) + "00"
}

func (t tables) shape(in entry) {
	ids, fixed, result := 0, 1, 0
	rest := in.Operands
	for ; len(rest) > 0 && rest[0].Quantifier == ""; rest = rest[1:] {
		kind := plainKinds[rest[0].Kind]
		if enum, ok := t.enums[rest[0].Kind]; ok && !enum.hasParameters() {
			kind = "Literal"
		}
		if kind == "Result" {
			result = fixed
		}
		if kind == "ID" || kind == "ResultType" || kind == "Result" {
			ids |= 1 << fixed
		} else if kind != "Literal" {
			break
		}
		fixed++
	}
	t.line("%d: {%#x, %d, %d, Tail%s, %s}, // %s", in.Opcode, ids, fixed, result, tail(in, rest), place(in), in.Opname)
}

func tail(in entry, rest []operand) string {
	if len(rest) == 0 {
		return "None"
	}
	if rest[0].Kind == "LiteralExtInstInteger" {
		return "ExtInst"
	}
	if in.Opname == "OpDecorate" || in.Opname == "OpMemberDecorate" {
		return "Decoration"
	}
	quick := map[operand]string{
		{"IdRef", "*"}: "IDs", {"LiteralInteger", "*"}: "Literals",
		{"PairLiteralIntegerIdRef", "*"}: "Cases", {"LoopControl", ""}: "Mask",
		{"LiteralString", ""}: "String", {"LiteralContextDependentNumber", ""}: "Number",
	}
	if name, ok := quick[rest[0]]; ok && len(rest) == 1 {
		return name
	}
	if rest[0].Quantifier != "" {
		return "Optional"
	}
	return "Walk"
}

func place(in entry) string {
	name := strings.TrimPrefix(in.Opname, "Op")
	switch name {
	case "Capability", "ConditionalCapabilityINTEL":
		return "Capabilities"
	case "Extension", "ConditionalExtensionINTEL":
		return "Extensions"
	case "ExtInstImport":
		return "Imports"
	case "MemoryModel", "SamplerImageAddressingModeNV":
		return "MemoryModel"
	case "EntryPoint", "ConditionalEntryPointINTEL":
		return "EntryPoints"
	case "ExecutionMode", "ExecutionModeId":
		return "ExecutionModes"
	case "String", "Source", "SourceContinued", "SourceExtension":
		return "Sources"
	case "Name", "MemberName":
		return "Names"
	case "ModuleProcessed":
		return "Processes"
	case "Variable", "UntypedVariableKHR", "Undef", "PoisonKHR", "Line", "NoLine", "ExtInst", "ExtInstWithForwardRefsKHR":
		return "GlobalsOrFunctions"
	case "Function", "FunctionEnd":
		return "FunctionBoundary"
	}
	if in.Class == "Annotation" {
		return "Annotations"
	}
	if strings.HasPrefix(name, "Type") || strings.HasPrefix(name, "Constant") || strings.HasPrefix(name, "SpecConstant") {
		return "Globals"
	}
	return "Functions"
}
