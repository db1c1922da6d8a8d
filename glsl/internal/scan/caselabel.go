package scan

import (
	"slices"
	"strings"
)

// SpecializedCase finds a case label whose value rests on a specialisation constant
// or on one of some further names. SPIR-V has no such label, and glslang crashes on
// one. The text must have been preprocessed.
func SpecializedCase(name, text string, further ...string) (at Pos, found bool) {
	if !strings.Contains(text, "case") || len(further) == 0 && !mayNameAnID(text) {
		return Pos{}, false
	}
	c := caseFinder{lexer: lexer{src: text, pos: Pos{File: name, Line: 1}, lineDirective: "line"}, rests: map[string][]bool{}}
	c.onDirective = func(directive) {}
	for _, word := range further {
		c.declare(word, true)
	}
	for t := c.next(); t.text != ""; t = c.next() {
		switch foldIDLayout(t.text) {
		case "case":
			if c.labelRests() {
				return t.pos, true
			}
		case "{":
			c.scopes = append(c.scopes, nil)
		case "}":
			c.closeScope()
		case "local_size_x_id", "local_size_y_id", "local_size_z_id":
			c.declare("gl_WorkGroupSize", true)
		case "constant_id":
			c.hasID = true
		case "const":
			c.constants()
		case ";":
			c.hasID = false
		}
	}
	return Pos{}, false
}

// idEndings are the ways to end constant_id and the like, since layouts ignore letter case.
var idEndings = []string{"_id", "_ID", "_Id", "_iD"}

func mayNameAnID(text string) bool {
	return slices.ContainsFunc(idEndings, func(ending string) bool { return strings.Contains(text, ending) })
}

// foldIDLayout returns a word in lower case if it may be such a layout, and otherwise as it is.
func foldIDLayout(word string) string {
	if slices.Contains(idEndings, word[max(len(word)-len("_id"), 0):]) {
		return strings.ToLower(word)
	}
	return word
}

type caseFinder struct {
	lexer
	// rests holds each constant's declarations that are in scope, the innermost last.
	rests  map[string][]bool
	scopes [][]string // the names that each open brace has declared
	hasID  bool       // the statement so far has a constant_id
}

func (c *caseFinder) declare(name string, rests bool) {
	c.rests[name] = append(c.rests[name], rests)
	if last := len(c.scopes) - 1; last >= 0 {
		c.scopes[last] = append(c.scopes[last], name)
	}
}

func (c *caseFinder) closeScope() {
	last := len(c.scopes) - 1
	if last < 0 {
		return
	}
	for _, name := range c.scopes[last] {
		c.rests[name] = c.rests[name][:len(c.rests[name])-1]
	}
	c.scopes = c.scopes[:last]
}

// restsOn reports whether a token, which follows another, names such a constant.
func (c *caseFinder) restsOn(before, t token) bool {
	declarations := c.rests[t.text]
	return before.text != "." && len(declarations) > 0 && declarations[len(declarations)-1]
}

// constants reads from a const to the end of its statement or parameter list.
func (c *caseFinder) constants() {
	var before token
	var name string
	var inValue, rests bool
	for depth := 0; depth >= 0; {
		t := c.next()
		switch {
		case t.text == "":
			return
		case depth == 0 && (t.text == "," || t.text == ";"):
			if inValue {
				c.declare(name, rests || c.hasID)
			}
			if t.text == ";" {
				c.hasID = false
				return
			}
			inValue, rests = false, false
		case strings.Contains("([{", t.text):
			depth++
		case strings.Contains(")]}", t.text):
			depth--
		case foldIDLayout(t.text) == "constant_id":
			c.hasID = true
		case t.text == "=" && depth == 0:
			inValue = true
		case !inValue && depth == 0 && t.isWord():
			name = t.text
		default:
			rests = rests || c.restsOn(before, t)
		}
		before = t
	}
}

// labelRests reads a label up to its colon.
func (c *caseFinder) labelRests() bool {
	var before token
	for colons := 1; colons > 0; {
		t := c.next()
		switch {
		case t.text == "" || t.text == ";":
			return false
		case t.text == "?":
			colons++
		case t.text == ":":
			colons--
		case c.restsOn(before, t):
			return true
		}
		before = t
	}
	return false
}
