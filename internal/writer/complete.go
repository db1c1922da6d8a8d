package writer

import "github.com/sinter/sinter/internal/grammar"

// Complete works out the entry points' lists of variables, and the capabilities
// and extensions that the module lacks. It returns the number of words that
// AppendModule will append.
func (w *Writer) Complete() int {
	w.listVariables()
	w.findNeeds()
	return w.Size() - len(w.streams[grammar.EntryPoints]) + len(w.entryPoints) -
		len(w.streams[grammar.Capabilities]) + len(w.preamble)
}

func (w *Writer) findNeeds() {
	w.needs.Reset(w.version, w.bound)
	for section := range grammar.Functions {
		switch section {
		case grammar.EntryPoints:
			w.needs.Scan(w.entryPoints)
		case grammar.Sources, grammar.Names, grammar.Processes:
		default:
			w.needs.Scan(w.streams[section])
		}
	}
	for _, f := range w.functions {
		w.needs.Scan(f.head)
		w.needs.Scan(f.body)
	}
	w.needs.Scan(w.streams[grammar.Functions])

	capabilities, extensions := w.needs.Missing()
	w.preamble = w.preamble[:0]
	for _, c := range capabilities {
		w.Extend(&w.preamble, opCapability, 1)[0] = c
	}
	w.preamble = append(w.preamble, w.streams[grammar.Capabilities]...)
	before := len(w.preamble)
	for _, name := range extensions {
		grammar.PutText(w.Extend(&w.preamble, opExtension, grammar.TextWords(name)), name)
	}
	w.addedExtensions = len(w.preamble) - before
}

// Starts holds where each section starts in a module.
type Starts [sections]uint32

// AppendModule appends every section of a module that has just been completed.
func (w *Writer) AppendModule(words []uint32, starts *Starts) []uint32 {
	for section := range sections {
		starts[section] = uint32(len(words))
		stream := w.streams[section]
		switch section {
		case grammar.Capabilities:
			stream = w.preamble
		case grammar.Extensions:
			starts[section] -= uint32(w.addedExtensions) // which end the preamble
		case grammar.EntryPoints:
			stream = w.entryPoints
		case grammar.Functions:
			words = w.AppendDefinitions(w.AppendDeclarations(words))
		}
		if len(stream) > 0 {
			words = append(words, stream...)
		}
	}
	return words
}
