package dxbc_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/dxbc"
)

// countingFS counts the bytes that are read from its one open file.
type countingFS struct {
	fs.File
	fsys fs.FS
	read int
}

func (c *countingFS) Open(name string) (_ fs.File, err error) {
	c.File, err = c.fsys.Open(name)
	return c, err
}

func (c *countingFS) Read(to []byte) (int, error) {
	n, err := c.File.Read(to)
	c.read += n
	return n, err
}

func TestCompilerStopsReadingAtTheLimit(t *testing.T) {
	huge := make([]byte, dxbc.MaxBytes+1<<20)
	copy(huge, "DXBC")
	fsys := &countingFS{fsys: fstest.MapFS{"huge.cso": {Data: huge}}}
	_, err := dxbc.Compiler{}.Compile(fsys, "huge.cso")
	if err == nil || !strings.Contains(err.Error(), "over the limit of 16 MiB") || fsys.read > dxbc.MaxBytes+1 {
		t.Errorf("got %v after %d bytes", err, fsys.read)
	}
}
