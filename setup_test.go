//go:build linux

package sinter

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A patch release in go.mod would refuse the earlier ones, or make them download another.
func TestEveryPatchOfTheReadmesGoIsAccepted(t *testing.T) {
	find := func(file, pattern string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		match := regexp.MustCompile(pattern).FindSubmatch(text)
		if match == nil {
			t.Fatalf("%s has no %s", file, pattern)
		}
		return string(match[1])
	}
	promised := find("README.md", `You need Go (\d+\.\d+)`)
	if asked := find("go.mod", `(?m)^go (\S+)`); asked != promised+".0" {
		t.Errorf("go.mod asks for Go %s, and the README for %s", asked, promised)
	}
}

// ubuntu is a machine with no packages, whose apt has no shaderc, as on Ubuntu 22.04.
// It is a folder of programs that is all of the PATH, with their records.
type ubuntu struct {
	t      *testing.T
	folder string
}

const fakeApt = `case " $* " in
*" update "*) echo >>"$HOME/updates"; [ ! -e "$HOME/offline" ]; exit ;;
*" glslc "* | *" libshaderc"*) echo "E: Unable to locate package" >&2; exit 100 ;;
*" --simulate "*) exit ;;
esac
printf '%s\n' "$@" >>"$HOME/installed"`

func newUbuntu(t *testing.T) ubuntu {
	t.Helper()
	u := ubuntu{t, t.TempDir()}
	for _, name := range strings.Fields("bash cat dirname env grep id mkdir sed uname") {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(u.folder, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	u.add("apt-get", fakeApt)
	u.add("dpkg-query", `grep -qxF -e "${@: -1}" "$HOME/installed" && echo "install ok installed"`)
	u.add("sudo", `exec "$@"`)
	return u
}

func (u ubuntu) add(program, script string) {
	u.t.Helper()
	if err := os.WriteFile(filepath.Join(u.folder, program), []byte("#!/usr/bin/env bash\n"+script), 0o755); err != nil {
		u.t.Fatal(err)
	}
}

func (u ubuntu) record(name string) string {
	text, _ := os.ReadFile(filepath.Join(u.folder, name)) // none is an empty one
	return string(text)
}

func (u ubuntu) setUp(target string, env ...string) (string, error) {
	cmd := exec.Command("scripts/setup", target)
	cmd.Env = append(env, "PATH="+u.folder, "HOME="+u.folder, "SINTER_TOOLS="+filepath.Join(u.folder, "cache", "tools"))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestSetupDoesWithoutOptionalPackages(t *testing.T) {
	for target, wanted := range map[string]string{"demo": "libvulkan1", "test": "spirv-tools"} {
		u := newUbuntu(t)
		for range 2 {
			out, err := u.setUp(target)
			if err != nil || !strings.Contains(out, "Going on without libshaderc1 glslc") {
				t.Fatalf("%s: %v\n%s", target, err, out)
			}
		}
		if installed := strings.Fields(u.record("installed")); !slices.Contains(installed, wanted) {
			t.Errorf("%s: %s is not among %v", target, wanted, installed)
		}
		if updates := len(u.record("updates")); updates != 1 {
			t.Errorf("%s: two runs updated apt's lists %d times, and each asks for a password", target, updates)
		}
	}
}

func TestDemoSurvivesFailedOptionalDownloads(t *testing.T) {
	u := newUbuntu(t)
	u.add("micromamba", "exit 1")
	if out, err := u.setUp("demo", "CI=true"); err != nil {
		t.Fatalf("with conda-forge out of reach: %v\n%s", err, out)
	}
	u.add("offline", "")
	if err := os.RemoveAll(filepath.Join(u.folder, "cache")); err != nil {
		t.Fatal(err)
	}
	if out, err := u.setUp("demo"); err != nil {
		t.Fatalf("with apt out of reach too: %v\n%s", err, out)
	}
}

func TestSetupFailsWithoutWhatIsNeeded(t *testing.T) {
	for target, env := range map[string][]string{"test": {"CI=true"}, "bench": nil, "lint": nil} {
		out, err := newUbuntu(t).setUp(target, env...)
		if err == nil || !strings.Contains(out, "Unable to locate") {
			t.Errorf("%s %v: want apt's failure; got %v\n%s", target, env, err, out)
		}
	}
	u := newUbuntu(t)
	u.add("offline", "")
	if out, err := u.setUp("demo"); err == nil {
		t.Errorf("the demo went on with no C compiler:\n%s", out)
	}
}
