//go:build linux && !race

package main

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

// capped runs the command with 256 MiB of memory and 3 s of processor time,
// which a busy machine does not use up as it would a deadline.
const capped = `ulimit -d 262144 && ulimit -t 3 && exec sinter "$@"`

func TestLimitsAreRefusedCheaply(t *testing.T) {
	const (
		layer    = "template = 'sinter/unlit'\n[[layer]]\nshader = "
		textured = layer + "'sinter/pbr'\nparams.baseColorMap = 'x.png'"
	)
	includes, extends := folder{"m.toml": layer + "'i0.glsl'"}, folder{}
	doubling := folder{"m.toml": layer + "'i0.glsl'", "i40.glsl": ""}
	for i := range 100 {
		includes[fmt.Sprintf("i%d.glsl", i)] = fmt.Sprintf("#include \"i%d.glsl\"\n", i+1)
		extends[fmt.Sprintf("m%d.toml", i)] = fmt.Sprintf("extends = 'm%d'", i+1)
	}
	for i := range 40 {
		doubling[fmt.Sprintf("i%d.glsl", i)] = strings.Repeat(fmt.Sprintf("#include \"i%d.glsl\"\n", i+1), 2)
	}
	macros := "#define M0 1+\n"
	for i := range 40 {
		macros += fmt.Sprintf("#define M%d M%d M%[2]d\n", i+1, i)
	}
	pasting := "#define P(a, b) a##b\n#define J(a, b) P(a, b)\n#define LONG(x) J(x, x)\n#define MANY(x) x x\n#define M0 1+\n"
	for i := range 40 {
		pasting += fmt.Sprintf("#define M%d M##%d M##%[2]d\n", i+1, i)
	}
	pasted := func(code string) folder { return folder{"m.toml": layer + "'x.glsl'", "x.glsl": pasting + code} }
	nest := func(call string) string { return strings.Repeat(call, 40) + "x" + strings.Repeat(")", 40) }
	var keys strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&keys, "k%x=1\n", i)
	}
	asModule := []string{"reflect x.spv", "link -o out.spv x.spv", "specialize -o out.spv --set 0=1 x.spv", "gen -o out.go --package p x.spv", "check m.toml"}
	module := func(content string) folder { return folder{"m.toml": layer + "'x.spv'", "x.spv": content} }
	asMaterial, asPack := []string{"check m.toml", "build -o out.zip ."}, []string{"check x.zip"}
	for name, tc := range map[string]struct {
		files    folder
		commands []string
		want     string
	}{
		"module size":        {module(huge), asModule, "limit of 256 MiB"},
		"id bound":           {module(nestedTypes(1<<31, 1)), asModule, "limit"},
		"type nesting":       {module(nestedTypes(200_000, 100_000)), asModule, "1024"},
		"overlapping arrays": {module(overlappingArrays(t)), []string{"check m.toml"}, "supplies no hook"},
		"source size":        {folder{"m.toml": layer + "'x.glsl'", "x.glsl": huge}, append(asMaterial, "compile -o out.spv x.glsl"), "limit"},
		"include depth":      {includes, append(asMaterial, "compile -o out.spv i0.glsl"), "64"},
		"include count":      {doubling, asMaterial[:1], "20000"},
		"pasted macro names": {pasted("int i = M40 1;"), asMaterial, "limit"},
		"pasted arguments":   {pasted("int i = J(M40, 1);"), asMaterial, "limit"},
		"pasted long name":   {pasted("int " + nest("LONG(") + ";"), asMaterial, "limit"},
		"doubled arguments":  {pasted("int " + nest("MANY(") + ";"), asMaterial, "limit"},
		"macro expansion":    {folder{"m.toml": layer + "'x.glsl'", "x.glsl": macros + "int i = M40 1;"}, asMaterial, "limit"},
		"extends depth":      {extends, []string{"check m0.toml", "reflect m0.toml"}, "32 deep"},
		"material size":      {folder{"m.toml": huge}, asMaterial, "limit of 1 MiB"},
		"nested lists":       {folder{"m.toml": "template = " + strings.Repeat("[", 500_000) + strings.Repeat("]", 500_000)}, asMaterial, "nest"},
		"nested keys":        {folder{"m.toml": "template" + strings.Repeat(".a", 500_000) + " = 1"}, asMaterial, "nest"},
		"many keys":          {folder{"m.toml": keys.String()}, asMaterial, "16384 keys"},
		"image side":         {folder{"m.toml": textured, "x.png": pngHeader(60_000)}, asMaterial, "limit of 16384"},
		"image with no data": {folder{"m.toml": textured, "x.png": pngHeader(16_384)}, asMaterial, "cut off"},
		"unpacked entry":     {folder{"x.zip": packClaiming(t, 1, 1<<40)}, asPack, "limit of 256 MiB"},
		"unpacked size":      {folder{"x.zip": packClaiming(t, 100, 200<<20)}, asPack, "for a zip of its size"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := tc.files.write(t)
			for _, command := range tc.commands {
				cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", capped, "sh"}, strings.Fields(command)...)...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMAXPROCS=2") // each thread's stack counts
				output, err := cmd.CombinedOutput()
				if cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte(tc.want)) {
					t.Errorf("sinter %s: %v, want a refusal with %q:\n%.400s", command, err, tc.want, output)
				}
			}
		})
	}
}

