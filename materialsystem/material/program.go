package material

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
)

// program is all of a material that its values do not affect.
type program struct {
	anchor   source.Anchor
	params   *Params
	defaults []byte
	passes   []Pass // without state
	// parts and skipped are what it was made from, for making it again in another form.
	parts   []placedPart
	skipped uint64
	// lookWords is how many a row has at fixed places, in a table.
	lookWords int
}

type programKey struct {
	template *Template
	parts    hash
}

// program returns the program for the parts. After a fault it has no passes,
// but its parameters serve to check the material's values.
func (k *linking) program(earlier *program) *program {
	skipped := k.skippedPasses()
	if k.lostLibrary {
		skipped = 1<<maxPasses - 1 // its functions would all be reported missing
	}
	p, err := k.l.program(uniformBlock{}, k.template, k.parts, skipped, earlier)
	if err != nil {
		k.explainAll(batch.Split(err))
	}
	return p
}

// program finds or makes the program of some parts in a form.
func (l *Loader) program(f form, t *Template, parts []part, skipped uint64, earlier *program) (*program, error) {
	key := appendTexts(appendNumbers(make([]byte, 0, 512), skipped), f.name())
	for _, p := range parts {
		key = append(appendTexts(append(key, byte(p.role)), p.scope), p.version[:]...)
	}
	return l.programs.Get(programKey{t, xxh3.Hash128(key).Bytes()}, func(anchor source.Anchor) (*program, error) {
		b := &programBuilder{l: l, form: f, template: t, earlier: earlier}
		p := b.build(parts, skipped)
		p.anchor = anchor
		return p, b.Err()
	})
}

// programBuilder lays out and links one program.
type programBuilder struct {
	fault.List
	l        *Loader
	form     form
	template *Template
	earlier  *program
	parts    []placedPart
	bindings []reflect.Binding // by number
	spare    []Param           // room for all the parameters
	params   *Params
	defaults []byte
	// globalPlaces is by a texture's name or a block's key.
	globalPlaces  map[string]globalPlace
	globalAliases []globalAlias
	// firstVarying is a location.
	firstVarying uint32
	lookWords    int
	// handsOnRow is for the stage that is being linked.
	handsOnRow bool
}

func (b *programBuilder) build(parts []part, skipped uint64) *program {
	b.layOut(parts)
	p := &program{params: b.params, defaults: b.defaults, parts: b.parts, skipped: skipped, lookWords: b.lookWords}
	if b.Err() != nil || b.Add(b.checkHookNames()) {
		return p
	}
	var passes []linkedPass
	for i := range b.template.passes {
		if skipped>>i&1 == 0 {
			passes = append(passes, linkedPass{templatePass: &b.template.passes[i]})
		}
	}
	link := func(i int) error { return b.linkPass(&passes[i]) }
	if len(parts)-len(b.template.modules) >= manyParts {
		b.Add(batch.Run(context.Background(), len(passes), link)) // others may be waiting for the result
	} else {
		for i := range passes {
			b.Add(link(i))
		}
	}
	for i := range passes {
		p.passes = append(p.passes, b.finishPass(&passes[i]))
	}
	b.keepUsed()
	b.keepGlobalBlocks()
	if b.Err() != nil {
		p.passes = nil
	}
	engine := b.template.Layout
	withSet := slices.Concat(engine.Sets, b.form.sets(b.params.Layout))
	for i := range p.passes {
		layout := p.passes[i].Layout
		layout.Sets = engine.Sets
		layout.PushRanges = engine.PushRanges
		switch {
		case p.passes[i].UsesSet:
			layout.Sets = withSet
		case p.passes[i].UsesTable:
			layout.Sets = withSet[:len(withSet)-1]
		}
	}
	return p
}

// builtinHooks are the hooks of the built-in templates. A layer may define one
// that its own template lacks.
var builtinHooks = []string{"displace", "interpolate", "moveUV", "cutout", "surface", "directLight", "adjustLight", "ambientLight", "finish"}

// checkHookNames looks for misspelt hooks. No one link can: a layer goes only
// into the stages that call a hook which it has spelt rightly.
func (b *programBuilder) checkHookNames() error {
	options := shaderlink.Options{Hooks: b.template.Hooks, OtherHooks: builtinHooks}
	callers := make([]*shaderlink.Unit, 0, len(b.parts))
	for _, p := range b.parts {
		if p.role == layerRole {
			options.Layers = append(options.Layers, shaderlink.Layer{Name: p.scope, Unit: p.unit})
		} else {
			callers = append(callers, p.unit)
		}
	}
	return options.CheckHookNames(callers...)
}

// manyParts is how many layers and libraries make a link long enough to be worth
// a goroutine for each pass.
const manyParts = 6

// linkedPass is a pass between linking and checking.
type linkedPass struct {
	*templatePass
	linked   []linkedStage
	varyings []variable // that the fragment stage reads
}

