package scan

import "slices"

// Limits on macros, beside the budget.
const (
	maxMacroDepth = 1000
	// maxTokenBytes is glslang's own limit.
	maxTokenBytes = 1024
	// bytesPerStep makes a long token cost as much as several short ones.
	bytesPerStep = 16
	// argumentSteps is the further cost of a token in an argument, which glslang keeps in memory.
	argumentSteps = 8
	pasteSteps    = 4
)

// symbol is a token's position in expander.texts. In a definition's body, -1-i is parameter i.
type symbol int32

// The symbols that every expander starts with.
const (
	openSymbol symbol = iota
	closeSymbol
	commaSymbol
	pasteSymbol
	hashSymbol
)

type definition struct {
	takesArgs bool
	body      []symbol
}

type expandable struct {
	definitions []definition
	takesArgs   bool // some definition does
	isExpanding bool // so its name is an ordinary word
}

// expander expands macros as a preprocessor does, to count the work.
type expander struct {
	symbols map[string]symbol
	texts   []string
	macros  []*expandable // by symbol
	// left is the steps that remain, or negative once any limit is passed.
	left      int
	depth     int
	hasPasted bool
}

func newExpander(limit int) *expander {
	x := &expander{symbols: map[string]symbol{}, left: limit}
	for _, text := range []string{"(", ")", ",", "##", "#"} {
		x.symbol(text)
	}
	return x
}

func (x *expander) symbol(text string) symbol {
	s, ok := x.symbols[text]
	if !ok {
		s = symbol(len(x.texts))
		x.symbols[text] = s
		x.texts = append(x.texts, text)
		x.macros = append(x.macros, nil)
	}
	return s
}

func (x *expander) undefine(name string) {
	s := x.symbol(name)
	x.macros[s] = nil
}

// define adds a definition to those that the name has.
func (x *expander) define(m Macro) {
	params := make(map[string]symbol, len(m.params))
	for i, name := range m.params {
		params[name] = symbol(-1 - i)
	}
	d := definition{takesArgs: m.takesArgs}
	for i := 0; i < len(m.body); i++ {
		s, isParam := params[m.body[i]]
		if m.body[i] == "#" && i+1 < len(m.body) && m.body[i+1] == "#" {
			s = pasteSymbol
			i++
		} else if !isParam {
			s = x.symbol(m.body[i])
		}
		d.body = append(d.body, s)
	}
	name := x.symbol(m.Name)
	if x.macros[name] == nil {
		x.macros[name] = new(expandable)
	}
	macro := x.macros[name]
	macro.definitions = append(macro.definitions, d)
	macro.takesArgs = macro.takesArgs || m.takesArgs
}

// input is tokens to read: the open expansions, innermost last, and then the source, if any.
type input struct {
	frames []frame
	source *lexer
	ahead  token // of the source
}

type frame struct {
	rest  []symbol
	macro *expandable // nil for an argument
}

// inExpansion closes the expansions that have been read, and reports whether any is left.
func (in *input) inExpansion() bool {
	for len(in.frames) > 0 {
		top := in.frames[len(in.frames)-1]
		if len(top.rest) > 0 {
			return true
		}
		if top.macro != nil {
			top.macro.isExpanding = false
		}
		in.frames = in.frames[:len(in.frames)-1]
	}
	return false
}

func (in *input) opensList() bool {
	if in.inExpansion() {
		return in.frames[len(in.frames)-1].rest[0] == openSymbol
	}
	return in.ahead.text == "("
}

func (x *expander) read(in *input) (s symbol, ok bool) {
	if in.inExpansion() {
		top := &in.frames[len(in.frames)-1]
		s, top.rest = top.rest[0], top.rest[1:]
		return s, x.left >= 0
	}
	if in.ahead.text == "" {
		return 0, false
	}
	s = x.symbol(in.ahead.text)
	in.ahead = in.source.next()
	return s, x.left >= 0
}

// expandCode expands all that a lexer reads, and returns the use that passes a limit.
func (x *expander) expandCode(l *lexer) (at Pos, ok bool) {
	in := &input{source: l, ahead: l.next()}
	for in.ahead.text != "" && x.left >= 0 {
		first := in.ahead
		s, isKnown := x.symbols[first.text]
		macro := x.macros[s] // before any #undef that follows the token
		in.ahead = l.next()
		if !isKnown || macro == nil {
			continue
		}
		at = first.pos
		x.enter(macro, in)
		for x.left >= 0 && in.inExpansion() {
			s, _ = x.read(in)
			x.enter(x.macros[s], in)
		}
	}
	return at, x.left >= 0
}

