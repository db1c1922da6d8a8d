package gltffile

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"strings"
)

// URI names a file or holds data. Of data it keeps only the place in the model,
// so that a document stays small.
type URI struct {
	text       string
	start, end int // of a data URI's JSON string, with the colon before it
}

var uriType = reflect.TypeFor[URI]()

func newURI(text string, start, end int) URI {
	const prefix = "data:"
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return URI{start: start, end: end}
	}
	return URI{text: text}
}

// IsData reports whether the URI holds its data.
func (u URI) IsData() bool { return u.end > 0 }

// IsFile reports whether the URI is there, and is not data.
func (u URI) IsFile() bool { return u.text != "" }

// A scheme, or a Windows drive.
var hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)

// Path returns the path from the root of the file that a URI names. at is its place in the JSON.
func (f *File) Path(u URI, at string) (string, error) {
	// Some exporters do not encode at all, so a stray % is taken as it is.
	name, err := url.PathUnescape(u.text)
	if err != nil {
		name = u.text
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if hasScheme.MatchString(name) || path.IsAbs(name) {
		return "", f.Errorf(at, "%.200q is not a relative path; a model may refer only to files under the root folder", u.text)
	}
	name = path.Join(path.Dir(f.Name), name)
	if !fs.ValidPath(name) {
		return "", f.Errorf(at, "%.200q leads outside the root folder", u.text)
	}
	return name, nil
}

// data decodes a data URI, given the model's bytes.
func (u URI) data(model []byte) ([]byte, error) {
	if u.end > len(model) {
		return nil, errors.New("the file has changed since it was parsed")
	}
	var text string
	err := json.Unmarshal(bytes.TrimLeft(model[u.start:u.end], ": \t\r\n"), &text)
	if err != nil {
		return nil, err
	}
	header, payload, hasPayload := strings.Cut(text, ",")
	if !hasPayload {
		return nil, errors.New("the data URI has no comma")
	}
	payload, err = url.PathUnescape(payload)
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	return data, nil
}
