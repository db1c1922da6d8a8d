package material

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/values"
)

// wordIndex returns the position of a value among words.
func wordIndex(value any, words string) (int, error) {
	known := strings.Fields(words)
	text, ok := value.(string)
	if i := slices.Index(known, strings.ToLower(text)); i >= 0 {
		return i, nil
	}
	if !ok {
		return 0, fmt.Errorf("must be a string, not %s%s", values.Describe(value), spell.Choices("", known))
	}
	return 0, fmt.Errorf("cannot be %q%s", text, spell.Choices(text, known))
}

func wholeNumber(value any, least, most int) (int, error) {
	if v, ok := values.Number(value); ok && v == math.Trunc(v) && float64(least) <= v && v <= float64(most) {
		return int(v), nil
	}
	return least, fmt.Errorf("must be a whole number from %d to %d, not %s", least, most, values.Describe(value))
}
