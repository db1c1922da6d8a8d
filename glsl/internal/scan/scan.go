package scan

import (
	"slices"
	"strings"
)

// maxNesting bounds the recursion for structs declared inside each other.
const maxNesting = 64

// Scan reads the declarations of preprocessed text. Positions call it name
// until a #line directive says otherwise.
func Scan(name, text string) *Source {
	s := &scanner{
		Source:    &Source{Called: map[string]bool{}, Layouts: map[string]bool{}, Extensions: map[string]bool{}},
		lexer:     lexer{src: text, pos: Pos{File: name, Line: 1}, lineDirective: "line"},
		types:     map[string]ownType{},
		openFiles: []string{name},
	}
	s.onDirective = s.noteDirective
	s.advance()
	s.advance()
	for s.tok.text != "" {
		s.Variables = append(s.Variables, s.declaration(0)...)
	}
	s.LineBias = s.lineBias
	return s.Source
}

type scanner struct {
	*Source
	lexer
	tok, ahead token
	types      map[string]ownType
	openFiles  []string  // the innermost last
	inside     *Function // whose body is being read
	depth      depthMeter
	sizes      typeMeter
}

// ownType is a type that the source declares.
type ownType struct {
	opaque bool
	fields []*Variable
}

// nextCode returns the next token that is not a comment's marker.
func (s *scanner) nextCode() token {
	t, first := s.next(), len(s.marks)
	for ; strings.HasPrefix(t.text, markerPrefix); t = s.next() {
		s.marks = append(s.marks, mark{marker: t.text, at: t.spot()})
	}
	for i := first; i < len(s.marks); i++ {
		s.marks[i].next = t.spot()
	}
	return t
}

func (s *scanner) advance() token {
	t := s.tok
	s.tok, s.ahead = s.ahead, s.nextCode()
	if operators := s.depth.pass(t); operators > s.Operators {
		s.Operators, s.Longest = operators, t.pos
	}
	if name := s.sizes.pass(t); name.text != "" && s.Oversized == "" {
		s.Oversized, s.OversizedAt = name.text, name.pos
	}
	if t.text != "" && s.tok.text == "" {
		s.End, s.Unfinished = t.pos, len(s.depth.open) > 0 || t.text != ";" && (t.text != "}" || s.inside == nil)
	}
	return t
}

func (s *scanner) noteDirective(d directive) {
	switch d.word(0) {
	case "version":
		s.ES = d.word(2) == "es"
	case "extension":
		s.Extensions[d.word(1)] = d.word(3) != "disable"
	case "pragma":
		if d.word(1) == "shader_stage" {
			s.Stages = append(s.Stages, Stage{d.word(3), s.pos})
		}
	}
	s.followIncludes(d)
}

// EndOfInclude must follow the text of each included file for the preprocessor,
// whose output does not otherwise tell a return from the source's own #line.
const EndOfInclude = "\n#pragma " + endPragma + "\n"

const endPragma = "sinter_stand_in_end"

// followIncludes keeps track of the file that the lines really come from.
// Included files have names such as "[1]".
func (s *scanner) followIncludes(d directive) {
	name := strings.Trim(d.word(2), `"`)
	switch {
	case d.word(0) == "pragma" && d.word(1) == endPragma && len(s.openFiles) > 1:
		s.openFiles = s.openFiles[:len(s.openFiles)-1]
	case d.word(0) != "line":
		return
	case s.pos.Line == 0 && strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]"):
		s.openFiles = append(s.openFiles, name)
	}
	inner := s.openFiles[len(s.openFiles)-1]
	if name != "" && name == d.word(2) { // a number, which names no file
		s.pos.File = inner
	}
	s.pos.Origin = ""
	if s.pos.File != inner {
		s.pos.Origin = inner
	}
}

// word is a qualifier, a type or a name, with the brackets that follow it.
type word struct {
	token
	arguments string // (of a layout) or <of a type>
	arrays    string
}

