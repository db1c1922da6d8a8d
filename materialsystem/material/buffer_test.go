package material_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	goreflect "reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

const buffersLayer = `struct Mixed {
	vec3 at;
	float size; // @range 0 100
	int level;  // @range -5 90
	uint id;
	bool on;
	float kept; // @default 3
	mat3 turn;
	double far;
};
readonly buffer A { Mixed items[]; } mixed;
readonly buffer B { mat4 items[]; } joints;
layout(row_major) readonly buffer C { mat4 items[]; } across;
readonly buffer D { uint count; vec3 items[]; } points;
readonly buffer E { float items[300]; } fixedList;
void paint(inout Pixel p) {}`

// loose returns a value as the lists, tables and numbers of a file, which are written one by one.
func loose(v goreflect.Value) any {
	switch v.Kind() {
	case goreflect.Slice, goreflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = loose(v.Index(i))
		}
		return list
	case goreflect.Struct:
		table := map[string]any{}
		for field, value := range v.Fields() {
			if field.IsExported() {
				table[field.Name] = loose(value)
			}
		}
		return table
	}
	return v.Interface()
}

// numbersIn returns every number of a value that can be set.
func numbersIn(v goreflect.Value) (numbers []goreflect.Value) {
	switch {
	case v.Kind() == goreflect.Slice || v.Kind() == goreflect.Array:
		for i := range v.Len() {
			numbers = append(numbers, numbersIn(v.Index(i))...)
		}
	case v.Kind() == goreflect.Struct:
		for _, field := range v.Fields() {
			numbers = append(numbers, numbersIn(field)...)
		}
	case v.CanSet():
		numbers = append(numbers, v)
	}
	return numbers
}

func setNumber(v goreflect.Value, f float64) {
	switch {
	case v.CanFloat():
		v.SetFloat(f)
	case v.CanInt():
		v.SetInt(int64(f))
	case v.CanUint():
		v.SetUint(uint64(int64(f)))
	default:
		v.SetBool(f > 40)
	}
}

func TestTypedRowsAreWrittenAsLooseOnesAre(t *testing.T) {
	type exact struct {
		At    mgl32.Vec3
		Size  float32
		Level int32
		ID    uint32
	}
	type converted struct {
		Far   float32
		On    bool
		_     [3]byte
		Level int
		ID    uint64
		Size  uint8
		At    struct{ X, Y, Z float64 }
		Turn  mgl32.Mat3
	}
	type header struct {
		Count int
		Items []mgl32.Vec3
	}
	m := loadValid(t, files{"m.toml": stack("x"), "x.glsl": layer(buffersLayer)})
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, -6, 90, 101, 1 << 31, 1 << 32, 1e300, math.MaxFloat32}
	for _, tc := range []struct {
		name  string
		value any
	}{
		{"x.mixed", make([]exact, 400)}, {"x.mixed", make([]converted, 100)},
		{"x.joints", make([]mgl32.Mat4, 5)}, {"x.joints", &[3][4][4]float64{}}, {"x.across", make([]mgl32.Mat4, 5)},
		{"x.points", &header{Items: make([]mgl32.Vec3, 7)}}, {"x.fixedList", make([]float32, 300)}, {"x.fixedList", make([]int, 300)},
	} {
		p, v := param(t, m, tc.name), goreflect.Indirect(goreflect.ValueOf(tc.value))
		numbers := numbersIn(v)
		for _, n := range numbers {
			setNumber(n, 80*random.Float64())
		}
		for round := range 40 {
			n := numbers[len(numbers)-1-random.IntN(min(len(numbers), 20))]
			if round > 0 {
				setNumber(n, odd[random.IntN(len(odd))])
			}
			got, gotErr := p.EncodeBuffer(v.Interface())
			want, wantErr := p.EncodeBuffer(loose(v))
			if !bytes.Equal(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) || round == 0 && gotErr != nil {
				t.Fatalf("%s from a %T with %v: the bytes are equal: %v; the error is %v, want %v", tc.name, tc.value, n, bytes.Equal(got, want), gotErr, wantErr)
			}
			setNumber(n, 1)
		}
	}
}
