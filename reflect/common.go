package reflect

import "github.com/sinter/sinter/spirv"

// Most of a module's types are booleans and 32-bit numbers, and vectors and
// matrices of them. All modules share one read-only Type for each.

// commonIndex places a type in commonTypes. A scalar has one column and one row.
func commonIndex(kind spirv.ScalarKind, columns, rows uint32) int {
	return int(kind-spirv.ScalarBool)<<4 | int(columns-1)<<2 | int(rows-1)
}

var commonTypes = func() *[64]Type {
	table := new([64]Type)
	for kind := spirv.ScalarBool; kind <= spirv.ScalarFloat; kind++ {
		scalar := &table[commonIndex(kind, 1, 1)]
		scalar.setScalar(spirv.ScalarType{Kind: kind, Width: 32})
		for rows := uint32(2); rows <= 4; rows++ {
			vector := &table[commonIndex(kind, 1, rows)]
			vector.repeat(KindVector, scalar, rows)
			for columns := uint32(2); columns <= 4; columns++ {
				table[commonIndex(kind, columns, rows)].repeat(KindMatrix, vector, columns)
			}
		}
	}
	return table
}()

// commonSlot returns the slot of the type that in declares if it is a common one,
// or else 0. elem is the slot of a vector's or a matrix's element.
func commonSlot(m *spirv.Module, in spirv.Inst, elem slot) slot {
	switch op := in.Op(); op {
	case spirv.OpTypeVector, spirv.OpTypeMatrix:
		shift, elemKind := 0, KindScalar
		if op == spirv.OpTypeMatrix {
			shift, elemKind = 2, KindVector
		}
		if elem.role() == roleCommonType && commonTypes[elem.index()].Kind == elemKind && in[3]-2 < 3 {
			return elem | slot(in[3]-1)<<shift
		}
	case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat:
		if s, _ := m.ScalarType(in.ID(1)); s.Width == 32 {
			return slotOf(roleCommonType, commonIndex(s.Kind, 1, 1))
		}
	}
	return 0
}

// findCommonSlot is commonSlot where no slots are kept.
func findCommonSlot(m *spirv.Module, id spirv.ID) slot {
	in, elem := m.Def(id), slot(0)
	if in.Op() == spirv.OpTypeVector || in.Op() == spirv.OpTypeMatrix {
		elem = findCommonSlot(m, in.ID(2))
	}
	return commonSlot(m, in, elem)
}
