//go:build !linux && !darwin

package source

import (
	"io/fs"
)

func nodeOf(fs.FileInfo) node { return node{} }
