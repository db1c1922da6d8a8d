package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

const dataGraph = `
	OpCapability Shader
	OpCapability VulkanMemoryModel
	OpCapability Int8
	OpCapability GraphARM
	OpCapability TensorsARM
	OpExtension "SPV_ARM_graph"
	OpExtension "SPV_ARM_tensors"
	OpMemoryModel Logical Vulkan
	OpDecorate %out DescriptorSet 0
	OpDecorate %out Binding 0
	%uint = OpTypeInt 32 0
	%one = OpConstant %uint 1
	%zero = OpConstant %uint 0
	%list = OpTypeArray %uint %one
	%shape = OpConstantComposite %list %one
	%tensor = OpTypeTensorARM %uint %one %shape
	%pointer = OpTypePointer UniformConstant %tensor
	%out = OpVariable %pointer UniformConstant
	%weights = OpGraphConstantARM %tensor 0
	%type = OpTypeGraphARM 0 %tensor
	OpGraphEntryPointARM %graph "main" %out
	%graph = OpGraphARM %type
	OpGraphSetOutputARM %weights %zero
	OpGraphEndARM`

func TestDataGraphsAreRefusedForWhatTheyAre(t *testing.T) {
	data := oracle.AssembleBytes(t, spirv.Version1_6, dataGraph)
	if _, err := oracle.Run(t, data, oracle.Path(t, "spirv-val"), "-"); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"graph.spv": string(data), "m.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'graph.spv'\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	for _, command := range []string{
		"reflect graph.spv", "link -o out.spv graph.spv", "specialize -o out.spv graph.spv", "compile -o out.spv graph.spv",
		"gen --package p -o out.go graph.spv", "check m.toml", "preview -o out.png m.toml",
	} {
		_, err := oracle.Run(t, nil, "sinter", strings.Fields(command)...)
		if text := fmt.Sprint(err); !strings.Contains(text, "graph.spv") || !strings.Contains(text, "data graphs are not supported") {
			t.Errorf("sinter %s: %v", command, err)
		}
	}
}