// words reads the run of words that starts a declaration or a parameter.
func (s *scanner) words(depth int) []word {
	var list []word
	for s.skipAttributes(); s.tok.isWord(); s.skipAttributes() {
		w := word{token: s.advance()}
		switch {
		case w.text == "struct":
			if s.tok.isWord() {
				w.text = s.advance().text
			}
			s.structure(w.token, depth)
		case s.tok.text == "<", s.tok.text == "(" && (w.text == "layout" || strings.HasPrefix(w.text, "spirv_")):
			w.arguments = s.group()
		}
		var arrays []string
		for s.tok.text == "[" && s.ahead.text != "[" {
			arrays = append(arrays, s.group())
		}
		w.arrays = strings.Join(arrays, "")
		list = append(list, w)
	}
	return list
}

// structure reads a struct's members. head is the keyword, with the struct's name for its text.
func (s *scanner) structure(head token, depth int) {
	name, brace := head.text, s.tok.spot()
	own := ownType{fields: s.members(depth)}
	if s.inside == nil && depth == 0 {
		s.Structs = append(s.Structs, &Struct{Name: name, Fields: own.fields, keyword: head.spot(), brace: brace, endRow: s.tok.row})
	}
	for _, field := range own.fields {
		own.opaque = own.opaque || field.opaque
		field.storage = parameterStorage
		if field.opaque {
			field.storage = otherStorage
		}
	}
	if _, isKnown := s.types[name]; !isKnown || s.inside == nil { // a local type hides no global one for long
		s.types[name] = own
	}
}

func (s *scanner) skipAttributes() {
	for s.tok.text == "[" && s.ahead.text == "[" {
		s.group()
	}
}

