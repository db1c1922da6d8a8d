//go:build peers

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/spirv"
)

// compareFirstLinks times sinter link on inputs that it has never seen, and so
// gives to spirv-val. The peer is spirv-link, then the same spirv-val with the
// same options on each input.
func (b *bench) compareFirstLinks(r row, inputs [][]byte, peerFlags ...string) error {
	if !b.wants(r) || !spirvval.Installed() {
		return nil
	}
	sinter, err := b.program("./cmd/sinter")
	if err != nil {
		return err
	}
	files := []string{"-o", filepath.Join(b.scratch, "out.spv")}
	var validations [][]string
	for i, data := range inputs {
		path, err := b.writeFile(fmt.Sprintf("input%d.spv", i), data)
		if err != nil {
			return err
		}
		m, err := spirv.Parse(path, data)
		if err != nil {
			return err
		}
		files = append(files, path)
		validations = append(validations, append(spirvval.CompiledArguments(m), path))
	}
	cache := filepath.Join(b.scratch, "cache")
	ours := selfTimed(func() (time.Duration, error) {
		if err := os.RemoveAll(cache); err != nil {
			return 0, err
		}
		cmd := exec.Command(sinter, append([]string{"link"}, files...)...)
		cmd.Env = append(os.Environ(), "SINTER_CACHE="+cache)
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%s: %w\n%s", sinter, err, out)
		}
		return time.Since(start), nil
	})
	theirs := call(func() error {
		if err := execute(tool("spirv-link"), slices.Concat(peerFlags, files)...); err != nil {
			return err
		}
		for _, arguments := range validations {
			// An old spirv-val objects to new debug information, which sinter excuses.
			err := execute("spirv-val", arguments...)
			if _, objected := errors.AsType[*exec.ExitError](err); err != nil && !objected {
				return err
			}
		}
		return nil
	})
	return b.compare(r, ours, peer{name: "spirv-link, then spirv-val", work: theirs})
}
