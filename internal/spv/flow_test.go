package spv_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// flowModule is a module under construction whose ids below 100 are labels.
type flowModule []uint32

const (
	flowVoid, flowSignature, flowLong, flowSelector = 100, 101, 102, 103
	flowMain, flowLeft, flowRight, flowUnused       = 110, 111, 112, 113
)

func newFlowModule() *flowModule {
	m := &flowModule{0x07230203, uint32(spirv.Version1_0), 0, 200, 0}
	m.add(spirv.OpCapability, uint32(spirv.CapabilityShader))
	m.add(spirv.OpMemoryModel, 0, 1)
	m.add(spirv.OpTypeVoid, flowVoid)
	m.add(spirv.OpTypeFunction, flowSignature, flowVoid)
	m.add(spirv.OpTypeInt, flowLong, 64, 0)
	m.add(spirv.OpConstant, flowLong, flowSelector, 0, 0)
	m.add(spirv.OpFunction, flowVoid, flowMain, 0, flowSignature)
	return m
}

func (m *flowModule) add(op spirv.Op, operands ...uint32) { *m = spirv.AppendInst(*m, op, operands...) }

func (m *flowModule) block(label uint32, terminator spirv.Op, operands ...uint32) {
	m.add(spirv.OpLabel, label)
	m.add(terminator, operands...)
}

func (m *flowModule) finish(t *testing.T) *spirv.Module {
	t.Helper()
	m.add(spirv.OpFunctionEnd)
	module, err := spirv.FromWords("flow", *m)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func (m *flowModule) read(t *testing.T, f *spv.Flow) error {
	t.Helper()
	module := m.finish(t)
	return f.Read(module, spv.FunctionSpan(module, flowMain))
}

func TestFlowReadsAndSortsBlocks(t *testing.T) {
	m := newFlowModule()
	m.block(1, spirv.OpBranch, 2)
	m.add(spirv.OpLabel, 2)
	m.add(spirv.OpCopyObject, flowLong, 120, flowSelector)
	m.add(spirv.OpLoopMerge, 3, 4, 0)
	m.add(spirv.OpNoLine)
	m.add(spirv.OpSwitch, flowSelector, 5, 7, 0, 3, 8, 1, 5) // with 64-bit literals
	m.add(spirv.OpNoLine)
	m.block(3, spirv.OpReturn)
	m.block(4, spirv.OpBranch, 2) // a continue target that nothing branches to
	m.block(5, spirv.OpBranch, 3)
	var f spv.Flow
	if err := m.read(t, &f); err != nil {
		t.Fatal(err)
	}
	expect := func(what string, got []spv.BlockIndex, want ...spv.BlockIndex) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	loop := &f.Blocks[1]
	if !loop.IsLoopHeader() || f.Blocks[0].IsHeader() || len(f.Body(loop)) != 1 {
		t.Errorf("the loop is %+v", loop)
	}
	expect("construct", []spv.BlockIndex{loop.Construct.Merge, loop.Construct.Continue}, 2, 3)
	expect("found", []spv.BlockIndex{f.Find(5), f.Find(120), f.Find(99)}, 4, spv.NoBlock, spv.NoBlock)
	expect("successors", f.Successors(loop), 4, 2, 4)
	expect("structured order", f.SortStructured(), 0, 1, 4, 3, 2)
	expect("order", f.FindDominators(), 0, 1, 4, 2)
	expect("predecessors of a repeated case", f.Predecessors(4), 1)
	expect("predecessors of the merge block", f.Predecessors(2), 1, 4)
	f.KeepOnly(loop, 2)
	expect("order with one edge", f.Sort(), 0, 1, 2)
	loop.MakeDeadEnd()
	expect("order with none", f.SortStructured(), 0, 1)
}

func TestFlowRefusesMalformedFunctions(t *testing.T) {
	for want, write := range map[string]func(*flowModule){
		"it has no body":               func(*flowModule) {},
		"a block is empty":             func(m *flowModule) { m.block(1, spirv.OpNoLine) },
		"a branch leaves its function": func(m *flowModule) { m.block(1, spirv.OpBranch, flowSelector) },
	} {
		m := newFlowModule()
		write(m)
		if err := m.read(t, new(spv.Flow)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// A block dominates another if taking it away cuts the other off from the entry.
func TestDominatorsMeetTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var f spv.Flow // shared, so that what one function leaves behind would show in the next
	for range 200 {
		n := 2 + random.Uint32N(20)
		m := newFlowModule()
		for label := uint32(1); label < n; label++ {
			later := func() uint32 { return label + 1 + random.Uint32N(min(n-label, 4)) }
			m.block(label, spirv.OpSwitch, flowSelector, later(), 0, 0, later(), 1, 0, label)
		}
		m.block(n, spirv.OpBranch, 1)
		if err := m.read(t, &f); err != nil {
			t.Fatal(err)
		}
		order := f.FindDominators()
		for _, a := range order {
			reached := map[spv.BlockIndex]bool{}
			for pending := []spv.BlockIndex{0}; len(pending) > 0; pending = pending[1:] {
				if b := pending[0]; b != a && !reached[b] {
					reached[b] = true
					pending = append(pending, f.Successors(&f.Blocks[b])...)
				}
			}
			for _, b := range order {
				if f.Dominates(a, b) == reached[b] {
					t.Fatalf("Dominates(%d, %d) is %v in %v", a, b, reached[b], *m)
				}
			}
		}
	}
}

func TestCallTreeVisitsEachFunctionOnce(t *testing.T) {
	m := newFlowModule()
	next := uint32(1)
	for i, callees := range [][]uint32{{flowLeft, flowRight, flowSelector}, {flowRight}, {flowMain}, {flowLeft}} {
		if i > 0 {
			m.add(spirv.OpFunctionEnd)
			m.add(spirv.OpFunction, flowVoid, flowMain+uint32(i), 0, flowSignature)
		}
		m.add(spirv.OpLabel, 50+uint32(i))
		for _, callee := range callees {
			m.add(spirv.OpFunctionCall, flowVoid, next, callee)
			next++
		}
		m.add(spirv.OpReturn)
	}
	var visited []spirv.ID
	for _, in := range spv.CallTree(m.finish(t), flowMain) {
		if in.Op() == spirv.OpFunction {
			visited = append(visited, in.Result())
		}
	}
	if want := []spirv.ID{flowMain, flowLeft, flowRight}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v and not %d", visited, want, flowUnused)
	}
}