// group passes a bracket and all up to its partner, and returns that text on one line.
func (s *scanner) group() string {
	open := s.tok.text
	end := ")]>"[strings.Index("([<", open):][:1]
	var b strings.Builder
	for depth, at := 0, s.tok.start; s.tok.text != ""; {
		t := s.advance()
		if t.start > at {
			b.WriteByte(' ')
		}
		b.WriteString(t.text)
		at = t.start + len(t.text)
		if t.text == open {
			depth++
		} else if t.text == end {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return b.String()
}

func (s *scanner) typeOf(w word) Type {
	own, isOwn := s.types[w.text]
	return Type{w.text + w.arguments, w.arrays, own.opaque || !isOwn && isOpaque(w.text)}
}

func (s *scanner) members(depth int) []*Variable {
	if s.tok.text != "{" || depth >= maxNesting {
		return nil
	}
	var list []*Variable
	for s.advance(); s.tok.text != "}" && s.tok.text != ""; {
		list = append(list, s.declaration(depth+1)...)
	}
	s.advance()
	return list
}

// declaration reads at least one token, and returns the variables declared.
func (s *scanner) declaration(depth int) []*Variable {
	shared := Variable{start: s.tok.start, isFirst: true}
	words := s.words(depth)
	if len(words) == 0 {
		s.advance()
		return nil
	}
	name, layouts := words[len(words)-1], layoutNames(words)
	shared.HasSet, shared.HasBinding = slices.Contains(layouts, "set"), slices.Contains(layouts, "binding")
	shared.storage = storageOf(words, layouts)
	switch {
	case s.tok.text == "(":
		s.declared = append(s.declared, &Variable{isFunction: true, start: shared.start, name: name.spot()})
		if f := s.function(words); f.HasBody {
			s.body(f)
		}
		return nil
	case s.tok.text == "{":
		block := shared
		block.Block, block.Pos, block.Members = name.text, name.pos, s.members(depth)
		block.name = name.spot()
		for _, member := range block.Members {
			member.block, member.storage = &block, block.storage
		}
		s.types[name.text] = ownType{} // a buffer reference is a type
		if instance := s.words(maxNesting); len(instance) > 0 {
			block.Name = instance[0].text
		}
		block.endRow = s.tok.row
		s.declared = append(s.declared, &block)
		return []*Variable{&block}
	case isQualifier(name.text):
		for _, layout := range layouts {
			s.Layouts[name.text+" "+layout] = true
		}
		return nil
	case len(words) == 1 || words[0].text == "precision" || isQualifier(words[len(words)-2].text):
		return nil // a struct alone, or a new qualifier for something declared before
	}
	typ := words[len(words)-2]
	shared.typeName = typ.text
	shared.opaque = s.typeOf(typ).Opaque
	shared.Fields = s.types[typ.text].fields
	return s.declarators(shared, name)
}

func (s *scanner) declarators(shared Variable, name word) (list []*Variable) {
	for {
		v := shared
		v.Name, v.Pos = name.text, name.pos
		v.name = name.spot()
		v.isFirst = len(list) == 0
		if s.tok.text == "=" {
			s.initializer()
		}
		v.endRow = s.tok.row
		s.declared = append(s.declared, &v)
		list = append(list, &v)
		if s.tok.text != "," {
			return list
		}
		s.advance()
		next := s.words(maxNesting)
		if len(next) == 0 {
			return list
		}
		name = next[0]
	}
}

// layoutNames returns the names in layout qualifiers, which ignore letter case.
func layoutNames(words []word) (names []string) {
	for _, w := range words {
		if w.text != "layout" || w.arguments == "" {
			continue
		}
		for item := range strings.SplitSeq(w.arguments[1:], ",") {
			name, _, _ := strings.Cut(item, "=")
			names = append(names, strings.ToLower(strings.Trim(name, " )")))
		}
	}
	return names
}

// operand passes one token of an expression, and returns how it changes the
// depth of brackets.
func (s *scanner) operand() int {
	switch t := s.advance(); t.text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	default:
		if s.tok.text == "(" {
			s.Called[t.text] = true
			if s.inside != nil && t.isWord() {
				s.inside.calls = append(s.inside.calls, t.text)
			}
		}
		return 0
	}
}

func (s *scanner) initializer() {
	for depth := 0; s.tok.text != "" && s.tok.text != ";" && (depth > 0 || s.tok.text != ","); {
		depth += s.operand()
	}
}

// function reads a parameter list, and stops before any body.
func (s *scanner) function(head []word) *Function {
	name := head[len(head)-1]
	f := &Function{Name: name.text, Pos: name.pos, Result: s.param(head)}
	for more := true; more; more = s.tok.text == "," {
		s.advance()
		if p := s.param(s.words(maxNesting)); p.Type.Name != "" && p.Type.Name != "void" {
			f.Params = append(f.Params, p)
		}
		if s.tok.text == "=" { // a default argument
			for depth := 0; s.tok.text != "" && (depth > 0 || s.tok.text != "," && s.tok.text != ")"); {
				depth += s.operand()
			}
		}
	}
	if s.tok.text != ")" {
		return f
	}
	s.advance()
	s.skipAttributes()
	f.HasBody = s.tok.text == "{"
	intrinsic := slices.ContainsFunc(head, func(w word) bool { return w.text == "spirv_instruction" })
	if len(head) > 1 && !intrinsic && (f.HasBody || s.tok.text == ";") {
		s.Functions = append(s.Functions, f)
	}
	return f
}

// param splits qualifiers, a type and perhaps a name.
func (s *scanner) param(words []word) (p Param) {
	var name word
	if n := len(words); n > 1 && !isQualifier(words[n-2].text) {
		name, words = words[n-1], words[:n-1]
	}
	if len(words) == 0 {
		return p
	}
	for _, w := range words[:len(words)-1] {
		p.Qualifiers = append(p.Qualifiers, w.text+w.arguments)
	}
	p.Type = s.typeOf(words[len(words)-1])
	p.Type.Arrays = name.arrays + p.Type.Arrays
	return p
}

// body passes a function's body, in which it finds calls and local prototypes.
func (s *scanner) body(f *Function) {
	s.inside = f
	defer func() { s.inside = nil }()
	depth := s.operand()
	for depth > 0 && s.tok.text != "" {
		if !s.tok.isWord() || !s.ahead.isWord() || startsStatement(s.tok.text) {
			depth += s.operand()
		} else if words := s.words(maxNesting); s.tok.text == "(" {
			s.function(words)
		}
	}
}

func startsStatement(word string) bool {
	return word == "return" || word == "else" || word == "do" || word == "case"
}
