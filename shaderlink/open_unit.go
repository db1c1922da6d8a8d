package shaderlink

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/spv/openstruct"
	"github.com/sinter/sinter/shaderlink/internal/upgrade"
	"github.com/sinter/sinter/spirv"
)

// unitStructs is what a unit knows about open structs.
type unitStructs struct {
	marks     []openMark
	defaulted map[uint32]bool // the slots that have a notes.StartsAtDefaults

	namesOnce sync.Once
	unmarked  []uint64 // set under namesOnce; see unmarkedNames

	once    sync.Once
	module  *openstruct.Module // set under once, like the next two
	outward []outwardStruct
	err     error

	reshaped map[reshaping]*reshapedUnit // under Unit.mu
}

// openMark is the hashes of a marked struct's name and of its whole spelling.
type openMark struct {
	id             spirv.ID
	name, spelling uint64
}

// outwardStruct is a struct by which a unit may meet another.
type outwardStruct struct {
	openstruct.Struct
	name              string
	nameHash, outline uint64
	description       func() xxh3.Uint128 // only a model is asked
	isOpen            bool
	symbols           []uint32 // slots of the imports, exports and plain globals whose types hold it
}

// reshaping names one of a unit's structs and describes its model.
type reshaping struct {
	id    spirv.ID
	model xxh3.Uint128
}

type reshapedUnit struct {
	unit    *Unit
	touches []openstruct.Touch
	misfits []string
}

// outwardStructs finds them on demand, since most links have no need of them.
func (u *Unit) outwardStructs() ([]outwardStruct, error) {
	s := &u.structs
	s.once.Do(func() {
		if len(s.marks)+len(u.unmarkedNames()) == 0 {
			return
		}
		s.module, s.err = openstruct.Read(u.module)
		if s.err == nil {
			s.outward = u.findOutwardStructs(s.module)
		}
	})
	return s.outward, s.err
}

func (s *unitStructs) noteMark(n notes.Note) {
	name, _, _ := strings.Cut(n.Value, "{")
	s.marks = append(s.marks, openMark{n.Target, maphash.String(hashSeed, name), maphash.String(hashSeed, n.Value)})
}

// unmarkedNames returns the hashes of the names of the other structs. That of a stripped one is hashKey.
func (u *Unit) unmarkedNames() []uint64 {
	s := &u.structs
	s.namesOnce.Do(func() {
		isMarked := map[spirv.ID]bool{}
		for _, mark := range s.marks {
			isMarked[mark.id] = true
		}
		for _, g := range u.globals[len(u.symbols):] {
			def := spirv.Inst(u.words[g.at:])
			if def.Op() == spirv.OpTypeStruct && !isMarked[def.ID(1)] {
				s.unmarked = append(s.unmarked, maphash.String(hashSeed, u.index.Name(def.ID(1))))
			}
		}
	})
	return s.unmarked
}

func (u *Unit) findOutwardStructs(m *openstruct.Module) (list []outwardStruct) {
	positions := map[spirv.ID]int{}
	inType := map[spirv.ID][]spirv.ID{}
	for i := range u.symbols {
		slot := uint32(i)
		if u.symbols[slot].hash == 0 { // it has no name that another module could use
			continue
		}
		typ := u.def(slot).Type()
		if u.isFunction(slot) {
			typ = u.def(slot).ID(4)
		}
		structs, isKnown := inType[typ]
		if !isKnown {
			structs = m.StructsIn(typ)
			inType[typ] = structs
		}
		for _, id := range structs {
			position, isListed := positions[id]
			if !isListed {
				position = len(list)
				positions[id] = position
				list = append(list, newOutwardStruct(m, id))
			}
			list[position].symbols = append(list[position].symbols, slot)
		}
	}
	return slices.DeleteFunc(list, func(s outwardStruct) bool { return s.name == "" })
}

func newOutwardStruct(m *openstruct.Module, id spirv.ID) outwardStruct {
	name := m.Index.Name(id)
	return outwardStruct{
		Struct: openstruct.Struct{Module: m, ID: id}, name: name, isOpen: m.IsOpen(id),
		nameHash: maphash.String(hashSeed, name), outline: maphash.String(hashSeed, m.Outline(id)),
		description: sync.OnceValue(func() xxh3.Uint128 { return xxh3.HashString128(m.Description(id)) }),
	}
}

// reshapedFor returns u with one struct rewritten to be like a model, which it does once. Its ids are kept.
func (u *Unit) reshapedFor(id spirv.ID, model *outwardStruct) (*reshapedUnit, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	key := reshaping{id, model.description()}
	if done := u.structs.reshaped[key]; done != nil {
		return done, nil
	}
	own, err := openstruct.Read(u.module)
	if err != nil {
		return nil, err
	}
	m, err := upgrade.MemberwiseCopies(own.Module, func(typ spirv.ID) bool { return slices.Contains(own.StructsIn(typ), id) })
	if err == nil && m != own.Module {
		own, err = openstruct.Read(m)
	}
	if err != nil {
		return nil, asBadModule(u.module, err)
	}
	result, err := openstruct.Reshape(openstruct.Struct{Module: own, ID: id}, model.Struct)
	if err != nil {
		return nil, err
	}
	done := &reshapedUnit{touches: result.Touches, misfits: result.Misfits}
	done.unit, err = index(result.Module, u.added)
	if err != nil {
		return nil, err
	}
	if u.structs.reshaped == nil {
		u.structs.reshaped = map[reshaping]*reshapedUnit{}
	}
	u.structs.reshaped[key] = done
	return done, nil
}

// initialValue returns the constant that a variable's source starts it with, or 0.
func (u *Unit) initialValue(variable uint32) spirv.ID {
	if u.structs.defaulted[variable] {
		return 0
	}
	return u.def(variable).ID(4)
}

func (s *unitStructs) noteDefaulted(slot uint32) {
	if s.defaulted == nil {
		s.defaulted = map[uint32]bool{}
	}
	s.defaulted[slot] = true
}
