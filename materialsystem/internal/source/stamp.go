package source

import (
	"io/fs"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/confine"
)

// stamp is what a file system tells of a file without its being read.
//
// A file that is written twice within one tick of the file system's clock may keep
// its stamp. So a stamp vouches for content only if that was read a tick or more
// after the last write.
type stamp struct {
	size     int64
	mode     fs.FileMode
	modified time.Time // zero if there is no file, or the file system gives no times
	node     node
	via      []string

	// first is when the stamp was first seen, and taken is when it was last.
	first, taken time.Time
}

// node tells apart writes that keep a file's size and restore its time, as copying tools do.
type node struct {
	number  uint64
	changed int64 // in nanoseconds of Unix time, or 0
}

const (
	// fineTick covers the clocks of file systems that give fractions of a second.
	fineTick = 25 * time.Millisecond
	// coarseTick is FAT's, the longest in use.
	coarseTick = 2 * time.Second
)

func takeStamp(fsys fs.FS, name string) stamp {
	now := time.Now()
	info, via, err := confine.Stat(fsys, name)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), mode: info.Mode(), modified: info.ModTime(), node: nodeOf(fsys, name, info), via: via, first: now, taken: now}
}

func (s stamp) equal(other stamp) bool {
	return s.size == other.size && s.mode == other.mode && s.modified.Equal(other.modified) && s.node == other.node && slices.Equal(s.via, other.via)
}

// following returns s as the successor of an earlier stamp of its path.
func (s stamp) following(earlier stamp) stamp {
	if s.equal(earlier) {
		s.first = earlier.first
	}
	return s
}

// vouchesFor reports whether what was read just after s was taken is still the content.
func (s stamp) vouchesFor(now stamp) bool {
	if s.modified.IsZero() || !s.equal(now) {
		return false
	}
	written := s.modified
	if s.node.changed != 0 {
		written = time.Unix(0, s.node.changed)
	}
	tick := fineTick
	if written.Nanosecond() == 0 {
		tick = coarseTick
	}
	// The second test is for a file system whose clock is ahead of ours.
	return s.taken.Sub(written) > tick || s.taken.Sub(s.first) > tick
}
