package gltffile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"reflect"
	"strings"

	"github.com/sinter/sinter/internal/lazy"
)

// URI names a file or holds data. Of data it keeps only the place in the model,
// so that a document stays small.
type URI struct {
	text string
	// start and end are those of a data URI's bytes in the model, which have a coding.
	start, end int
	coding     coding
}

var uriType = reflect.TypeFor[URI]()

// newURI returns a URI whose JSON string was written at an offset in the model.
func newURI(text string, written []byte, offset int) URI {
	const prefix = "data:"
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return URI{text: text}
	}
	header, payload, _ := strings.Cut(text, ",")
	end := offset + len(written)
	// The JSON decoder changes escapes, and bytes that are not UTF-8.
	isVerbatim := !bytes.ContainsRune(written, '\\') && len(text) == len(written)-len(`""`)
	if !isBase64(header) || !isVerbatim || strings.Contains(payload, "%") {
		return URI{start: offset, end: end, coding: quotedURI}
	}
	start := end - len(`"`) - len(payload)
	return URI{start: start, end: start + len(strings.TrimRight(payload, "=")), coding: bareBase64}
}

func isBase64(header string) bool { return strings.HasSuffix(strings.ToLower(header), ";base64") }

func (u URI) isGiven() bool { return u != URI{} }

// IsFile reports whether the URI is there, and is not data.
func (u URI) IsFile() bool { return u.text != "" }

// A scheme, or a Windows drive.
var hasScheme = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// Path returns the path from the root of the file that a URI names. at is its place in the JSON.
func (f *File) Path(u URI, at string) (string, error) {
	// Some exporters do not encode at all, so a stray % is taken as it is.
	name, err := url.PathUnescape(u.text)
	if err != nil {
		name = u.text
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if hasScheme().MatchString(name) || path.IsAbs(name) {
		return "", f.Errorf(at, "%.200q is not a relative path; a model may refer only to files under the root folder", u.text)
	}
	name = path.Join(path.Dir(f.Name), name)
	if !fs.ValidPath(name) {
		return "", f.Errorf(at, "%.200q leads outside the root folder", u.text)
	}
	return name, nil
}

// decodeURI returns the data of a URI in a JSON string.
func decodeURI(quoted []byte) ([]byte, error) {
	var text string
	err := json.Unmarshal(quoted, &text)
	if err != nil {
		return nil, err
	}
	header, payload, hasPayload := strings.Cut(text, ",")
	if !hasPayload {
		return nil, errors.New("it has no comma")
	}
	payload, err = url.PathUnescape(payload)
	if err != nil || !isBase64(header) {
		return []byte(payload), err
	}
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
}
