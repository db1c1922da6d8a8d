package glsl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
)

// site is an #include that fails if the preprocessor follows it, or, for one
// that closes a cycle, follows it again from inside.
type site struct {
	pos     scan.Pos
	failure error
}

// snapshot is for a compiler in another process, which cannot ask for includes.
// It returns the root's text and every file that it might reach. Each #include
// is pointed at a small file of its own, which passes on to the right one or
// fails, so the compiler never sees a path.
func (s *fileSet) snapshot(v view) (root string, files map[string]string) {
	s.sites = map[string]site{}
	w := &snapshotWriter{set: s, view: v, files: map[string]string{}, costs: map[*file]cost{}, failing: map[*file][]int{}}
	w.add([]*file{s.root()})
	root = v.of(s.root(), w.redirect(s.root()))
	w.files[rootCopy] = fmt.Sprintf("#line 1 %q\n%s", s.root().label, w.files[s.root().label])
	delete(w.files, s.root().label)
	return root, w.files
}

// rootCopy names the root as a file that is included.
const rootCopy = "[root]"

type snapshotWriter struct {
	set   *fileSet
	view  view
	files map[string]string
	costs map[*file]cost
	// failing lists the includes of each file that fail whenever they are followed.
	failing map[*file][]int
}

// cost is the least that every inclusion of a file leads to.
type cost struct{ includes, bytes int }

func siteLabel(f *file, i int) string { return fmt.Sprintf("%s%d", f.label, i) }

// add writes the last file of a chain of includes, and all that it reaches.
func (w *snapshotWriter) add(chain []*file) {
	f := chain[len(chain)-1]
	w.files[f.label] = "" // so that a cycle ends here
	var failing []int
	for i, include := range f.Includes {
		label := siteLabel(f, i)
		text, err := w.follow(chain, include)
		w.files[label] = text
		if err != nil {
			w.set.sites[label] = site{include.Pos, cannotInclude(include.Name, err)}
		}
		if text == failText {
			failing = append(failing, i)
		}
	}
	w.failing[f] = failing
	w.files[f.label] = w.set.included(f, w.view, w.redirect(f))
}

var failText = "#error " + errInclude.Error() + "\n"

// redirect points each #include of f at its own file. One that can only fail
// becomes an #error with its label, so that the compiler tells its line.
func (w *snapshotWriter) redirect(f *file) []scan.Edit {
	edits := make([]scan.Edit, len(f.Includes))
	for i, include := range f.Includes {
		lines := strings.Repeat("\\\n", strings.Count(f.text[include.Start:include.End], "\n"))
		edits[i] = scan.Edit{Start: include.Start, End: include.End, Text: "#include " + lines + strconv.Quote(siteLabel(f, i))}
	}
	for _, i := range w.failing[f] {
		edits[i] = f.Replace(f.Includes[i].Span, fmt.Sprintf("#error %v at %d %d", errInclude, f.number, i))
	}
	return edits
}

// failedInclude returns the place and the cause of the failure that a message
// stands for, if it is one of an #include.
func (s *fileSet) failedInclude(m message) (failed site, ok bool) {
	_, rest, ok := strings.Cut(m.text, errInclude.Error())
	if !ok {
		return site{}, false
	}
	var number, i int
	_, err := fmt.Sscanf(rest, " at %d %d", &number, &i)
	failed, isCycle := s.sites[m.pos.File]
	switch {
	case isCycle:
	case err == nil && number >= 0 && number < len(s.list):
		failed = site{m.pos, s.sites[siteLabel(s.list[number], i)].failure}
	default:
		failed = site{m.pos, s.failure}
	}
	return failed, failed.failure != nil
}

// charge adds an inclusion of target to what its includer costs.
func (w *snapshotWriter) charge(includer, target *file) error {
	total := w.costs[includer]
	total.includes++
	if !target.Once && !target.Conditional { // a guard may make it free
		total.includes += w.costs[target].includes
		total.bytes += w.costs[target].bytes + len(target.text)
	}
	switch {
	case total.includes > MaxIncludes:
		return errTooMany
	case total.bytes > MaxSourceBytes:
		return errTooLarge
	}
	w.costs[includer] = total
	return nil
}

// follow returns the text of an #include's own file, and why that may fail.
func (w *snapshotWriter) follow(chain []*file, include scan.Include) (text string, failure error) {
	fail := failText
	switch {
	case include.Name == "":
		return fail, errors.New(`#include must be followed by "FILE" or <FILE>`)
	case len(chain) > MaxIncludeDepth:
		return fail, errTooDeep
	case len(w.files) > 2*MaxIncludes:
		return fail, errTooMany
	}
	target, err := w.set.find(request{chain[len(chain)-1], include.Name, include.Angled})
	if err != nil {
		return fail, err
	}
	if _, written := w.files[target.label]; !written {
		w.add(append(chain, target))
	}
	if err := w.charge(chain[len(chain)-1], target); err != nil {
		return fail, err
	}
	text = fmt.Sprintf("#include %q\n", target.label)
	if target == w.set.root() {
		text = fmt.Sprintf("#include %q\n", rootCopy)
	}
	switch start := slices.Index(chain, target); {
	case target.Once && target == w.set.root():
		return "\n", nil
	case target.Once:
		return fmt.Sprintf("#ifndef %[1]s\n#define %[1]s\n%s#endif\n", target.onceMacro(), text), nil
	case start >= 0:
		inside := fmt.Sprint(standInPrefix, "inside", len(w.set.sites))
		return fmt.Sprintf("#ifdef %[1]s\n%s#else\n#define %[1]s\n%[3]s#undef %[1]s\n#endif\n", inside, fail, text),
			cycleError(append(slices.Clip(chain[start:]), target))
	}
	return text, nil
}
