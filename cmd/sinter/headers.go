package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/shaders"
)

// headerRecord lists the digest of each copy as it was written. That tells a
// copy from an earlier release, which may be replaced, from one that was edited.
const headerRecord = "sinter/.copies"

type headersCommand struct {
	Dir string `arg:"" optional:"" default:".sinter/include" help:"The folder to give an editor as an include path. By default ${default}."`
}

func (*headersCommand) Help() string {
	return `Writes DIR/sinter/*.glsl, so that an editor can follow #include <sinter/surface.glsl>.
Sinter itself needs no copies. Run it again after an upgrade. If a copy has been
edited, it writes nothing.

Example:
    sinter headers .sinter/include`
}

func (c *headersCommand) Run(con *console) error {
	names, _ := fs.Glob(shaders.FS, "sinter/*.glsl") // the pattern is valid
	recordPath := filepath.Join(c.Dir, headerRecord)
	oldRecord, err := os.ReadFile(recordPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var (
		record []byte
		faults []error
	)
	outdated := map[string][]byte{}
	for _, name := range names {
		text, _ := shaders.FS.ReadFile(name) // Glob has found it
		entry := recordEntry(name, text)
		record = fmt.Appendf(record, "%s\n", entry)
		path := filepath.Join(c.Dir, name)
		old, err := os.ReadFile(path)
		switch oldEntry := recordEntry(name, old); {
		case errors.Is(err, fs.ErrNotExist):
			outdated[path] = text
		case err != nil:
			faults = append(faults, err)
		case bytes.Equal(oldEntry, entry):
		case bytes.Contains(oldRecord, oldEntry):
			outdated[path] = text
		default:
			faults = append(faults, fmt.Errorf("%s: it has been edited, or is not this command's, so nothing was written; delete it or name another folder", path))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(recordPath), 0o777); err != nil {
		return err
	}
	for path, text := range outdated {
		if err := atomicfile.Write(path, text); err != nil {
			return err
		}
	}
	if err := atomicfile.Write(recordPath, record); err != nil {
		return err
	}
	_, err = fmt.Fprintf(con.out, "%s: %d written, %d unchanged\n", filepath.Dir(recordPath), len(outdated), len(names)-len(outdated))
	return err
}

// recordEntry ignores line ends, which version control may change.
func recordEntry(name string, text []byte) []byte {
	return fmt.Appendf(nil, "%x  %s", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))), name)
}