// linkPass links a pass's stages from the last to the first, so that the vertex
// stage outputs only the varyings that the fragment stage reads. It changes
// nothing but the pass.
func (b *programBuilder) linkPass(p *linkedPass) error {
	p.linked = make([]linkedStage, len(p.stages))
	errs := make([]error, len(p.stages))
	b = b.forPass(p)
	for i, s := range slices.Backward(p.stages) {
		b.handsOnRow = p.mustHandOnRow(i)
		errs[i] = b.linkLeanly(p, i, func() (err error) {
			switch s.stage {
			case reflect.StageFragment:
				p.linked[i], p.varyings, err = b.linkFragment(s)
			case reflect.StageVertex:
				p.linked[i], err = b.linkStage(s, p.varyings)
			default:
				p.linked[i], err = b.linkStage(s, nil)
			}
			return err
		})
	}
	return errors.Join(append(errs, p.defaultUnwritten(), p.checkRows())...)
}

// finishPass checks those of a pass's stages that linked, and how they fit together.
func (b *programBuilder) finishPass(t *linkedPass) Pass {
	pass := Pass{Name: t.name}
	var entries []*reflect.EntryPoint
	for _, s := range t.linked {
		if s.Stage != nil {
			pass.Stages = append(pass.Stages, s.Stage)
			entries = append(entries, s.Entry)
			pass.UsesSet = b.noteUses(s) || pass.UsesSet
			pass.UsesTable = pass.UsesTable || s.uses.Table
		}
	}
	if len(entries) < len(t.stages) || b.Add(b.checkGlobals(t.templatePass, t.linked, t.varyings)) {
		return pass
	}
	var err error
	if pass.Layout, err = reflect.Merge(entries...); err != nil {
		for _, mismatch := range batch.Split(err) {
			b.Add(blameInput(t.linked, mismatch))
		}
	}
	if err != nil || t.stages[0].stage != reflect.StageVertex {
		return pass
	}
	pass.Inputs = pass.Stages[0].attributes()
	return pass
}

// linkFragment also returns the varyings that the stage reads.
func (b *programBuilder) linkFragment(s templateStage) (linked linkedStage, read []variable, err error) {
	var all []variable
	for i := range b.parts {
		for _, g := range b.parts[i].Varyings {
			all = append(all, variable{&b.parts[i], g})
		}
	}
	if linked, err = b.linkStage(s, all); err != nil || all == nil {
		return linked, nil, err
	}
	onlyWritten := false
	for v, use := range linked.variables {
		if v.Varying >= 0 && use.read {
			read = append(read, v)
		} else if v.Varying >= 0 {
			onlyWritten = true
		}
	}
	if onlyWritten {
		linked, err = b.linkStage(s, read)
	}
	return linked, read, err
}

// noteUses checks a stage's use of the engine's resources and records its use of
// the material's. It reports whether there is any of the second.
func (b *programBuilder) noteUses(s linkedStage) (usesSet bool) {
	for v := range s.variables {
		if v.Resource < 0 {
			for i, block := range v.part.Reflection.PushBlocks {
				if block.ID == v.ID {
					b.Add(b.template.admitPush(&v.part.Reflection.PushBlocks[i], v.Global, s.Stage.Stage, v.part.ofTemplate))
				}
			}
			continue
		}
		r, placed := &v.part.Resources[v.Resource], v.part.placements[v.Resource]
		switch {
		case b.template.owns(r):
			b.Add(b.template.admit(r, s.Stage.Stage, v.part.ofTemplate))
		case placed == nil:
			b.Addf(r.At, "%w", r.Unfit)
		case placed.isInTable():
			placed.used = true
		default:
			placed.used, usesSet = true, true
			b.bindings[placed.binding].Stages |= s.Stage.Stage
		}
	}
	return usesSet
}

// checkGlobals refuses globals that an author may think are shared between stages.
func (b *programBuilder) checkGlobals(t *templatePass, stages []linkedStage, varyings []variable) error {
	var errs []error
	writer := map[variable]reflect.Stage{}
	for _, s := range slices.Backward(stages) {
		for v, use := range s.variables {
			if use.written {
				writer[v] = s.Stage.Stage
			}
		}
	}
	for _, v := range varyings {
		if len(stages) != 2 || stages[0].Stage.Stage != reflect.StageVertex {
			errs = append(errs, v.At.Errorf("the varying %s cannot reach the fragment stage of pass %q, which does not directly follow a vertex stage; pass it in the hook's struct", v.Name, t.name))
		} else if writer[v] != reflect.StageVertex {
			errs = append(errs, v.At.Errorf("the fragment stage of pass %q reads the varying %s, which its vertex stage never writes; set it in a hook that %s calls%s",
				t.name, v.Name, stages[0].parts[0].name, b.hooksOf(stages[0].parts[0])))
		}
	}
	for _, s := range stages {
		for v, use := range s.variables {
			from := writer[v]
			if !use.read || use.written || from == 0 || s.Stage.Stage == reflect.StageFragment && v.Varying >= 0 {
				continue
			}
			fix := "each stage has its own copy, so set it in both"
			if from == reflect.StageVertex && s.Stage.Stage == reflect.StageFragment {
				fix = "add // @varying to its line to interpolate it"
			}
			errs = append(errs, v.At.Errorf("the %v stage writes the global %s and the %v stage only reads it; %s", from, v.Name, s.Stage.Stage, fix))
		}
	}
	return errors.Join(errs...)
}
