package main

import (
	"fmt"
	"slices"
	"strings"
)

// cTypes maps Go scalars to the C types that carry them.
var cTypes = map[string]string{
	"uint32": "uint32_t", "int32": "int32_t", "uint64": "uint64_t", "uintptr": "uintptr_t", "float32": "float", "Result": "int32_t",
}

// commandsFile writes, for each command, a C trampoline that calls through a
// function pointer, a slot in the table and a method.
func (g *generator) commandsFile(names []string) string {
	var trampolines, slots, methods strings.Builder
	var loads [3]strings.Builder // global, instance, device
	for _, name := range names {
		c := g.commands["vk"+name]
		if c == nil || name == "GetInstanceProcAddr" {
			continue
		}
		fmt.Fprintf(&slots, "vk%s uintptr\n", name)
		// An extension's spelling comes first: it is null unless the extension is on,
		// while some loaders return core commands above the version in use.
		spellings := append(slices.Clone(g.aliases["vk"+name]), "vk"+name)
		fmt.Fprintf(&loads[level(c)], "c.vk%s = find(\"%s\")\n", name, strings.Join(spellings, `", "`))
		g.command(c, &trampolines, &methods)
	}
	text := fmt.Sprintf("/*\n#include <stdint.h>\n%s*/\nimport \"C\"\n\nimport \"unsafe\"\n\ntype table struct {\n%s}\n\n", &trampolines, &slots)
	for i, name := range []string{"Global", "Instance", "Device"} {
		text += fmt.Sprintf("func (c *table) load%s(find func(...string) uintptr) {\n%s}\n\n", name, &loads[i])
	}
	return text + methods.String()
}

func level(c *commandDef) int {
	switch first := c.Params[0].Type; {
	case first == "VkInstance", first == "VkPhysicalDevice", strings.Contains(c.Proto.Name, "DebugUtils"):
		return 1
	case first == "VkDevice", first == "VkQueue", first == "VkCommandBuffer":
		return 2
	}
	return 0
}

func (g *generator) command(c *commandDef, trampolines, methods *strings.Builder) {
	name := c.Proto.Name
	var cParams, cArgs, goParams, goArgs []string
	for i, p := range c.Params {
		cType, goParam, goArg := g.parameter(i, p)
		cParams = append(cParams, cType+" "+p.Name+"_")
		cArgs = append(cArgs, p.Name+"_")
		goArgs = append(goArgs, goArg)
		if goParam != "" {
			goParams = append(goParams, goParam)
		}
	}
	cResult, cReturn := "void", ""
	if c.Proto.Type != "void" {
		cResult, cReturn = cTypes[g.goType(c.Proto.Type)], "return "
	}
	params := strings.Join(cParams, ", ")
	fmt.Fprintf(trampolines, "static %s call_%s(uintptr_t fn, %s) { %s((%s (*)(%s))fn)(%s); }\n",
		cResult, name, params, cReturn, cResult, params, strings.Join(cArgs, ", "))

	call := fmt.Sprintf("C.call_%s(C.uintptr_t(c.%s), %s)", name, name, strings.Join(goArgs, ", "))
	fmt.Fprintf(methods, "func (c *Commands) %s(%s) ", name[2:], strings.Join(goParams, ", "))
	switch c.Proto.Type {
	case "void":
		fmt.Fprintf(methods, "{\n%s\n%s}\n\n", call, counting(c))
	case "VkResult":
		fmt.Fprintf(methods, "error {\nif err := c.inject(%q); err != nil {\nreturn err\n}\nr := Result(%s)\n%sreturn r.err(%q)\n}\n\n",
			name, call, counting(c), name)
	default:
		result := g.goType(c.Proto.Type)
		fmt.Fprintf(methods, "%s {\nreturn %s(%s)\n}\n\n", result, result, call)
	}
}

// parameter says how one parameter crosses into C. The table supplies the
// instance or device, and there are no allocation callbacks.
func (g *generator) parameter(i int, p decl) (cType, goParam, goArg string) {
	name := p.Name
	if name == "type" {
		name = "kind"
	}
	switch {
	case p.Name == "pAllocator":
		return "uintptr_t", "", "0"
	case i == 0 && (p.Type == "VkInstance" || p.Type == "VkDevice"):
		return "uintptr_t", "", "C.uintptr_t(c." + p.Type[2:] + ")"
	}
	goType := g.declType(p)
	switch {
	case p.stars() == 0:
		return cTypes[goType], name + " " + goType, fmt.Sprintf("C.%s(%s)", cTypes[goType], name)
	case p.stars() > 1 || g.holdsPointers(p.Type):
		return "void *", name + " " + goType, "unsafe.Pointer(" + name + ")"
	case p.Type == "void":
		return "char *", name + " " + goType, "(*C.char)(" + name + ")"
	}
	// cgo spends no time searching a char * for pointers.
	return "char *", name + " " + goType, "(*C.char)(unsafe.Pointer(" + name + "))"
}

func (g *generator) holdsPointers(name string) bool {
	return slices.ContainsFunc(g.resolve(name).Members, func(m decl) bool { return m.stars() > 0 || g.holdsPointers(m.Type) })
}

// counting returns the statement that keeps the count of live objects.
func counting(c *commandDef) string {
	name := c.Proto.Name
	switch last := c.Params[len(c.Params)-1]; {
	case strings.HasPrefix(name, "vkCreate"), name == "vkAllocateMemory":
		// Pipelines, the only objects that come in batches, are made one at a time.
		return fmt.Sprintf("if r == 0 {\nc.count(%q, 1)\n}\n", last.Type)
	case strings.HasPrefix(name, "vkDestroy"), name == "vkFreeMemory":
		if len(c.Params) == 2 {
			return fmt.Sprintf("c.count(%q, -1)\n", c.Params[0].Type)
		}
		return fmt.Sprintf("if %s != 0 {\nc.count(%q, -1)\n}\n", c.Params[1].Name, c.Params[1].Type)
	}
	return ""
}
