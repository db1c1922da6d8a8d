package spell

import (
	"fmt"
	"strings"
)

// Flags names the bits that are set, given the name of each from the lowest up.
func Flags(flags uint32, separator string, names ...string) string {
	var set []string
	for bit, name := range names {
		if flags>>bit&1 != 0 {
			set = append(set, name)
		}
	}
	if rest := flags >> len(names) << len(names); rest != 0 {
		set = append(set, fmt.Sprintf("%#x", rest))
	}
	return strings.Join(set, separator)
}