// expandCondition expands the macros in a directive that the preprocessor evaluates.
func (x *expander) expandCondition(d directive) {
	if name := d.word(0); name != "if" && name != "elif" && name != "line" {
		return
	}
	var tokens []symbol
	for i, text := range d.words {
		isTested := i > 0 && d.words[i-1] == "defined" || i > 1 && d.words[i-1] == "(" && d.words[i-2] == "defined"
		if !isTested {
			tokens = append(tokens, x.symbol(text))
		}
	}
	x.expand(tokens)
}

// expand returns what tokens become on their own, as an argument does.
func (x *expander) expand(tokens []symbol) (result []symbol) {
	x.depth++
	x.left -= 1 + len(tokens)
	if x.depth > maxMacroDepth {
		x.left = -1
	}
	in := &input{frames: []frame{{rest: tokens}}}
	for s, ok := x.read(in); ok; s, ok = x.read(in) {
		if !x.enter(x.macros[s], in) {
			result = append(result, s)
			x.left -= argumentSteps
		}
	}
	x.depth--
	return result
}

// enter makes a macro's expansion the next thing to read, unless its name is an ordinary word here.
func (x *expander) enter(macro *expandable, in *input) bool {
	if macro == nil || macro.isExpanding {
		return false
	}
	var call *call
	if macro.takesArgs && in.opensList() {
		call = x.readCall(in)
	}
	var result []symbol
	entered := false
	for _, d := range macro.definitions {
		x.left--
		if d.takesArgs && call == nil {
			continue
		}
		entered = true
		result = x.substitute(result, d.body, call)
		if !d.takesArgs && call != nil {
			result = x.spend(result, call.list)
		}
	}
	if entered {
		macro.isExpanding = true
		in.frames = append(in.frames, frame{result, macro})
	}
	if len(in.frames) > maxMacroDepth {
		x.left = -1
	}
	return entered
}

// call is a macro's arguments.
type call struct {
	list     []symbol // with its parentheses
	written  [][]symbol
	expanded [][]symbol
}

func (x *expander) readCall(in *input) *call {
	c := new(call)
	depth, start := 0, 1
	for s, ok := x.read(in); ok; s, ok = x.read(in) {
		if n := len(c.list); n >= start+3 && c.list[n-1] == hashSymbol && c.list[n-2] == hashSymbol && s > hashSymbol {
			c.list = append(c.list[:n-3], x.paste(c.list[n-3], s)) // glslang pastes in arguments too
			continue
		}
		if depth == 1 && (s == commaSymbol || s == closeSymbol) {
			c.written = append(c.written, slices.Clip(c.list[start:]))
			start = len(c.list) + 1
		}
		c.list = append(c.list, s)
		switch s {
		case openSymbol:
			depth++
		case closeSymbol:
			depth--
		}
		if depth == 0 {
			break
		}
	}
	for _, argument := range c.written { // glslang expands even those that the body ignores
		c.expanded = append(c.expanded, x.expand(argument))
	}
	return c
}

// substitute appends a body, with arguments for its parameters and with its pastes made.
func (x *expander) substitute(result, body []symbol, c *call) []symbol {
	start := len(result)
	result = slices.Grow(result, len(body))
	for i, s := range body {
		followsPaste := i > 0 && body[i-1] == pasteSymbol
		isPasted := followsPaste || i+1 < len(body) && body[i+1] == pasteSymbol
		tokens := body[i : i+1]
		switch param := int(-1 - s); {
		case x.left < 0:
			return nil
		case s == pasteSymbol || s < 0 && param >= len(c.written):
			tokens = nil
		case s < 0 && isPasted:
			tokens = c.written[param]
		case s < 0:
			tokens = c.expanded[param]
		}
		if len(tokens) == 0 {
			x.left--
		} else if followsPaste && len(result) > start {
			result[len(result)-1] = x.paste(result[len(result)-1], tokens[0])
			tokens = tokens[1:]
		}
		result = x.spend(result, tokens)
	}
	return result
}

func (x *expander) paste(a, b symbol) symbol {
	x.hasPasted = true
	text := x.texts[a] + x.texts[b]
	if _, isKnown := x.symbols[text]; !isKnown {
		x.left -= len(text) + bytesPerStep // it is kept
	}
	x.left -= pasteSteps + len(text)/bytesPerStep
	if len(text) > maxTokenBytes {
		x.left = -1
	}
	return x.symbol(text)
}

// spend appends tokens, if the budget allows.
func (x *expander) spend(result, tokens []symbol) []symbol {
	for _, s := range tokens {
		x.left -= 1 + len(x.texts[s])/bytesPerStep
	}
	if x.left < 0 {
		return result
	}
	return append(result, tokens...)
}
