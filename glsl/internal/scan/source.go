package scan

import (
	"slices"
	"strings"
)

// Source is the top-level declarations of preprocessed GLSL, in order.
type Source struct {
	// Functions has every prototype and definition.
	Functions []*Function
	// Variables has every global variable, constant and interface block.
	Variables []*Variable
	// Structs has every struct type that is declared at the top level.
	Structs []*Struct
	// Called holds each name that an expression follows with "(".
	Called map[string]bool
	// Layouts holds "in NAME" or "out NAME" for each name in a declaration
	// such as "layout(triangles) in;".
	Layouts map[string]bool
	// Stages has the argument of each #pragma shader_stage.
	Stages []Stage
	// Libraries has each @library, after [Source.Annotate].
	Libraries []Annotation
	// IsLenient is set if a comment says @lenient, after [Source.Annotate].
	IsLenient bool
	// Extensions holds the extensions that are turned on.
	Extensions map[string]bool
	// Unfinished is set if the text does not end as a declaration does.
	Unfinished bool
	// End is the line of the last token.
	End Pos
	// ES is set for the embedded profile.
	ES bool
	// LineBias is 1 before GLSL 3.30, where #line numbers itself and not the next line.
	LineBias int
	// Longest is where the most operators are chained, and Operators their number.
	Longest   Pos
	Operators int
	// Oversized names the first type with over MaxMembers members, if there is one.
	Oversized   string
	OversizedAt Pos

	marks []mark
	// declared has every variable, member and function.
	declared []*Variable
}

// Stage is a #pragma shader_stage.
type Stage struct {
	Name string
	Pos  Pos
}

// Type is a type as the source spells it.
type Type struct {
	Name   string // with any <parameters>
	Arrays string // such as "[2][N + 1]", wherever the source put them
	// Opaque is set for a type that only uniforms and parameters can have.
	Opaque bool
}

func (t Type) String() string { return t.Name + t.Arrays }

// Param is a function's parameter, or its result.
type Param struct {
	Qualifiers []string
	Type       Type
}

// Direction returns "in", "out" or "inout".
func (p Param) Direction() string {
	switch in, out := slices.Contains(p.Qualifiers, "in"), slices.Contains(p.Qualifiers, "out"); {
	case in && out || slices.Contains(p.Qualifiers, "inout"):
		return "inout"
	case out:
		return "out"
	}
	return "in"
}

// Function is a prototype or a definition.
type Function struct {
	Name    string
	Pos     Pos
	Result  Param
	Params  []Param
	HasBody bool

	calls []string
}

// Recursion returns functions that each call the next, the last being the
// first again, or nil. It does not follow overloaded names.
func (s *Source) Recursion() []*Function {
	byName := map[string]*Function{}
	for _, f := range s.Functions {
		if _, overloaded := byName[f.Name]; f.HasBody && overloaded {
			byName[f.Name] = nil
		} else if f.HasBody {
			byName[f.Name] = f
		}
	}
	visited, open := map[*Function]bool{nil: true}, map[*Function]bool{}
	var visit func(chain []*Function, f *Function) []*Function
	visit = func(chain []*Function, f *Function) []*Function {
		if chain = append(chain, f); open[f] {
			return chain[slices.Index(chain, f):]
		} else if visited[f] {
			return nil
		}
		visited[f], open[f] = true, true
		for _, name := range f.calls {
			if cycle := visit(chain, byName[name]); cycle != nil {
				return cycle
			}
		}
		open[f] = false
		return nil
	}
	for _, f := range s.Functions {
		if cycle := visit(nil, byName[f.Name]); cycle != nil {
			return cycle
		}
	}
	return nil
}

// Overload is equal for declarations of the same function, provided that they
// spell its types alike.
func (f *Function) Overload() string {
	var b strings.Builder
	b.WriteString(f.Name)
	for _, p := range f.Params {
		b.WriteString("," + p.Type.String())
	}
	return b.String()
}

// Variable is a global variable, a constant, a block or a block's member.
type Variable struct {
	Name  string // empty for a block without an instance name
	Block string // the block's own name, if it is one
	Pos   Pos
	// HasSet and HasBinding tell what its layout qualifiers name.
	HasSet, HasBinding bool
	// Members are those of a block, and Fields those of the struct that is its type.
	Members, Fields []*Variable
	Annotations     []Annotation

	typeName string
	opaque   bool
	storage  storage
	block    *Variable // that it is a member of
	// isFunction marks a function's name, which no comment can be about.
	isFunction bool
	// start is the offset of its declaration, in which isFirst marks the first name.
	start   int
	isFirst bool
	name    spot
	endRow  int
}

func isQualifier(word string) bool {
	switch word {
	case "const", "in", "out", "inout", "highp", "mediump", "lowp", "precise", "invariant", "precision",
		"volatile", "restrict", "readonly", "writeonly", "nonprivate", "nontemporal", "nonuniformEXT",
		"coherent", "devicecoherent", "queuefamilycoherent", "workgroupcoherent", "subgroupcoherent", "shadercallcoherent",
		"uniform", "buffer", "shared", "layout", "spirv_by_reference", "spirv_literal":
		return true
	}
	return false
}

// isOpaque reports whether a built-in type is a handle to a resource.
func isOpaque(name string) bool {
	for _, element := range []string{"", "i", "u", "f16", "i64", "u64"} {
		if kind, ok := strings.CutPrefix(name, element); ok {
			for _, prefix := range []string{"sampler", "texture", "image", "subpassInput", "accelerationStructure"} {
				if strings.HasPrefix(kind, prefix) {
					return true
				}
			}
		}
	}
	return false
}
