package source

import (
	"io/fs"
	"syscall"
)

func nodeOf(_ fs.FS, _ string, info fs.FileInfo) node {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return node{}
	}
	return node{number: stat.Ino, changed: stat.Ctimespec.Nano()}
}
