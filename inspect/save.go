package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/confine"
)

const maxFileBytes = 1 << 20

// destination returns the name, under the host's folder and with links followed, of the file to replace.
func (d *document) destination() (string, error) {
	dir := d.in.options.Dir
	switch {
	case d.file == "":
		return "", errors.New("this material has no .toml file of its own; copy the changes into one that extends it")
	case dir == "":
		return "", errors.New("the game has named no folder to save in")
	}
	folder := os.DirFS(dir)
	name, _, err := confine.Resolve(folder, d.file)
	var info fs.FileInfo
	if err == nil {
		info, err = fs.Stat(folder, name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s is not in the folder that the game named for saving", d.file)
	case err != nil:
		return "", fmt.Errorf("%s: %w", d.file, err)
	case !info.Mode().IsRegular() || !strings.EqualFold(path.Ext(name), ".toml"):
		return "", fmt.Errorf("%s leads to %s, which is not a material's .toml file", d.file, name)
	case info.Mode().Perm()&0o200 == 0: // as version control leaves what is not checked out, and a rename would ignore
		return "", fmt.Errorf("%s is read-only", d.file)
	}
	return name, nil
}

func (d *document) save(ctx context.Context) error {
	if !d.isUnsaved() {
		return nil
	}
	name, err := d.destination()
	if err != nil {
		return err
	}
	dir := d.in.options.Dir
	err = atomicfile.Stream(filepath.Join(dir, filepath.FromSlash(name)), func(f *os.File) error {
		if _, err := f.Write(d.text); err != nil {
			return err
		}
		// Last, to leave the least time for another program's save to be overwritten.
		now, _, err := confine.ReadFile(os.DirFS(dir), name, maxFileBytes)
		if err == nil && !bytes.Equal(now, d.base) {
			err = errors.New("it is not the file that the game has read; if it was saved just now, try again")
		}
		return err
	})
	if err != nil {
		return err
	}
	d.history.gesture = ""
	return d.showOver(context.WithoutCancel(ctx), d.text, d.text)
}
