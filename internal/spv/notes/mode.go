package notes

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// ExecutionMode is on a library's void type, once for each [Mode] that its source declares.
const ExecutionMode Key = "execution-mode"

// FixedSize is on the WorkgroupSize constant of a module whose code may hold its numbers.
const FixedSize Key = "fixed-size"

// Mode is an execution mode that a library asks of the entry points of one stage.
type Mode struct {
	Model    spirv.ExecutionModel
	Mode     spirv.ExecutionMode
	Operands []uint32
}

// Value returns the value of m's note: SPIR-V's numbers, in decimal.
func (m Mode) Value() string {
	return strings.Trim(fmt.Sprint(append([]uint32{uint32(m.Model), uint32(m.Mode)}, m.Operands...)), "[]")
}

// ParseMode reads what [Mode.Value] returns.
func ParseMode(value string) (m Mode, ok bool) {
	const mostWords = 16 // more than any mode has
	var words []uint32
	for field := range strings.FieldsSeq(value) {
		word, err := strconv.ParseUint(field, 10, 32)
		if err != nil || len(words) == mostWords {
			return Mode{}, false
		}
		words = append(words, uint32(word))
	}
	if len(words) < 2 {
		return Mode{}, false
	}
	return Mode{spirv.ExecutionModel(words[0]), spirv.ExecutionMode(words[1]), words[2:]}, true
}
