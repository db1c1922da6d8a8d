package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestMain(m *testing.M) {
	testscript.Main(withoutUserCache{m}, map[string]func(){"sinter": main})
}

// withoutUserCache runs the tests so that no command stores verdicts in the user's home.
type withoutUserCache struct{ *testing.M }

func (m withoutUserCache) Run() int {
	os.Setenv("SINTER_CACHE", "off")
	return m.M.Run()
}

// TestScripts runs the command as a user does. $TESTDATA is the repository's
// shared testdata folder, and [symbolic] holds where symbolic links can be made.
func TestScripts(t *testing.T) {
	oracle.Path(t, "spirv-val")
	hasLinks := oracle.HasLinks(t)
	verdicts := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hardlink": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.Link(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
			},
		},
		Condition: func(name string) (bool, error) {
			if name != "symbolic" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return hasLinks, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("SINTER_CACHE", verdicts)
			env.Setenv("DXBC", filepath.Join(oracle.Testdata(t), "..", "dxbc", "testdata"))
			env.Setenv("TESTDATA", oracle.Testdata(t))
			if cache, err := os.UserCacheDir(); err == nil {
				env.Setenv("XDG_CACHE_HOME", cache) // where libshaderc may be
			}
			for _, name := range []string{"VK_ICD_FILENAMES", "VK_LAYER_PATH", "SINTER_DEVICE", "SINTER_SHADERC", "SINTER_TOOLS"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			return nil
		},
	})
}

// Each command that the manual or the help shows must be one that we accept.
func TestDocumentedCommandsParse(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	sources, _ := filepath.Glob("*.go")
	if err != nil || len(pages) == 0 {
		t.Fatal("no manual", err)
	}
	command := regexp.MustCompile("(?m)(?:^ *|^\\| `)sinter ([a-z]+ [^`#\n]+)")
	shown := map[string]bool{}
	for _, page := range slices.Concat(pages, sources, []string{"../../README.md"}) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range command.FindAllStringSubmatch(string(text), -1) {
			args := strings.Fields(match[1])
			shown[args[0]] = shown[args[0]] || strings.HasSuffix(page, ".go")
			if _, err := newParser(args).Parse(args); err != nil {
				t.Errorf("%s: sinter %s: %v", page, match[1], err)
			}
		}
	}
	for _, c := range newParser(nil).Model.Children {
		if !shown[c.Name] {
			t.Errorf("the help of %s has no example", c.Name)
		}
	}
}
