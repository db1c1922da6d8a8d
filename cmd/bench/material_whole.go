//go:build peers

package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

var (
	includeLine  = regexp.MustCompile(`(?m)^#include <(.*)>.*$`)
	versionOrTip = regexp.MustCompile(`(?m)^#version.*$|//.*$`)
	definedName  = regexp.MustCompile(`(?m)^(?:const )?\w+ +(\w+)(?:\(.*\{$| *[=;])`)
	hookLine     = regexp.MustCompile(`(?m)^(\w+) +(\w+)\((.*)\);`)
	varyingLine  = regexp.MustCompile(`(?m)^(\w+) +(\w+); *// @varying.*$`)
	constantID   = regexp.MustCompile(`layout\(constant_id = \d+\) `)
	optionalIn   = regexp.MustCompile(`(?m)^layout.* in (\w+) +(\w+); *// @default ([-\d ]*\d).*$`)
	optionalOut  = regexp.MustCompile(`(?m)^layout.* out (\w+ +\w+;) *// @semantic.*$`)
	structText   = regexp.MustCompile(`(?ms)^struct (\w+) \{.*?^\};`)
	memberLine   = regexp.MustCompile(`(?m)^ +(\w+) +(\w+);.*@default ([-\d. ]*\d)`)
	localLine    = regexp.MustCompile(`(?m)^ +(\w+) (\w+);`)
	lastWords    = regexp.MustCompile(`[\w ]+ (\w+)`)
	anyName      = regexp.MustCompile(`\.?\b[A-Za-z_]\w*`)
)

// wholeShader is one stage as an engine without a linker would paste it together.
type wholeShader struct {
	source string
	kind   shaderKind
}

// pasted returns a stage's source in one piece. It holds only the files that the
// stage calls into, with includes resolved and comments removed, so that the
// compiler's share is as small as it can be.
func pasted(fsys fs.FS, m *material.Material, s *material.Stage) (wholeShader, error) {
	p := paster{fsys: fsys, seen: map[string]bool{}, defaults: map[string][]string{}, varying: "in $1 ${2}_varying;\n$1 $2 = ${2}_varying;"}
	kind := fragmentShader
	if s.Stage == reflect.StageVertex {
		kind = vertexShader
		p.varying = "out $1 ${2}_varying;\n#define $2 ${2}_varying"
	}
	p.text.WriteString("#version 450\n")
	p.text.WriteString(p.expand(s.Module.Name(), true))
	main, chains := p.text.String(), map[string][]string{}
	for _, call := range s.Calls {
		if call.Layer == "" {
			p.text.WriteString(p.expand(call.Provider, true))
			continue
		}
		if chains[call.Function] = append(chains[call.Function], call.Layer); !p.seen[call.Layer] {
			p.seen[call.Layer] = true
			p.layer(m, call)
		}
	}
	for _, hook := range hookLine.FindAllStringSubmatch(main, -1) {
		result, name, parameters := hook[1], hook[2], hook[3]
		if result != "void" && len(chains[name]) == 0 {
			continue // a library has defined it
		}
		fmt.Fprintf(&p.text, "%s %s(%s) {\n", result, name, parameters)
		if result != "void" {
			p.text.WriteString("return ") // one layer supplies a hook that has a value
		}
		for _, layer := range chains[name] {
			fmt.Fprintf(&p.text, "%s_%s(%s);\n", layer, name, lastWords.ReplaceAllString(parameters, "$1"))
		}
		p.text.WriteString("}\n")
	}
	return wholeShader{p.withDefaults(p.text.String()), kind}, p.err
}

type paster struct {
	fsys fs.FS
	seen map[string]bool
	text strings.Builder
	err  error

	// defaults holds, by struct, an assignment for each member that has a @default.
	defaults map[string][]string
	varying  string // what replaces a varyingLine in this stage
}

// expand returns a file that has not been pasted yet. Its includes go in place, or else before it.
func (p *paster) expand(name string, inPlace bool) string {
	if p.seen[name] && inPlace {
		return ""
	}
	p.seen[name] = true
	source, err := fs.ReadFile(p.fsys, name)
	if err != nil {
		p.err = err
	}
	source = varyingLine.ReplaceAll(source, []byte(p.varying))
	source = withoutOptionals(source)
	p.noteDefaults(string(source))
	return includeLine.ReplaceAllStringFunc(versionOrTip.ReplaceAllString(string(source), ""), func(line string) string {
		text := p.expand(includeLine.FindStringSubmatch(line)[1], true)
		if inPlace {
			return text
		}
		p.text.WriteString(text)
		return ""
	})
}

// withoutOptionals writes a source for a mesh that has none of the optional inputs.
func withoutOptionals(source []byte) []byte {
	source = optionalOut.ReplaceAll(source, []byte("$1"))
	return optionalIn.ReplaceAllFunc(source, func(line []byte) []byte {
		match := optionalIn.FindSubmatch(line)
		return fmt.Appendf(nil, "const %s %s = %s;", match[1], match[2], constructor(string(match[1]), string(match[3])))
	})
}

func constructor(typ, numbers string) string {
	return typ + "(" + strings.Join(strings.Fields(numbers), ", ") + ")"
}

func (p *paster) noteDefaults(source string) {
	for _, structure := range structText.FindAllStringSubmatch(source, -1) {
		var assignments []string
		for _, member := range memberLine.FindAllStringSubmatch(structure[0], -1) {
			assignments = append(assignments, member[2]+" = "+constructor(member[1], member[3]))
		}
		p.defaults[structure[1]] = assignments
	}
}

// withDefaults starts each local struct at its members' defaults, as the linker does.
// Left undefined, they would let the driver drop the code that reads them.
func (p *paster) withDefaults(source string) string {
	return localLine.ReplaceAllStringFunc(source, func(line string) string {
		match := localLine.FindStringSubmatch(line)
		for _, assignment := range p.defaults[match[1]] {
			line += " " + match[2] + "." + assignment + ";"
		}
		return line
	})
}

// layer pastes a layer with its name before all that is its own.
func (p *paster) layer(m *material.Material, call material.Call) {
	source := constantID.ReplaceAllString(p.expand(call.Provider, false), "") // two layers' numbers would collide
	own := []string{"Params"}
	for _, match := range definedName.FindAllStringSubmatch(source, -1) {
		own = append(own, match[1])
	}
	for _, param := range m.Params.List {
		if name, ok := strings.CutPrefix(param.Name, call.Layer+"."); ok {
			own = append(own, name)
		}
	}
	p.text.WriteString(anyName.ReplaceAllStringFunc(source, func(name string) string {
		if slices.Contains(own, name) {
			return call.Layer + "_" + name
		}
		return name
	}))
}

// changedStages returns the whole source of each stage of after that before lacks.
func changedStages(fsys fs.FS, before, after *material.Material) (list []wholeShader, err error) {
	for i, pass := range after.Passes {
		for j, s := range pass.Stages {
			if s != before.Passes[i].Stages[j] {
				whole, err := pasted(fsys, after, s)
				if err != nil {
					return nil, err
				}
				list = append(list, whole)
			}
		}
	}
	return list, nil
}
