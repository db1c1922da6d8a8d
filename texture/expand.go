package texture

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// largestWindow is that of zstd's highest level.
const largestWindow = 128 << 20

var errTooLong = errors.New("it holds more")

// isPlausible reports whether memory may be set aside for what some data claims
// to expand to. If not, the data is first expanded into nothing, to count it.
func isPlausible(data []byte, size int) bool { return size <= 1<<20 || size/16 <= len(data) }

// zstdDecoder serves all goroutines. It never writes past the room that it is given.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// expandZstd returns exactly size bytes.
func expandZstd(data []byte, size int) ([]byte, error) {
	if !isPlausible(data, size) {
		stream, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		if err := copyExactly(io.Discard, stream, size); err != nil {
			return nil, err
		}
	}
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	const slack = 16 // lets the decoder copy in whole words
	out, err := decoder.DecodeAll(data, make([]byte, 0, size+slack))
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return nil, errTooLong
	}
	if err != nil {
		return nil, err
	}
	return out, checkLength(len(out), size)
}

// expandZlib returns exactly size bytes.
func expandZlib(data []byte, size int) ([]byte, error) {
	expand := func(to io.Writer) error {
		stream, err := zlib.NewReader(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return copyExactly(to, stream, size)
	}
	if !isPlausible(data, size) {
		if err := expand(io.Discard); err != nil {
			return nil, err
		}
	}
	out := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	err := expand(out)
	return out.Bytes(), err
}

func copyExactly(to io.Writer, from io.Reader, size int) error {
	n, err := io.Copy(to, io.LimitReader(from, int64(size)+1))
	if err != nil {
		return err
	}
	return checkLength(int(n), size)
}

func checkLength(got, want int) error {
	switch {
	case got > want:
		return errTooLong
	case got < want:
		return fmt.Errorf("it holds %d", got)
	}
	return nil
}
