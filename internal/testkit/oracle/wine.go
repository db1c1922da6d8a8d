//go:build windows && wine

package oracle

import _ "unsafe" // for go:linkname

// Wine 8 cannot delete with POSIX semantics, and says so with a status that Go does
// not expect, so os.RemoveAll fails. This selects what Go does on older Windows.
//
//go:linkname deleteTheOldWay internal/syscall/windows.TestDeleteatFallback
var deleteTheOldWay bool

func init() {
	deleteTheOldWay = true
	underWine = true
}
