package inspect

import (
	"strconv"

	"github.com/sinter/sinter/materialsystem/material"
)

// pass is what a programmer sees of one.
type pass struct {
	Name     string    `json:"name"`
	Bindings []binding `json:"bindings"`
	Stages   []stage   `json:"stages"`
}

type binding struct {
	Set       int    `json:"set"`
	Binding   uint32 `json:"binding"`
	Name      string `json:"name"`
	Type      string `json:"type"`
	Count     string `json:"count"`
	Stages    string `json:"stages"`
	IsEngines bool   `json:"isEngines"`
}

type stage struct {
	Stage  string `json:"stage"`
	Module string `json:"module"`
	Calls  []call `json:"calls"`
}

type call struct {
	Function string `json:"function"`
	Caller   string `json:"caller"`
	Provider string `json:"provider"`
	Layer    string `json:"layer"`
}

func passesOf(m *material.Material) []pass {
	passes := []pass{}
	for _, linked := range m.Passes {
		p := pass{Name: linked.Name, Bindings: []binding{}}
		for set, layout := range linked.Layout.Sets {
			for _, b := range layout.Bindings {
				count := strconv.FormatUint(uint64(b.Count), 10)
				if b.Unbounded {
					count = "unbounded"
				}
				p.Bindings = append(p.Bindings, binding{set, b.Binding, b.Name, b.Type.String(), count, b.Stages.String(), set != int(m.Params.Set)})
			}
		}
		for _, s := range linked.Stages {
			calls := []call{}
			for _, c := range s.Calls {
				calls = append(calls, call{c.Function, c.Caller, c.Provider, c.Layer})
			}
			p.Stages = append(p.Stages, stage{s.Stage.String(), s.Module.Name(), calls})
		}
		passes = append(passes, p)
	}
	return passes
}
