package inspect

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestSaveChangesOnlyTheValues(t *testing.T) {
	windows := "\xef\xbb\xbf" + strings.ReplaceAll(paint, "\n", "\r\n")
	r := newRig(t, files{"paint.toml": windows})
	s := r.load("paint")
	s.set("scale.by", 0.25)
	equal(t, "unsaved", s.do(save).IsUnsaved, false)
	equal(t, "the file", r.read("paint.toml"), replaced(windows, "0.50", "0.25"))
	s.expect(0.25, 0, 0)

	r.saveElsewhere("paint.toml", replaced(windows, "0.50", "0.25", "[1.0, 0,", "[1.0, 1,"))
	s.expect(0.25, 0.25, 0)
	equal(t, "unsaved after undoing what was saved", s.do(undo).IsUnsaved, true)
	s.expect(0.5, 0.5, 0)
}

func TestAnotherProgramsSaveIsMergedWithNoPageOpen(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("paint")
	s.set("scale.by", 1)
	theirs := replaced(paint, "[1.0, 0,", "[0, 1,", "# Paint.", "# Green paint.")
	r.write(files{"new": theirs})
	r.rename("new", "paint.toml")
	for s.frame() != (rgba{0, 1, 0, 1}) {
		runtime.Gosched()
	}
	s.do(save)
	equal(t, "the file", r.read("paint.toml"), replaced(theirs, "0.50", "1"))
}

func TestAConflictLosesNeitherSide(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("paint")
	s.set("tint.color", []any{0, 0, 1, 1})
	s.set("scale.by", 1)
	theirs := replaced(paint, "0.50 # half", "0.25 # a quarter")
	r.saveElsewhere("paint.toml", theirs)
	s.refuse(save, "conflict")
	s.expect(0, 0, 1)
	equal(t, "the file", r.read("paint.toml"), theirs)
	o := s.look().Obstacle
	equal(t, "the conflicts", o.Conflicts, "[{scale.by 1 0.25}]")

	s.refuse(action{Do: "keepMine", Name: "an older stamp"}, "changed again")
	s.do(action{Do: "keepTheirs", Name: o.Stamp})
	s.expect(0, 0, 0.25)
	s.do(undo)
	s.expect(0, 0, 1)
	s.do(save)
	equal(t, "the file", r.read("paint.toml"), replaced(theirs, "0.25", "1", "[1.0, 0, 0,", "[0, 0, 1,"))
}

func TestEditsOutlastBrokenSaves(t *testing.T) {
	r := newRig(t, nil)
	s := r.load("paint")
	s.set("scale.by", 1)
	for _, broken := range []string{replaced(paint, `"tint"`, `"tint`), replaced(paint, `"tint"`, `"tint"`+"\nopacity = 'x'"), ""} {
		r.saveElsewhere("paint.toml", broken)
		s.refuse(save, "the file")
		s.expect(1, 0, 0)
		equal(t, "the file", r.read("paint.toml"), broken)
	}
	r.rename("paint.toml", "gone")
	s.refuse(save, "there is no file")
	r.saveElsewhere("paint.toml", paint+"# mended\n")
	s.do(save)
	equal(t, "the file", r.read("paint.toml"), replaced(paint, "0.50", "1")+"# mended\n")

	r.saveElsewhere("scale.glsl", shader("uniform P { float by; };", "c *= bye;"))
	s.expect(1, 0, 0)
	state := r.state()
	p := state.Problems[0]
	equal(t, "the problem", []any{p.File, p.Line, p.Source[p.Line-p.FirstLine]}, "[scale.glsl 3 void shade(inout vec4 c) { c *= bye; }]")
	equal(t, "broken materials", state.Broken, []uint64{s.instance.Material().ID()})
	r.saveElsewhere("scale.glsl", shader("uniform P { float by; };", "c *= 2.0 * by;"))
	s.expect(2, 0, 0)
	state = r.state()
	equal(t, "problems, and the last reload's compiles", []int{len(state.Problems), state.LastReload.Compiles}, []int{0, 1})
}

func TestSaveWritesOnlyMaterialFilesUnderTheFolder(t *testing.T) {
	oracle.NeedLinks(t)
	r := newRig(t, files{"../elsewhere/notes.txt": paint})
	s := r.load("paint")
	s.set("scale.by", 1)
	r.options.Dir = ""
	s.refuse(save, "no folder")

	folder := filepath.Join(r.dir, "..", "elsewhere")
	file := filepath.Join(folder, "paint.toml")
	r.options.Dir = folder
	s.refuse(save, "not in the folder")
	for target, why := range map[string]string{"../assets/paint.toml": "outside the root", "notes.txt": "not a material's"} {
		check(t, os.Symlink(target, file))
		s.refuse(save, why)
		check(t, os.Remove(file))
	}
	check(t, os.WriteFile(file, []byte("another = 'file'"), 0o444))
	s.refuse(save, "read-only")
	check(t, os.Chmod(file, 0o644))
	s.refuse(save, "not the file that the game has read")

	entries, err := os.ReadDir(folder)
	check(t, err)
	equal(t, "the files", []any{len(entries), r.read("paint.toml"), r.read("../elsewhere/notes.txt")}, []any{2, paint, paint})
}
