package dxbc_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/reflect"
)

func storedNames(t testing.TB) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS("testdata"), "*.dxbc")
	if err != nil || len(names) == 0 {
		t.Fatalf("no stored shaders: %v", err)
	}
	return names
}

func TestStoredShadersAreCurrentAndValid(t *testing.T) {
	for _, name := range storedNames(t) {
		file := stored(t, name)
		if !bytes.Equal(file, assemble(t, string(stored(t, strings.TrimSuffix(name, ".dxbc")+".asm")))) {
			t.Errorf("%s is stale; run go generate", name)
		}
		translate(t, file, dxbc.Options{})
	}
}

// TestCorpus tries other projects' shaders, if SINTER_CORPUS holds any.
func TestCorpus(t *testing.T) {
	total, refused := 0, 0
	for _, folder := range filepath.SplitList(os.Getenv("SINTER_CORPUS")) {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.dxbc"))
		for _, path := range paths {
			file, err := os.ReadFile(path)
			if err == nil {
				_, err = dxbc.Translate(path, file, dxbc.Options{})
			}
			total++
			if err != nil {
				refused++
				t.Log(err)
				continue
			}
			t.Run(filepath.Base(path), func(t *testing.T) { translate(t, file, dxbc.Options{}) })
		}
	}
	if 100*refused > 3*total {
		t.Errorf("%d of %d shaders were refused", refused, total)
	}
}

const ranges = `cs_5_1
	dcl_constantbuffer[1] cb0[2][5], 3, 1
	dcl_sampler s0[1][1], 0
	dcl_resource[3] t0[4][0xffffffff], 0x5555, 2
	dcl_uav_structured u0[0][0], 16, 0
	dcl_temps 2
	dcl_thread_group 1, 1, 1
	mov r1.x, vThreadID.x
	sample_l r0.xyzw, cb0[r1.x + 2][r1.x + 0].xyxx, !t0[r1.x + 4].xyzw, s0[1], l(0)
	imm_atomic_consume r1.y, u0[0]
	store_structured u0[0].xyzw, r1.y, l(0), r0.xyzw`

func resources(t *testing.T, file []byte, options dxbc.Options) (list []string) {
	t.Helper()
	m, err := reflect.Of(translate(t, file, options))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range m.Resources {
		list = append(list, fmt.Sprint(r.Label(), " ", r.Set, ".", r.Binding, " x", r.Count))
	}
	slices.Sort(list)
	return list
}

func TestTheHostPlacesRegisters(t *testing.T) {
	file := assemble(t, ranges)
	got := resources(t, file, dxbc.Options{
		Shifts: map[dxbc.Class]uint32{dxbc.ConstantBuffer: 0, dxbc.Resource: 100, dxbc.View: 0},
		Slots:  map[dxbc.Register]dxbc.Slot{{Class: dxbc.Sampler, Number: 1}: {Set: 3, Binding: 7}},
	})
	want := []string{"cb2_space1 1.2 x4", "s1 3.7 x1", "t4_space2 2.104 x0", "u0 0.0 x1", "u0_counter 0.1 x1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	_, err := dxbc.Translate("a", file, dxbc.Options{Shifts: map[dxbc.Class]uint32{dxbc.Sampler: 0, dxbc.View: 1}})
	if err == nil || !strings.Contains(err.Error(), "s1 and u0 are both at set 0 binding 1") {
		t.Errorf("a clash gave %v", err)
	}
}

func TestNamesAndSemanticsSurvive(t *testing.T) {
	m, err := reflect.Of(translate(t, stored(t, "paint.ps.dxbc"), dxbc.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range m.Resources {
		got = append(got, r.Label())
		for _, member := range r.Type.Members {
			got = append(got, fmt.Sprint(member.Type, " ", member.Name, "@", member.Offset))
		}
	}
	for _, v := range m.EntryPoints[0].Inputs {
		if !v.IsBuiltIn {
			got = append(got, v.Semantic)
		}
	}
	if want := []string{"Params", "float gain@0", "vec3 tint@4", "filtering", "albedo", "texcoord0"}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	good := stored(t, "square.cs.dxbc")
	flipped := bytes.Clone(good)
	flipped[len(flipped)-9] ^= 1
	program := func(text string) []byte {
		return assemble(t, "cs_5_0\ndcl_temps 1\ndcl_thread_group 1, 1, 1\n"+strings.ReplaceAll(text, ";", "\n"))
	}
	for want, file := range map[string][]byte{
		"not a DXBC container":              []byte("#version 450"),
		"the file is cut off":               good[:len(good)-1],
		"at byte 4: the checksum is wrong":  flipped,
		"holds DXIL":                        bytes.Replace(good, []byte("SHEX"), []byte("DXIL"), 1),
		"mov: r1 is not declared":           program("mov r1.x, l(0)"),
		"break: it is outside any loop":     program("break"),
		"has no end":                        program("loop"),
		"endif: it is directly inside loop": program("if_nz r0.x; loop; endif"),
		"nested over 256 deep":              program(strings.Repeat("loop;", 257)),
		"recursive":                         program("call label0; ret; label label0; call label0; ret"),
		"not distinct numbers":              program("switch r0.x; case l(1); case l(1); break; endswitch"),
		"class linkage is not supported":    program("dcl_function_body 0"),
		"cannot be in this kind of shader":  program("deriv_rtx r0.x, r0.x"),
		"over the limit of 16384":           program("dcl_indexabletemp 0, 0xffffffff, 4"),
		"over the limit of 16 MiB":          make([]byte, dxbc.MaxBytes+1),
	} {
		_, err := dxbc.Translate("bad.dxbc", file, dxbc.Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "bad.dxbc: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	translate(t, good, dxbc.Options{}) // a refusal leaves nothing behind
}

func TestNothingIsKeptOfTheFile(t *testing.T) {
	file := stored(t, "paint.ps.dxbc")
	want := translate(t, bytes.Clone(file), dxbc.Options{}).Bytes()
	m := translate(t, file, dxbc.Options{})
	clear(file)
	translate(t, assemble(t, ranges), dxbc.Options{}) // in the same working memory
	if !bytes.Equal(m.Bytes(), want) {
		t.Error("the module changed with the file, or with the next translation")
	}
}

func FuzzTranslate(f *testing.F) {
	for _, name := range storedNames(f) {
		f.Add(stored(f, name))
	}
	f.Add(assemble(f, ranges))
	for _, folder := range filepath.SplitList(os.Getenv("SINTER_CORPUS")) {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.dxbc"))
		for _, path := range paths {
			if file, err := os.ReadFile(path); err == nil && len(file) < 2000 {
				f.Add(file)
			}
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := dxbc.Translate("fuzz", file, dxbc.Options{IgnoreChecksum: true})
		if err != nil {
			return
		}
		parsesAlike(t, m)
		again, err := dxbc.Translate("fuzz", file, dxbc.Options{IgnoreChecksum: true})
		if err != nil || !slices.Equal(m.Words(), again.Words()) {
			t.Errorf("a second translation differs: %v", err)
		}
	})
}
