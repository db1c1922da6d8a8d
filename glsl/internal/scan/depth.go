package scan

import "strings"

// depthMeter counts the operators and brackets that an expression chains. The
// compiler recurses once for each, so too many would overflow its stack.
type depthMeter struct {
	operators int
	open      []bracket
	previous  token
}

type bracket struct {
	operators int  // the count on entering it
	isList    bool // its commas separate items, and are not operators
}

// pass takes the next token, and returns the count so far.
func (d *depthMeter) pass(t token) int {
	previous := d.previous
	d.previous = t
	if len(t.text) != 1 {
		return d.operators
	}
	switch c := t.text[0]; {
	case c == '(' || c == '[' || c == '{':
		d.operators++
		d.open = append(d.open, bracket{d.operators, d.startsList(c, previous)})
	case (c == ')' || c == ']' || c == '}') && len(d.open) > 0:
		closed := d.inner()
		d.operators, d.open = closed.operators, d.open[:len(d.open)-1]
		if c == '}' && !closed.isList {
			d.operators = d.inner().operators
		}
	case c == ';' || c == ',' && d.inner().isList:
		d.operators = d.inner().operators
	case c == '.' && previous.text != "" && previous.text[0] >= '0' && previous.text[0] <= '9':
	case strings.IndexByte("+-*/%<>&|^?=!~.,", c) >= 0:
		d.operators++
	}
	return d.operators
}

func (d *depthMeter) inner() bracket {
	if len(d.open) == 0 {
		return bracket{}
	}
	return d.open[len(d.open)-1]
}

func (d *depthMeter) startsList(open byte, previous token) bool {
	switch open {
	case '{':
		return previous.text == "=" || d.inner().isList
	case '(':
		switch previous.text {
		case "if", "while", "for", "switch":
			return false
		}
		return previous.text == "]" || previous.isWord() && !startsStatement(previous.text)
	}
	return false
}
