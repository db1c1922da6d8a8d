package notes

import (
	"path"
	"strings"
)

// Origin is where a global was declared, from its [Source] note.
type Origin struct {
	File, Line string
	// Own is set if File is the one that was compiled, and not one that it includes.
	Own bool
	// Anchored is set if the module still has the name that it was compiled
	// under, so that File starts from the same folder as that name.
	Anchored bool
}

// SplitSource returns the parts of a [Source] note.
func SplitSource(source string) (file, line string) {
	colon := strings.LastIndexByte(source, ':')
	if colon < 0 {
		return source, ""
	}
	return source[:colon], source[colon+1:]
}

// SharesHeader reports whether two modules have a declaration from one file,
// which at least one of them includes.
//
// Modules that were compiled from different folders spell one path differently.
// For those it is enough that one path ends with the other, and that the lines agree.
func (o Origin) SharesHeader(other Origin) bool {
	if o.File == "" || other.File == "" || o.Own && other.Own {
		return false
	}
	a, b := path.Clean(o.File), path.Clean(other.File)
	if a == b {
		return true
	}
	climbs := strings.HasPrefix(a, "../") || strings.HasPrefix(b, "../")
	if o.Anchored && other.Anchored && !climbs || o.Line != other.Line {
		return false
	}
	a, b = "/"+strings.TrimLeft(a, "./"), "/"+strings.TrimLeft(b, "./")
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}
