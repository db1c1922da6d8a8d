package tomltree

import (
	"bytes"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Limits on keys. Unmarshal's time grows with the square of a table's keys, and
// it makes a map for each part of a dotted one.
const (
	maxKeys = 1 << 14
	// maxKeyBytes includes the keys of the tables around it.
	maxKeyBytes = 1 << 10
)

// keyCounter refuses a file past the limits before it is unmarshalled.
type keyCounter struct {
	data  []byte
	keys  int
	fault *SyntaxError
}

// checkKeys leaves faults of syntax for Unmarshal to find.
func checkKeys(data []byte) *SyntaxError {
	if len(data) <= maxKeyBytes {
		return nil
	}
	c := keyCounter{data: data}
	var p unstable.Parser
	p.Reset(data)
	for header := 0; c.fault == nil && p.NextExpression(); {
		if e := p.Expression(); e.Kind == unstable.KeyValue {
			c.visit(e, header)
		} else {
			header = c.key(e, 0)
		}
	}
	return c.fault
}

func (c *keyCounter) visit(n *unstable.Node, length int) {
	if n.Kind == unstable.KeyValue {
		length, n = c.key(n, length), n.Value()
	}
	for children := n.Children(); c.fault == nil && children.Next(); {
		c.visit(children.Node(), length)
	}
}

// key counts an expression's key, and adds its length to that of its table's.
func (c *keyCounter) key(e *unstable.Node, length int) int {
	for parts := e.Key(); c.fault == nil && parts.Next(); {
		part := parts.Node()
		if length += len(part.Data) + 1; length > maxKeyBytes {
			c.refuse(part, "a key, with those of the tables that it nests in, is over the limit of %d bytes", maxKeyBytes)
		} else if c.keys++; c.keys > maxKeys {
			c.refuse(part, "the file has over %d keys, which is the limit", maxKeys)
		}
	}
	return length
}

func (c *keyCounter) refuse(at *unstable.Node, format string, limit int) {
	c.fault = &SyntaxError{1 + bytes.Count(c.data[:at.Raw.Offset], []byte("\n")), fmt.Sprintf(format, limit)}
}
