package material

import (
	"github.com/sinter/sinter/materialsystem/internal/fault"
)

// Error is one fault in a material or in a file that it needs. It has the fields
// File, Line (0 if the fault has none) and Err, which it wraps. A call reports
// all the faults that it finds, joined with errors.Join; those of the compiler
// and the linker keep their own types.
type Error = fault.Error
