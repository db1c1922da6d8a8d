//go:build unix

package spirvval

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/sinter/sinter/spirv"
)

// fake is a spirv-val that counts its runs, on a machine with an empty home.
type fake struct {
	*testing.T
	path, home string
}

func newFake(t *testing.T) fake {
	f := fake{t, filepath.Join(t.TempDir(), "spirv-val"), t.TempDir()}
	t.Setenv("PATH", filepath.Dir(f.path))
	t.Setenv("HOME", f.home)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("SINTER_CACHE", "")
	f.install("exit 0")
	return f
}

func (f fake) write(path string, data []byte) {
	f.Helper()
	if err := os.WriteFile(path, data, 0o755); err != nil {
		f.Fatal(err)
	}
}

func (f fake) install(script string) {
	f.write(f.path, []byte("#!/bin/sh\necho >>\"$0.runs\"\n"+script+"\n"))
}

// judge acts as a new command would, and checks whether it started the validator.
func (f fake) judge(what string, m *spirv.Module, r rules, wantRuns int) error {
	f.Helper()
	f.write(f.path+".runs", nil)
	verdict := findProgram().lookUp(m, r)()
	runs, _ := os.ReadFile(f.path + ".runs")
	if len(runs) != wantRuns {
		f.Errorf("%s: spirv-val ran %d times, want %d", what, len(runs), wantRuns)
	}
	return verdict
}

func (f fake) passes(what string, m *spirv.Module, r rules, wantRuns int) {
	f.Helper()
	if err := f.judge(what, m, r, wantRuns); err != nil {
		f.Errorf("%s: %v", what, err)
	}
}

func module(t *testing.T, bound uint32) *spirv.Module {
	words := []uint32{0x07230203, uint32(spirv.Version1_0), 0, bound, 0}
	words = spirv.AppendInst(words, spirv.OpCapability, uint32(spirv.CapabilityShader))
	m, err := spirv.FromWords("m", spirv.AppendInst(words, spirv.OpMemoryModel, 0, 1))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestOnlyTheSameQuestionIsRemembered(t *testing.T) {
	f, m := newFake(t), module(t, 1)
	r := compiledRules(m)
	f.passes("first", m, r, 1)
	f.passes("again", m, r, 0)
	f.passes("another module", module(t, 2), r, 1)
	f.passes("another target", m, rules{"vulkan1.1", r.excused}, 1)
	f.passes("fewer excuses", m, rules{r.target, tooNew}, 1)
	if err := os.Chtimes(f.path, time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	f.passes("a validator of another time", m, r, 1)
	f.passes("that one again", m, r, 0)

	for script, want := range map[string]string{"echo no; exit 1": "spirv-val: no", "exit 3": "spirv-val: exit status 3"} {
		f.install(script)
		for range 2 {
			if err := f.judge("a refusal", m, r, 1); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestDebugInformationFromANewerCompilerPasses(t *testing.T) {
	f, m := newFake(t), module(t, 1)
	f.install("echo 'error: line 418: NonSemantic.Shader.DebugInfo.100 DebugTypePointer: expected operand Base Type must be a result id of DebugTypeBasic'; exit 1")
	f.passes("first", m, compiledRules(m), 1)
	f.passes("again", m, compiledRules(m), 0)
}

func TestAnUnusableCacheCostsOnlyTime(t *testing.T) {
	f, m := newFake(t), module(t, 1)
	r := compiledRules(m)
	f.passes("first", m, r, 1)
	for what, damage := range map[string][]byte{"emptied": nil, "cut short": {1, 2, 3}, "overwritten": bytes.Repeat([]byte{0xa5}, 2<<20)} {
		f.write(string(userCache()), damage)
		f.passes(what, m, r, 1)
		f.passes(what+", then mended", m, r, 0)
	}
	// Nothing can be made under a file, even by root.
	for _, setting := range [][2]string{{"SINTER_CACHE", "off"}, {"SINTER_CACHE", f.path}, {"HOME", f.path}, {"HOME", ""}} {
		t.Setenv("SINTER_CACHE", "")
		t.Setenv(setting[0], setting[1])
		f.passes(fmt.Sprint(setting), m, r, 1)
		f.passes(fmt.Sprint(setting, " again"), m, r, 1)
	}
}

func TestCacheIsBoundedUnderConcurrentWriters(t *testing.T) {
	c := cache(filepath.Join(t.TempDir(), "new", "valid"))
	// All in the last bucket, so that the writers collide and overfill it.
	nth := func(n int) digest {
		d := sha256.Sum256(fmt.Append(nil, n))
		copy(d[:], "\xff\xff\xff\xff")
		return d
	}
	var writers sync.WaitGroup
	for w := range 8 {
		writers.Go(func() {
			for n := range 50 {
				c.add(nth(w*50 + n))
			}
		})
	}
	writers.Wait()
	kept := 0
	for n := range 800 {
		if c.has(nth(n)) {
			kept++
			if n >= 400 {
				t.Errorf("digest %d was never added", n)
			}
		}
	}
	info, err := os.Stat(string(c))
	if err != nil || info.Size() > 1<<20 || kept == 0 || kept > bucketSlots {
		t.Errorf("kept %d digests in %v (%v)", kept, info, err)
	}
}
