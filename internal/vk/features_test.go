package vk

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

// The system's headers and conda-forge's are years apart, so an extension that is
// added to the list without its first header fails here.
func TestFirstHeadersAgreeWithTheInstalledOnes(t *testing.T) {
	for _, prefix := range []string{"/usr", os.Getenv("SINTER_TOOLS")} {
		path := filepath.Join(prefix, "include/vulkan/vulkan_core.h")
		text, err := os.ReadFile(path)
		if err != nil {
			oracle.Missing(t, path)
		}
		version, err := strconv.Atoi(string(regexp.MustCompile(`#define VK_HEADER_VERSION (\d+)`).FindSubmatch(text)[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, g := range FeatureGroups() {
			if g.Extension == "" || g.Extension == "VK_KHR_portability_subset" { // in vulkan_beta.h
				continue
			}
			has := strings.Contains(string(text), "#define "+g.Extension+" 1")
			if has != (int(g.Header) <= version) {
				t.Errorf("%s is said to date from header %d, but whether header %d has it is %v", g.Extension, g.Header, version, has)
			}
		}
	}
}
