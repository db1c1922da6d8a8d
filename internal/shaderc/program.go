package shaderc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/installed"
)

// Debian 12's libshaderc holds no glslang and expects its host to, so it works
// only inside this program.
const programName = "glslc"

// programTimeout stops what no limit on includes could, since the program follows them unseen.
const programTimeout = time.Minute

// isProgram tells the path of glslc from that of a library.
func isProgram(path string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") == programName
}

func openProgram(name string) (*Library, error) {
	path, err := installed.Program(name)
	if err != nil {
		return nil, err
	}
	return &Library{program: path, wanted: context.Background()}, nil
}

// InProcess is false if each job starts a program.
func (l *Library) InProcess() bool { return l.program == "" }

// String returns glslc's name for the stage, which is also its file extension.
func (s Stage) String() string {
	return [...]string{
		Vertex: "vert", Fragment: "frag", Compute: "comp", Geometry: "geom", TessControl: "tesc", TessEvaluation: "tese",
		RayGen: "rgen", AnyHit: "rahit", ClosestHit: "rchit", Miss: "rmiss", Intersection: "rint", Callable: "rcall",
		Task: "task", Mesh: "mesh",
	}[s]
}

// removeLeftovers removes the folders of jobs whose process was killed.
var removeLeftovers = sync.OnceFunc(func() { atomicfile.Sweep(os.TempDir()) })

func (l *Library) runProgram(job Job, preprocess bool, use func(output []byte)) error {
	removeLeftovers()
	folder, err := atomicfile.NewFolder(os.TempDir(), 0o700)
	if err != nil {
		return err
	}
	defer folder.Remove()
	dir := folder.Path
	err = os.WriteFile(filepath.Join(dir, job.Name), []byte(job.Text), 0o600)
	for name, text := range job.Files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err != nil {
		return err
	}
	var output, log bytes.Buffer
	ctx, cancel := context.WithTimeout(l.wanted, programTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, l.program, job.arguments(preprocess)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &log
	if err := runChild(cmd); err != nil {
		if l.wanted.Err() != nil {
			return l.wanted.Err()
		}
		if ctx.Err() != nil {
			return fmt.Errorf("%s did not finish in %v", l.program, programTimeout)
		}
		if cmd.ProcessState.ExitCode() == 1 {
			return Log(log.String())
		}
		return fmt.Errorf("%s: %w", l.program, err)
	}
	use(output.Bytes())
	return nil
}

func (job Job) arguments(preprocess bool) []string {
	args := []string{
		"-w", "-fauto-bind-uniforms", "-fshader-stage=" + job.Stage.String(), "-o", "-",
		fmt.Sprint("--target-env=vulkan1.", vulkanMinor(job.Target)), "--target-spv=spv" + job.Target.String(),
	}
	if preprocess {
		args = append(args, "-E")
	}
	if job.Debug {
		args = append(args, "-g")
	}
	if job.GLSLVersion != 0 {
		args = append(args, fmt.Sprint("-std=", job.GLSLVersion))
	}
	for _, m := range job.Macros {
		args = append(args, "-D"+m.Name+"="+m.Value)
	}
	return append(args, job.Name)
}
