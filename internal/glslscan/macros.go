package glslscan

import "slices"

// Macro is a #define, split into tokens.
type Macro struct {
	Name       string
	takesArgs  bool
	params     []string
	body       []string
	isExpanded bool // it is being expanded, so its name is an ordinary word
}

func newMacro(d directive) Macro {
	m := Macro{Name: d.word(1), body: d.words[min(2, len(d.words)):]}
	if end := slices.Index(m.body, ")"); d.callsAtOnce && end > 0 {
		m.takesArgs, m.body, m.params = true, m.body[end+1:], m.body[1:end]
		m.params = slices.DeleteFunc(slices.Clone(m.params), func(word string) bool { return word == "," })
	}
	return m
}

const (
	maxMacroDepth  = 1000
	maxMacroParams = 1000
)

// Expansion estimates how many tokens macros expand to, since a few lines that
// each double the one before would keep a preprocessor busy for ever. It heeds
// neither #if nor #undef, takes the longest definition of each name, and does
// not follow names that an expansion puts together.
type Expansion struct {
	macros map[string]*Macro
	left   int // tokens that the text may still expand to
	steps  int // and that may still be looked at
	depth  int
}

// NewExpansion starts an estimate for files that may expand to limit tokens in all.
func NewExpansion(macros []Macro, limit int) *Expansion {
	x := &Expansion{macros: map[string]*Macro{}, left: limit, steps: limit}
	for _, m := range macros {
		if old := x.macros[m.Name]; old == nil || len(m.body) > len(old.body) {
			x.macros[m.Name] = &m
		}
	}
	return x
}

// Add counts a file, and returns the line that passes the limit, or 0.
func (x *Expansion) Add(text string) (line int) {
	if len(x.macros) == 0 {
		return 0
	}
	l := lexer{src: text, pos: Pos{Line: 1}}
	count := func(tokens []string, pos Pos) {
		if line != 0 {
			return
		}
		size, _ := x.size(tokens, nil, nil, false)
		if x.left -= size; x.left < 0 || x.steps < 0 {
			line = max(pos.Line, 1)
		}
	}
	l.onDirective = func(d directive) {
		if d.word(0) == "if" || d.word(0) == "elif" {
			count(d.words, l.pos)
		}
	}
	var use []string // a macro's name and its arguments
	for t := l.next(); t.text != "" && line == 0; {
		first := t
		t = l.next()
		if !first.isWord() || x.macros[first.text] == nil {
			continue
		}
		use = append(use[:0], first.text)
		for open := 0; t.text != "" && (open > 0 || t.text == "(" && len(use) == 1); t = l.next() {
			use, open = append(use, t.text), open+parenthesis(t.text)
		}
		count(use, first.pos)
	}
	return line
}

func parenthesis(token string) int {
	switch token {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}

// size returns what tokens expand to, given the sizes of params. If isArgument
// is set it stops at the argument's end, and returns the tokens from there on.
func (x *Expansion) size(tokens, params []string, sizes []int, isArgument bool) (size int, rest []string) {
	if x.depth++; x.depth > maxMacroDepth || len(params) > maxMacroParams {
		x.steps = -1
	}
	for open := 0; len(tokens) > 0 && x.steps >= 0; x.steps-- {
		token := tokens[0]
		if isArgument && open == 0 && (token == "," || token == ")") {
			break
		}
		tokens, open = tokens[1:], open+parenthesis(token)
		n, m := 1, x.macros[token]
		if i := slices.Index(params, token); i >= 0 && i < len(sizes) {
			n = sizes[i]
		} else if m != nil && !m.isExpanded && (!m.takesArgs || len(tokens) > 0 && tokens[0] == "(") {
			var arguments []int
			for m.takesArgs && len(tokens) > 0 && tokens[0] != ")" && x.steps >= 0 {
				n, tokens = x.size(tokens[1:], params, sizes, true)
				arguments = append(arguments, n)
			}
			if m.takesArgs && len(tokens) > 0 {
				tokens = tokens[1:]
			}
			m.isExpanded = true
			n, _ = x.size(m.body, m.params, arguments, false)
			m.isExpanded = false
		}
		size = min(size+n, x.left+1)
	}
	x.depth--
	return size, tokens
}
