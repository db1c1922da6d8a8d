package glsl

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/glslscan"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/spirv"
)

// unit is one compile in progress.
type unit struct {
	*Compiler
	files  *fileSet
	source *glslscan.Source
	stage  *stage
	// stageIsDefault is set if neither the name nor a pragma gave the stage.
	stageIsDefault bool
	target         spirv.Version
	// callAll is set once a function has gone missing that seemed to be called:
	// the calls were to a built-in function or a local type of its name.
	callAll bool
}

// scan finds the source's declarations, stage and target version.
func (u *unit) scan() error {
	root := u.files.root()
	if u.stage = stageOfFile(root.path); u.stage == nil {
		u.stage, u.stageIsDefault = stageNamed("fragment"), true
	}
	u.target = spirv.Version1_3
	if err := u.checkExpansion(); err != nil {
		return err
	}
	assumed := u.stage
	if err := u.scanAsStage(); err != nil {
		return err
	}
	if err := u.obeyStagePragmas(); err != nil {
		return err
	}
	if u.stage != assumed && u.files.mentions(assumed.macro, u.stage.macro) {
		if err := u.scanAsStage(); err != nil {
			return err
		}
	}
	if u.source.Operators > MaxOperators {
		return u.errorAt(u.source.Longest, "an expression chains more than the limit of %d operators; split it", MaxOperators)
	}
	var comments []glslscan.Comment
	for _, f := range u.files.list {
		comments = append(comments, f.Comments...)
	}
	if v := u.source.Annotate(comments); v != nil {
		return u.errorAt(v.Pos, "'%s' : more than the limit of %d annotations", v.Name, glslscan.MaxAnnotations)
	}
	u.target = max(u.target, neededVersion(u.stage, u.source))
	return nil
}

func (u *unit) checkExpansion() error {
	var macros []glslscan.Macro
	for _, f := range u.files.list {
		macros = append(macros, f.Macros...)
	}
	expansion := glslscan.NewExpansion(macros, MaxExpansion)
	for _, f := range u.files.list {
		if line := expansion.Add(f.text); line != 0 {
			return u.errorAt(glslscan.Pos{File: f.label, Line: line}, "macros nest too deep, or expand to more than the limit of %d tokens", MaxExpansion)
		}
	}
	return nil
}

func (u *unit) scanAsStage() error {
	root := u.files.root()
	text := root.text
	if root.NeedsPreprocessing || len(u.macros) > 0 {
		job := u.job("", u.forPreprocessor)
		job.Target = spirv.Version1_6 // no extension is refused for its version yet
		var err error
		if text, err = u.library.Preprocess(job); err != nil {
			return u.explain(err, nil)
		}
	}
	u.source = glslscan.Scan(root.label, text)
	return nil
}

// forPreprocessor edits text that is only preprocessed, and not compiled.
func (u *unit) forPreprocessor(text string) string {
	// shaderc preprocesses everything as a vertex shader, so the two stages'
	// macros trade names.
	const vertex = "GL_VERTEX_SHADER"
	if strings.Contains(text, "_SHADER") {
		text = strings.NewReplacer(vertex, u.stage.macro, u.stage.macro, vertex).Replace(text)
	}
	return glslscan.MaskEscapes(text)
}

func unedited(text string) string { return text }

// job returns a job for the source followed by appendix. Each file passes through edit.
func (u *unit) job(appendix string, edit func(string) string) shaderc.Job {
	root := u.files.root()
	job := shaderc.Job{Name: root.label, Stage: u.stage.kind, Target: u.target, Macros: u.macros, Debug: u.debug}
	if u.library.InProcess() {
		job.Text, job.Include = edit(root.text), u.files.includer(edit)
	} else {
		job.Text, job.Files = u.files.snapshot(edit)
	}
	job.Text += appendix
	if root.Version[1] == 0 {
		job.GLSLVersion = 450
	}
	return job
}

// compile runs the compiler on the source and its stand-ins. It tries again
// where the compiler's complaint tells what the scanner could not know.
func (u *unit) compile() (*spirv.Module, *standIns, error) {
	root := u.files.root()
	imports := importsOf(u.source)
	for {
		s := u.newStandIns(imports)
		job := u.job(s.text.String(), unedited)
		if s.wrapsMain {
			job.Macros = append(slices.Clip(job.Macros), shaderc.Macro{Name: "main", Value: standInMain})
		}
		m, err := u.library.Compile(job, root.path)
		if err == nil {
			return m, s, nil
		}
		log, _ := errors.AsType[shaderc.Log](err)
		messages := parseLog(log)
		if defined := s.alreadyDefined(messages); len(defined) > 0 {
			imports = slices.DeleteFunc(imports, func(f *glslscan.Function) bool { return defined[f] })
		} else if u.target < spirv.Version1_6 && slices.ContainsFunc(messages, message.wantsLaterSPIRV) {
			u.target += spirv.Version1_4 - spirv.Version1_3
		} else {
			return nil, nil, u.explain(err, s)
		}
	}
}
