//go:build !linux && !darwin && !windows

package source

import (
	"io/fs"
)

func nodeOf(fs.FS, string, fs.FileInfo) node { return node{} }
