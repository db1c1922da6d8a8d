package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sinter/sinter/internal/oracle"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sinter": main})
}

// TestScripts runs the command as a user does. $TESTDATA is the repository's
// shared testdata folder.
func TestScripts(t *testing.T) {
	oracle.Path(t, "spirv-val")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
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
