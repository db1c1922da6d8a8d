package dxbc_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter/sinter/dxbc"
)

// numbered repeats some lines, with each # as the number of the copy and each $ as the next.
func numbered(lines string, count int) string {
	var all strings.Builder
	for i := range count {
		line := strings.ReplaceAll(lines, "#", strconv.Itoa(i))
		all.WriteString(strings.ReplaceAll(line, "$", strconv.Itoa(i+1)))
	}
	return all.String()
}

func TestEachLimitIsExact(t *testing.T) {
	const start = "cs_5_0\ndcl_thread_group 1, 1, 1\ndcl_temps 1\n"
	with := func(format string) func(int) string {
		return func(n int) string { return start + fmt.Sprintf(format, n) }
	}
	for _, c := range []struct {
		name    string
		limit   int
		listing func(n int) string
	}{
		{"nesting", 256, func(n int) string { return start + numbered("if_nz r0.x\n", n) + numbered("endif\n", n) }},
		{"calls", 64, func(n int) string {
			return start + "call label0\nret\n" + numbered("label label#\ncall label$\ncall label$\nret\n", n-1) + fmt.Sprintf("label label%d\nret", n-1)
		}},
		{"temporaries", 4096, func(n int) string { return with("dcl_temps %d\n")(n) + numbered("mov r#.x, l(1)\n", n) }},
		{"indexable temporaries", 16384, with("dcl_indexabletemp 0, %d, 4\nmov x0[r0.x + 0].x, l(1)")},
		{"immediate constants", 4096, func(n int) string {
			return start + "customdata[3] " + numbered("#, 1, 2, 3, ", n-1) + "0, 0, 0, 0\nmov r0.x, icb[r0.x + 0].x"
		}},
		{"resources", 4096, func(n int) string {
			return start + numbered("dcl_resource_raw t#\n", n) + numbered("ld_raw r0.x, r0.x, t#.x\n", n)
		}},
		{"a range", 1 << 20, func(n int) string {
			return fmt.Sprintf("cs_5_1\ndcl_thread_group 1, 1, 1\ndcl_resource[3] t0[0][%d], 0x5555, 0", n-1)
		}},
		{"shared words", 1 << 18, with("dcl_tgsm_structured g0, 4, %d\nstore_structured g0.x, r0.x, l(0), r0.x")},
		{"cases", 16000, func(n int) string {
			return start + "switch r0.x\n" + numbered("case l(#)\nmov r0.x, l(#)\nbreak\n", n) + "endswitch"
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			full, over := assemble(t, c.listing(c.limit)), assemble(t, c.listing(c.limit+1))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, fullErr := dxbc.Translate("full.dxbc", full, dxbc.Options{})
			_, overErr := dxbc.Translate("over.dxbc", over, dxbc.Options{})
			runtime.ReadMemStats(&after)
			if fullErr != nil {
				t.Error(fullErr)
			}
			if overErr == nil || !strings.HasPrefix(overErr.Error(), "over.dxbc: ") {
				t.Errorf("past the limit, got %v", overErr)
			}
			if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20+200*uint64(len(full)) {
				t.Errorf("a file of %d bytes took %d", len(full), used)
			}
		})
	}
}