// folder holds files by name.
type folder map[string]string

// huge stands for a file of a gibibyte, which takes no room on the disk.
const huge = "\x03\x02\x23\x07 and so on"

func (f folder) write(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		err := os.WriteFile(path, []byte(content), 0o644)
		if content == huge {
			err = errors.Join(err, os.Truncate(path, 1<<30))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// nestedTypes returns a module of structs, each inside the next.
func nestedTypes(bound, depth uint32) string {
	op := func(op spirv.Op, length uint32) uint32 { return length<<16 | uint32(op) }
	words := []uint32{0x07230203, 0x10300, 0, bound, 0, op(spirv.OpCapability, 2), 1, op(spirv.OpMemoryModel, 3), 0, 1, op(spirv.OpTypeFloat, 3), 1, 32}
	for id := range depth {
		words = append(words, op(spirv.OpTypeStruct, 3), id+2, id+1)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, words) // it takes any slice of numbers
	return string(data)
}

// overlappingArrays returns a module whose block of 64 KiB holds four million numbers.
func overlappingArrays(t *testing.T) string {
	return string(oracle.Assemble(t, "x.spv", spirv.Version1_3, `
		OpCapability Shader
		OpCapability Linkage
		OpMemoryModel Logical GLSL450
		OpDecorate %row ArrayStride 4
		OpDecorate %rows ArrayStride 32
		OpDecorate %P Block
		OpMemberDecorate %P 0 Offset 0
		OpDecorate %p DescriptorSet 1
		OpDecorate %p Binding 0
		OpDecorate %f LinkageAttributes "f" Export
		%void = OpTypeVoid
		%float = OpTypeFloat 32
		%uint = OpTypeInt 32 0
		%n = OpConstant %uint 2000
		%row = OpTypeArray %float %n
		%rows = OpTypeArray %row %n
		%P = OpTypeStruct %rows
		%pointer = OpTypePointer Uniform %P
		%p = OpVariable %pointer Uniform
		%F = OpTypeFunction %void
		%f = OpFunction %void None %F
		%start = OpLabel
		OpReturn
		OpFunctionEnd`).Bytes())
}

// pngHeader returns the start of a square image.
func pngHeader(side uint32) string {
	chunk := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side), 16, 6, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))) + "\x00\x00\x00\x00IDAT"
}

// packClaiming returns a zip whose entries each claim to unpack to size bytes.
func packClaiming(t *testing.T, entries int, size uint64) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for i := range entries {
		if _, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i, ".spv"), Method: zip.Deflate, UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}
