package oracle

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

var underWine bool

// UnderWine reports whether this is the Windows build, run by `make test-windows`.
func UnderWine() bool { return underWine }

// HasLinks reports whether a test can make symbolic links. Windows wants a
// privilege for that, and Wine reports success and makes none.
func HasLinks(t testing.TB) bool {
	t.Helper()
	if runtime.GOOS != "windows" {
		return true
	}
	link := filepath.Join(t.TempDir(), "link")
	_ = os.Symlink("target", link) // reading it back is the test
	_, err := os.Readlink(link)
	return err == nil
}

// NeedLinks skips a test where it cannot make symbolic links.
func NeedLinks(t testing.TB) {
	t.Helper()
	if !HasLinks(t) {
		t.Skip("this system lacks symbolic links")
	}
}
