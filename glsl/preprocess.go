package glsl

import (
	"slices"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/spirv"
)

// scanAsStage reads the declarations that the source has when compiled for u.stage.
func (u *unit) scanAsStage() error {
	if err := u.checkExpansion(); err != nil {
		return err
	}
	root := u.files.root()
	var text string
	if root.NeedsPreprocessing || len(u.macros) > 0 {
		var err error
		text, err = u.preprocess((*file).Markers)
		if err != nil {
			return u.explain(err, nil)
		}
	} else {
		text = scan.Apply(root.text, root.Markers())
	}
	u.source = scan.Scan(root.label, text)
	if at, found := scan.SpecializedCase(root.label, text); found {
		return u.errorAt(at, "a case label cannot depend on a specialisation constant; compare with it in an if")
	}
	return nil
}

func (u *unit) preprocess(edits func(*file) []scan.Edit) (string, error) {
	job := u.job("", u.preprocessorView(edits))
	job.Target = spirv.Version1_6 // no extension is refused for its version yet
	return u.library.Preprocess(job)
}

func (s *fileSet) scans() []*scan.File {
	scans := make([]*scan.File, len(s.list))
	for i, f := range s.list {
		scans[i] = f.File
	}
	return scans
}

// activeSegments asks the preprocessor which parts of the files it reads. It is
// shown only their directives, so it expands no macro in their code.
func (u *unit) activeSegments() ([]scan.Segment, error) {
	output, err := u.preprocess(func(f *file) []scan.Edit { return f.Probes(f.number) })
	if err == nil {
		return scan.ActiveSegments(u.files.scans(), output), nil
	}
	// Probes move lines, so the same fault is sought without them.
	u.files.failure = nil
	if _, unmoved := u.preprocess((*file).Directives); unmoved != nil {
		err = unmoved
	}
	return nil, u.explain(err, nil)
}

// checkExpansion refuses macros that the preprocessor would not finish with.
func (u *unit) checkExpansion() error {
	files := u.files.scans()
	predefined := make([]scan.Macro, len(u.macros))
	for i, m := range u.macros {
		predefined[i] = scan.Predefined(m.Name, m.Value)
	}
	if scan.ExpandsLittle(files, predefined) {
		return nil
	}
	at, ok := scan.CheckConditions(files, predefined, MaxExpansion)
	if ok {
		segments, err := u.activeSegments()
		if err != nil {
			return err
		}
		at, ok = scan.CheckExpansion(segments, predefined, MaxExpansion)
	}
	if !ok {
		return u.errorAt(at, "macros nest too deep, paste too long a name, or expand to more than the limit of %d tokens", MaxExpansion)
	}
	return nil
}

// annotate gives the source's variables their annotations, and refuses those
// that would have no effect.
func (u *unit) annotate() error {
	files := u.files.scans()
	faults := u.source.Annotate(files)
	if slices.ContainsFunc(files, (*scan.File).HasStranded) {
		segments, err := u.activeSegments()
		if err != nil {
			return err
		}
		faults = append(faults, scan.Stranded(segments)...)
	}
	if len(faults) == 0 {
		return nil
	}
	var list ErrorList
	seen := map[scan.Fault]bool{} // a macro or a header may be used twice
	for _, fault := range faults {
		if !seen[fault] {
			list = append(list, u.newError(fault.Pos, fault.Message))
		}
		seen[fault] = true
	}
	return list
}
