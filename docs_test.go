package sinter

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// read returns the files of the repository that have one of some extensions, by path.
func read(t *testing.T, extensions ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (path == ".git" || path == "gallery" || path == "testdata") {
			return fs.SkipDir
		}
		if !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)) {
			data, err := os.ReadFile(path)
			files[path] = string(data)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// codeLines returns the lines of some code without their spacing and trailing comments.
func codeLines(code string) (lines []string) {
	for line := range strings.Lines(code) {
		line, _, _ = strings.Cut(line, " // ")
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func holdsInOrder(file, sample []string) bool {
	for _, line := range sample {
		i := slices.Index(file, line)
		if i < 0 {
			return false
		}
		file = file[i+1:]
	}
	return true
}

// Every Go sample comes from a file that is compiled, and the README's shader
// and material from the example that draws them.
func TestSamplesComeFromRealFiles(t *testing.T) {
	var files [][]string
	for _, text := range read(t, ".go", ".glsl", ".toml") {
		files = append(files, codeLines(text))
	}
	samples := 0
	for page, text := range read(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```(go|glsl|toml)\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if block[1] != "go" && page != "README.md" {
				continue
			}
			samples++
			if sample := codeLines(block[2]); !slices.ContainsFunc(files, func(file []string) bool { return holdsInOrder(file, sample) }) {
				t.Errorf("%s: no file holds this sample:\n%s", page, block[2])
			}
		}
	}
	if samples == 0 {
		t.Error("found no samples")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := read(t, ".md")
	notInAnchors := regexp.MustCompile(`[^\w -]`)
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#\s]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(text, ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			hasHeading := slices.ContainsFunc(strings.Split(pages[target], "\n"), func(line string) bool {
				heading := strings.TrimSpace(notInAnchors.ReplaceAllString(strings.ToLower(line), ""))
				return strings.HasPrefix(line, "#") && strings.ReplaceAll(heading, " ", "-") == link[2]
			})
			if err != nil || link[2] != "" && !hasHeading {
				t.Errorf("%s: the link %s leads nowhere", page, link[0][1:])
			}
		}
	}
}
