package glsl

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/spirv"
)

// unit is one compile in progress.
type unit struct {
	*Compiler
	files  *fileSet
	source *scan.Source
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
	if name := u.source.Oversized; name != "" {
		return u.errorAt(u.source.OversizedAt, "'%s' : it has more than the limit of %d members, with those of the structs in it; use arrays", name, scan.MaxMembers)
	}
	if err := u.annotate(); err != nil {
		return err
	}
	u.target = max(u.target, neededVersion(u.stage, u.source))
	return nil
}

// job returns a job for the source followed by appendix. The compiler sees each file through v.
func (u *unit) job(appendix string, v view) shaderc.Job {
	root := u.files.root()
	job := shaderc.Job{Name: root.label, Stage: u.stage.kind, Target: u.target, Macros: u.macros, Debug: u.debug}
	if u.library.InProcess() {
		job.Text, job.Include = v.of(root, nil), u.files.includer(v)
	} else {
		job.Text, job.Files = u.files.snapshot(v)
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
		job := u.job(s.text.String(), view{})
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
			imports = slices.DeleteFunc(imports, func(f *scan.Function) bool { return defined[f] })
		} else if u.target < spirv.Version1_6 && slices.ContainsFunc(messages, message.wantsLaterSPIRV) {
			u.target += spirv.Version1_4 - spirv.Version1_3
		} else {
			return nil, nil, u.explain(err, s)
		}
	}
}
