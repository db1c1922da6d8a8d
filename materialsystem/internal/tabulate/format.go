// Package tabulate rewrites a linked shader to take its parameters from a table,
// and to choose its layers as it runs. It also fixes the table's format, which
// never leaves a process.
//
// The table is one storage buffer of words. Its directory has two for each row:
//
//	values   where the instance's uniforms start, laid out as in the bound way
//	look     where the words start that instances with equal textures share
//
// A material's own code finds its texture indices, and the blocks of its globals,
// in the words before look. Merged code reads those from look on:
//
//	0                    an empty list
//	1                    where the list of the layers with global variables starts, to initialise those
//	one for each hook    where its list starts, counted from look
//	shared places        for the main modules, the libraries and the globals
//	entries              for each layer: how often it has occurred before, and its places
//	lists                a [Step] for each layer that has the hook, and then 0
//
// So a row can be drawn by either, and moving between them changes nothing in it.
package tabulate

// The bindings of the table's set.
const (
	BufferBinding = iota
	TexturesBinding
)

const (
	// DirectoryWord says where the directory starts. The words before it are zero.
	DirectoryWord = 1024
	// BlankLook, with values at 0, is the row of an instance that has nothing to draw.
	BlankLook = DirectoryWord / 2
	// RowWords is the size of a row in the directory.
	RowWords = 2
)

const seatBits = 12

// These bound what a [Step] can hold.
const (
	MaxSeats     = 1<<seatBits - 1
	MaxLookWords = 1 << (32 - seatBits)
)

// Step is an item of a hook's list. seat is the layer's number in the merged code,
// from 1, and entry is counted from look.
func Step(seat, entry int) uint32 { return uint32(entry<<seatBits | seat) }

// Place says how code finds a uniform block or an array of textures.
type Place struct {
	Kind PlaceKind
	// Word is counted from the row's look or, if InEntry is set, from the running layer's entry.
	Word    int
	InEntry bool
}

// PlaceKind says what a [Place]'s word is.
type PlaceKind uint8

// The kinds.
const (
	// FixedBlock starts at Word itself, which is counted from the row's values.
	FixedBlock PlaceKind = iota
	// MovedBlock starts where the word says, counted from the row's values.
	MovedBlock
	// GlobalBlock starts where the word says.
	GlobalBlock
	// Textures has an index in the word, and one in each next for an array.
	Textures
)
