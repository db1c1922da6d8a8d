package toml

import (
	"slices"
	"strconv"

	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/reflect"
)

type stageKey struct {
	stage reflect.Stage
	key   string
}

// stageKeys lists the stages in the order that they run.
func stageKeys() []stageKey {
	return []stageKey{
		{reflect.StageTask, "task"}, {reflect.StageMesh, "mesh"}, {reflect.StageVertex, "vertex"},
		{reflect.StageTessellationControl, "tess_control"}, {reflect.StageTessellationEvaluation, "tess_evaluation"},
		{reflect.StageGeometry, "geometry"}, {reflect.StageFragment, "fragment"}, {reflect.StageCompute, "compute"},
		{reflect.StageRayGen, "raygen"}, {reflect.StageMiss, "miss"}, {reflect.StageClosestHit, "closest_hit"},
		{reflect.StageAnyHit, "any_hit"}, {reflect.StageIntersection, "intersection"}, {reflect.StageCallable, "callable"},
	}
}

// StageIndex returns a stage's position in the order that they run, or -1 if it is not one stage.
func StageIndex(stage reflect.Stage) int {
	return slices.IndexFunc(stageKeys(), func(s stageKey) bool { return s.stage == stage })
}

// StageKey returns the key under which a pass names a stage's main module.
func StageKey(stage reflect.Stage) string { return stageKeys()[StageIndex(stage)].key }

func mainKeys() (all keys[PassTable]) {
	for _, s := range stageKeys() {
		read := func(r *reader, list *tomltree.Node, p *PassTable) {
			for _, n := range oneOrMore(list) {
				p.Origins[Origin{"main", strconv.Itoa(len(p.Mains))}] = r.at(n)
				p.Mains = append(p.Mains, Main{s.stage, r.path(n)})
			}
		}
		all = append(all, field[PassTable]{keyType{s.key, oneOrList(pathValue.typ)}, read})
	}
	return all
}
