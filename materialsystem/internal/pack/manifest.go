package pack

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/fault"
)

// ManifestName is the file that makes a folder or a zip a pack.
const ManifestName = "sinter-pack.toml"

// Manifest is a stored format; docs/packs.md describes it.
type Manifest struct {
	manifestHead
	// Files holds the SHA-256 of every other file in the pack.
	Files map[string]string `toml:"files"`
	// Inputs holds, for each compiled source, the SHA-256 of each file that the
	// compiler asked for, or "" if it was missing.
	Inputs map[string]map[string]string `toml:"inputs,omitempty"`
}

// manifestHead is what stands before the first table.
type manifestHead struct {
	Version  int    `toml:"version"`
	Compiler string `toml:"compiler,omitempty"`
	// Sum is the manifestSum. The first release wrote none.
	Sum string `toml:"sum,omitempty"`
}

func (m Manifest) encode() ([]byte, error) {
	text, err := toml.Marshal(m)
	if err != nil {
		return nil, err
	}
	m.Sum = manifestSum(text)
	return toml.Marshal(m)
}

// manifestSum covers a manifest's text, but for its own line, the line ends,
// which git may change, and the modules' digests: those are compared with the
// modules, so that the error can name one.
func manifestSum(text []byte) string {
	var sum uint32
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("sum = ")) {
			continue
		}
		line, _, _ = bytes.Cut(line, []byte(".spv' = '"))
		sum = crc32.Update(sum, crc32.IEEETable, bytes.TrimRight(line, "\r\n"))
	}
	return fmt.Sprintf("%08x", sum)
}

func damagedManifest(cause error) error {
	return fmt.Errorf("the manifest is damaged: %w; build the pack again", cause)
}

// ReadManifest returns an error that wraps fs.ErrNotExist if fsys is not a pack.
func ReadManifest(fsys fs.FS) (*Manifest, error) {
	m, text, err := openManifest(fsys, ManifestName)
	if err != nil {
		return nil, err
	}
	if err := m.decodeTables(text); err != nil {
		return nil, &fault.Error{File: ManifestName, Err: err}
	}
	return m, nil
}

// CheckManifest is ReadManifest for only the version and the sum, which is quicker.
func CheckManifest(fsys fs.FS) error {
	_, _, err := openManifest(fsys, ManifestName)
	return err
}

// openManifest returns a manifest without its tables, and its text.
func openManifest(fsys fs.FS, name string) (*Manifest, []byte, error) {
	text, _, err := confine.ReadFile(fsys, name, maxManifestBytes)
	if err != nil {
		return nil, nil, &fault.Error{File: name, Err: err}
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	m := new(Manifest)
	if err := m.decodeHead(text); err != nil {
		return nil, nil, &fault.Error{File: name, Err: err}
	}
	return m, text, nil
}

func (h *manifestHead) decodeHead(text []byte) error {
	head := text
	if end := bytes.Index(text, []byte("\n[")); end >= 0 {
		head = text[:end+1]
	}
	err := toml.NewDecoder(bytes.NewReader(head)).DisallowUnknownFields().Decode(h)
	switch {
	case h.Version > FormatVersion: // which may change all the rest
		return fmt.Errorf("the pack is of format version %d, and this release reads up to %d; upgrade Sinter", h.Version, FormatVersion)
	case errors.As(err, new(*toml.StrictMissingError)):
		return damagedManifest(errors.New("it has an unknown key"))
	case err != nil:
		return damagedManifest(err)
	case h.Version < 1:
		return damagedManifest(errors.New("it has no version"))
	case h.Sum != "" && h.Sum != manifestSum(text):
		return damagedManifest(errors.New("it does not match its own sum"))
	}
	return nil
}

// decodeTables fills Files and Inputs. toml.Unmarshal would take time that grows
// with the square of the number of files.
func (m *Manifest) decodeTables(text []byte) error {
	m.Files = map[string]string{}
	m.Inputs = map[string]map[string]string{}
	var table map[string]string
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		e := parser.Expression()
		var key []string
		for parts := e.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
		}
		switch {
		case e.Kind == unstable.KeyValue:
			if table != nil {
				table[strings.Join(key, ".")] = string(e.Value().Data)
			}
		case len(key) == 1 && key[0] == "files":
			table = m.Files
		case key[0] == "inputs":
			table = map[string]string{}
			m.Inputs[strings.Join(key[1:], ".")] = table
		default:
			return damagedManifest(fmt.Errorf("it has an unknown table, %q", strings.Join(key, ".")))
		}
	}
	if err := parser.Error(); err != nil {
		return damagedManifest(err)
	}
	return nil
}

// Digest returns a file's SHA-256 as a manifest holds it.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
