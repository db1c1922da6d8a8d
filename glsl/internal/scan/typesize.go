package scan

// MaxMembers is how many members a struct or a block may have, counting those of
// its members' types at every depth, and an array's once. The compiler visits
// them all for each use of a type, and forty short lines can nest a trillion.
const MaxMembers = 100_000

// typeMeter counts the members of each struct and block, local ones too.
type typeMeter struct {
	// sizes holds, by name, the member counts of the structs in scope, the innermost last.
	sizes  map[string][]int
	scopes []typeScope
	// previous and beforePrevious skip brackets, so that "S[2] a" reads as "S a".
	previous, beforePrevious token
}

// pass takes the next token. If that ends a type with over MaxMembers members, it
// returns the type's name.
func (m *typeMeter) pass(t token) (oversized token) {
	if m.scopes == nil {
		m.sizes = map[string][]int{}
		m.scopes = []typeScope{{}}
	}
	scope := &m.scopes[len(m.scopes)-1]
	switch t.text {
	case "{":
		isStruct := m.previous.text == "struct" || m.beforePrevious.text == "struct"
		isBlock := len(m.scopes) == 1 && m.previous.isWord()
		m.scopes = append(m.scopes, typeScope{name: m.previous, isStruct: isStruct, hasMembers: isStruct || isBlock})
	case "}":
		if closed := m.close(); closed.members > MaxMembers {
			oversized = closed.name
		}
	case "(", "[":
		scope.brackets++
	case ")", "]":
		scope.brackets--
	case ",", ";":
		scope.endDeclarator(t.text == ";")
	default:
		if scope.hasMembers && scope.brackets == 0 && t.isWord() {
			if sizes := m.sizes[m.previous.text]; len(sizes) > 0 {
				scope.memberSize = sizes[len(sizes)-1]
			}
		}
	}
	if scope.brackets == 0 && t.text != "]" {
		m.beforePrevious, m.previous = m.previous, t
	}
	return oversized
}

// typeScope is the inside of a pair of braces.
type typeScope struct {
	name                 token
	isStruct, hasMembers bool
	members              int
	memberSize           int // of the type of the declaration being read
	brackets             int
	structs              []string // those declared in it
}

func (s *typeScope) endDeclarator(isLast bool) {
	if s.brackets == 0 && s.hasMembers {
		s.members += 1 + s.memberSize
	}
	if isLast {
		s.memberSize = 0
	}
}

// close leaves the innermost scope, and returns it.
func (m *typeMeter) close() typeScope {
	last := len(m.scopes) - 1
	if last == 0 {
		return typeScope{}
	}
	closed, outer := m.scopes[last], &m.scopes[last-1]
	m.scopes = m.scopes[:last]
	for _, name := range closed.structs {
		m.sizes[name] = m.sizes[name][:len(m.sizes[name])-1]
	}
	if closed.isStruct {
		m.sizes[closed.name.text] = append(m.sizes[closed.name.text], closed.members)
		outer.structs = append(outer.structs, closed.name.text)
		outer.memberSize = closed.members
	}
	return closed
}
