package source

import "slices"

// Draft makes text stand for a file until the next call, over whatever the file
// system holds or a report hands in. A nil text ends that. It counts as a report,
// and returns the draft that stood before.
func (l *Live) Draft(name string, text []byte) (before []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before = l.drafts[name]
	if text == nil {
		delete(l.drafts, name)
	} else {
		l.drafts[name] = text
	}
	l.count++
	l.reported[name] = l.count
	return before
}

// standIn returns the bytes that stand in place of a file, if any do. It needs the lock.
func (l *Live) standIn(name string) (data []byte, ok bool) {
	if draft, isDrafted := l.drafts[name]; isDrafted {
		return draft, true
	}
	data, ok = l.handed[name]
	return data, ok
}

// ReadUndrafted returns a file as it is now beneath any draft, and remembers nothing of it.
func (l *Live) ReadUndrafted(name string) ([]byte, error) {
	l.mu.Lock()
	data, isHanded := l.handed[name]
	l.mu.Unlock()
	if isHanded {
		return slices.Clone(data), nil
	}
	f, unkept := readFile(l.Reported().reader(name), name, false)
	if unkept != nil {
		return unkept, nil
	}
	return f.Bytes()
}
