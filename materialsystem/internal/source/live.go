package source

import (
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/pack"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Live follows a file system that changes. It knows the newest version of each
// path that some [File] or [Deps] still refers to, and of a few more, and keeps no
// image's bytes. Its methods may be called concurrently.
type Live struct {
	lineage *lineage
	records table[string, record]

	mu       sync.Mutex
	count    uint64 // of reports
	reported reports
	handed   map[string][]byte
	drafts   map[string][]byte

	packMu      sync.Mutex
	packStamp   stamp
	packReports uint64
	packIsSound bool
}

// keptRecords bounds the paths that a Live remembers though nothing uses them.
const keptRecords = 512

// record is what a Live knows of one path.
type record struct {
	newest atomic.Pointer[File]

	// mu is held while the path is read, and guards the rest.
	mu    sync.Mutex
	stamp stamp
	// report is the number of the path's last report, and reportedVersion is what was found after it.
	report          uint64
	reportedVersion Version
}

// NewLive follows fsys. If inUse is not nil, it is told from time to time of all
// the paths that are still known, so that a watcher can forget the others.
func NewLive(fsys fs.FS, inUse func(names []string)) *Live {
	l := &Live{lineage: newLineage(fsys, true), reported: reports{}, handed: map[string][]byte{}, drafts: map[string][]byte{}}
	l.records.limit = keptRecords
	if inUse != nil {
		l.records.swept = func(remaining []*record) { inUse(namesOf(remaining)) }
	}
	return l
}

func namesOf(records []*record) []string {
	var known Deps
	for _, r := range records {
		if f := r.newest.Load(); f != nil {
			known.addFile(f)
		}
	}
	return append(known.Names(), paths.Builtins, pack.ManifestName)
}

// Report notes one edit, and keeps its data. It reads nothing.
func (l *Live) Report(changes []Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.count++
	for _, c := range changes {
		for _, name := range c.applyTo(l.handed) {
			l.reported[name] = l.count
		}
	}
}

// Reports counts the reports so far.
func (l *Live) Reports() uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.count
}

// Reported returns a snapshot that reads only files that are unknown or have been
// reported, and takes the others as they were last seen.
func (l *Live) Reported() *Snapshot {
	s := &Snapshot{lineage: l.lineage, live: l, reports: l.Reports()}
	s.packError = sync.OnceValue(func() error { return l.checkPack(s.reports) })
	return s
}

// Now returns a snapshot that sees files as they are, reported or not. handed,
// which may be nil, holds files that only this snapshot has.
func (l *Live) Now(handed map[string][]byte) *Snapshot {
	s := l.Reported()
	s.looksAgain = true
	s.handed = handed
	return s
}

// checkPack spares each load the reading of a manifest, which grows with the pack.
func (l *Live) checkPack(reports uint64) error {
	l.packMu.Lock()
	defer l.packMu.Unlock()
	now := takeStamp(l.lineage.own.FS(), pack.ManifestName)
	if l.packIsSound && l.packReports == reports && now.equal(l.packStamp) {
		return nil
	}
	err := l.lineage.checkPack()
	l.packStamp = now
	l.packReports = reports
	l.packIsSound = err == nil
	return err
}

// look returns the version of a path that a snapshot is to have. pin, if not nil,
// keeps the bytes of an image that has not been seen before.
func (l *Live) look(s *Snapshot, name string) (f *File, pin *[]byte) {
	reader := s.reader(name)
	r := l.records.claim(name)
	r.mu.Lock()
	defer r.mu.Unlock()

	known := r.newest.Load()
	var via []string
	if known != nil {
		via = known.via
	}
	l.mu.Lock()
	report := l.reported.last(name, via)
	data, isHanded := l.standIn(name)
	isBuiltinHanded := name == paths.Builtins && handsBuiltin(l.handed)
	l.mu.Unlock()

	isInDoubt := known == nil || report > r.report
	if !isInDoubt && (isHanded || !s.looksAgain) {
		return known, nil
	}
	var unkept []byte
	switch {
	case name == paths.Builtins:
		f = l.lineage.readOwnership(isBuiltinHanded)
	case isHanded:
		f = handedFile(name, data)
	default:
		now := takeStamp(reader.FS(), name) // before reading, so that no write can fall in between
		if !isInDoubt && known.Err == nil && r.stamp.vouchesFor(now) {
			return known, nil
		}
		r.stamp = now.following(r.stamp)
		f, unkept = readFile(reader, name, true)
	}

	isNew := known == nil || f.Version != known.Version || f.reader != known.reader || !slices.Equal(f.via, known.via)
	if isNew {
		f.record = r
		r.newest.Store(f)
	} else {
		f = known
	}
	if isInDoubt {
		r.report = report
		r.reportedVersion = f.Version
	}
	if unkept != nil {
		pin = f.offer(unkept)
	}
	if !isNew && !s.looksAgain {
		pin = nil // a report of a whole folder must not bring all its images into memory at once
	}
	return f, pin
}

// wasReportedOtherThan reports whether a report after the first few led to another version.
func (r *record) wasReportedOtherThan(version Version, reports uint64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report > reports && r.reportedVersion != version
}
