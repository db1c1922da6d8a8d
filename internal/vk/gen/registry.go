package main

import (
	"encoding/xml"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// registryXML is the part of vk.xml that the generator reads.
type registryXML struct {
	Types      []*typeDef    `xml:"types>type"`
	Enums      []enumGroup   `xml:"enums"`
	Commands   []*commandDef `xml:"commands>command"`
	Features   []*provider   `xml:"feature"`
	Extensions []*provider   `xml:"extensions>extension"`
}

type typeDef struct {
	Category string `xml:"category,attr"`
	NameAttr string `xml:"name,attr"`
	Name     string `xml:"name"`
	Alias    string `xml:"alias,attr"`
	API      string `xml:"api,attr"`
	Extends  string `xml:"structextends,attr"`
	Base     string `xml:"type"`
	Members  []decl `xml:"member"`
}

// decl is a struct member, a parameter or a prototype.
type decl struct {
	API    string `xml:"api,attr"`
	Values string `xml:"values,attr"`
	Type   string `xml:"type"`
	Name   string `xml:"name"`
	Length string `xml:"enum"`
	Text   string `xml:",chardata"`
}

type enumGroup struct {
	Name   string    `xml:"name,attr"`
	Values []enumDef `xml:"enum"`
}

type enumDef struct {
	Name      string `xml:"name,attr"`
	Value     string `xml:"value,attr"`
	BitPos    string `xml:"bitpos,attr"`
	Offset    string `xml:"offset,attr"`
	ExtNumber int    `xml:"extnumber,attr"`
	Dir       string `xml:"dir,attr"`
	Alias     string `xml:"alias,attr"`
	Extends   string `xml:"extends,attr"`
}

type commandDef struct {
	Name   string `xml:"name,attr"`
	Alias  string `xml:"alias,attr"`
	API    string `xml:"api,attr"`
	Proto  decl   `xml:"proto"`
	Params []decl `xml:"param"`
}

// provider is a core version or an extension.
type provider struct {
	Name       string    `xml:"name,attr"`
	Number     string    `xml:"number,attr"`
	Depends    string    `xml:"depends,attr"`
	PromotedTo string    `xml:"promotedto,attr"`
	Enums      []enumDef `xml:"require>enum"`
	Types      []typeDef `xml:"require>type"`
}

// registry is vk.xml indexed by name.
type registry struct {
	types      map[string]*typeDef
	enums      map[string]enumDef
	commands   map[string]*commandDef
	aliases    map[string][]string // of commands
	extensions map[string]*provider
}

func forVulkan(api string) bool {
	return api == "" || slices.Contains(strings.Split(api, ","), "vulkan")
}

func otherAPI(d decl) bool { return !forVulkan(d.API) }

func readRegistry(path string) (*registry, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var x registryXML
	if err := xml.Unmarshal(data, &x); err != nil {
		return nil, err
	}
	r := &registry{map[string]*typeDef{}, map[string]enumDef{}, map[string]*commandDef{}, map[string][]string{}, map[string]*provider{}}
	for _, t := range x.Types {
		if forVulkan(t.API) {
			t.Name += t.NameAttr
			t.Members = slices.DeleteFunc(t.Members, otherAPI)
			r.types[t.Name] = t
		}
	}
	for _, c := range x.Commands {
		if c.Alias != "" {
			r.aliases[c.Alias] = append(r.aliases[c.Alias], c.Name)
		} else if forVulkan(c.API) {
			c.Params = slices.DeleteFunc(c.Params, otherAPI)
			r.commands[c.Proto.Name] = c
		}
	}
	for _, g := range x.Enums {
		for _, e := range g.Values {
			e.Extends = g.Name
			r.enums[e.Name] = e
		}
	}
	for _, p := range slices.Concat(x.Features, x.Extensions) {
		r.extensions[p.Name] = p
		for _, e := range p.Enums {
			if e.ExtNumber == 0 {
				e.ExtNumber, _ = strconv.Atoi(p.Number)
			}
			if e.Value+e.BitPos+e.Offset+e.Alias != "" {
				r.enums[e.Name] = e
			}
		}
	}
	return r, nil
}

// value returns an enumerant as a Go constant expression.
func (r *registry) value(name string) string {
	switch e := r.enums[name]; {
	case e.Alias != "":
		return r.value(e.Alias)
	case e.BitPos != "":
		return "1 << " + e.BitPos
	case e.Offset != "":
		offset, _ := strconv.Atoi(e.Offset)
		return e.Dir + strconv.Itoa(1_000_000_000+(e.ExtNumber-1)*1000+offset)
	default:
		return strings.NewReplacer("(~0U)", "1<<32 - 1", "(~0ULL)", "1<<64 - 1", ".0F", ".0").Replace(e.Value)
	}
}

func (r *registry) resolve(name string) *typeDef {
	t := r.types[name]
	for t != nil && t.Alias != "" {
		t = r.types[t.Alias]
	}
	return t
}

var arrayLength = regexp.MustCompile(`\[(\d+)\]`)

// lengths returns the dimensions of an array member.
func (r *registry) lengths(d decl) (lengths []int) {
	if d.Length != "" {
		n, _ := strconv.Atoi(r.value(d.Length))
		return []int{n}
	}
	for _, m := range arrayLength.FindAllStringSubmatch(d.Text, -1) {
		n, _ := strconv.Atoi(m[1])
		lengths = append(lengths, n)
	}
	return lengths
}

func (d decl) stars() int { return strings.Count(d.Text, "*") }
