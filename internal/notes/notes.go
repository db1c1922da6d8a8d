// Package notes forwards to internal/spv/notes, which is the one to import.
package notes

import "github.com/sinter/sinter/internal/spv/notes"

// What shaderlink/upgrade_modes.go uses.
type (
	Mode = notes.Mode
	Note = notes.Note
)

// The keys that it uses.
const (
	ExecutionMode = notes.ExecutionMode
	FixedSize     = notes.FixedSize
)

// ParseMode is [notes.ParseMode].
var ParseMode = notes.ParseMode
