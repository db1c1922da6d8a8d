//go:build peers

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/dxbc"
)

func translateBytes(file []byte) error {
	m, err := dxbc.Translate("shader", file, dxbc.Options{})
	if err == nil {
		m.Bytes()
	}
	return err
}

// Direct3D times translating from bytes to bytes against vkd3d-shader: over our own
// shaders, and over the .dxbc files in each folder of SINTER_CORPUS.
func (b *bench) Direct3D() error {
	os.Setenv("VKD3D_SHADER_DEBUG", "none")
	var errs []error
	for _, folder := range append([]string{filepath.Join("dxbc", "testdata")}, filepath.SplitList(os.Getenv("SINTER_CORPUS"))...) {
		files, err := translatable(folder)
		errs = append(errs, err)
		if len(files) == 0 {
			continue
		}
		slices.SortFunc(files, func(a, b []byte) int { return len(a) - len(b) })
		name := filepath.Base(folder)
		errs = append(errs, b.translate(fmt.Sprintf("%s, %d shaders", name, len(files)), files))
		if tenth := len(files) / 10; tenth > 0 {
			errs = append(errs, b.translate(name+", the smallest tenth", files[:tenth]), b.translate(name+", the largest tenth", files[len(files)-tenth:]))
		}
	}
	return errors.Join(errs...)
}

// translatable returns the shaders in a folder that both sides translate.
func translatable(folder string) (files [][]byte, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.dxbc"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if translateBytes(file) != nil {
			continue
		}
		// The peer aborts on some files, so it first tries each in a process of its own.
		complaints, err := exec.Command("vkd3d-compiler", "-o", os.DevNull, path).CombinedOutput()
		if errors.Is(err, exec.ErrNotFound) {
			return nil, err
		}
		if err == nil && !strings.Contains(string(complaints), "Unhandled") {
			files = append(files, file)
		}
	}
	return files, nil
}

func (b *bench) translate(size string, files [][]byte) error {
	total := 0
	for _, file := range files {
		total += len(file)
	}
	return b.compare(row{"translate DXBC", "Go, from bytes", size + ", " + kilobytes(total)},
		call(forEach(files, translateBytes)), peer{"vkd3d-shader", call(forEach(files, vkd3dTranslate)), faster(2)})
}
