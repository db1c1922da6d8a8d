package snapshot

// Draft is [source.Live.Draft].
func (f *Files) Draft(name string, text []byte) (before []byte) { return f.live.Draft(name, text) }

// ReadUndrafted is [source.Live.ReadUndrafted].
func (f *Files) ReadUndrafted(name string) ([]byte, error) { return f.live.ReadUndrafted(name) }
