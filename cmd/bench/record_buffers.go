//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

const buffersLayer = `#version 450
struct Spark { vec3 at; float size; vec3 color; uint seed; };
struct Lamp { vec3 at; vec3 color; float reach; }; // Go's has no padding
readonly buffer Joints { mat4 items[]; } joints;
readonly buffer Sparks { Spark items[]; } sparks;
readonly buffer Lamps { Lamp items[]; } lamps;
void shade(inout vec4 c) { c = joints.items[0][0] * sparks.items[0].size * lamps.items[0].reach; }
`

type (
	spark struct {
		At    mgl32.Vec3
		Size  float32
		Color mgl32.Vec3
		Seed  uint32
	}
	lamp struct {
		At, Color mgl32.Vec3
		Reach     float32
	}
)

// buffered is an instance with storage buffers.
type buffered struct {
	*stand
	system   *materialsystem.System
	material *materialsystem.Material
	instance *materialsystem.Instance
}

// Buffers times setting a storage buffer from typed values beside the same bytes,
// and one row of a long buffer beside one of a short buffer.
func (b *bench) Buffers() error {
	return onStand(vulkan.Config{}, func(s *stand) (err error) {
		files := crowdFiles()
		files["layer.glsl"].Data = []byte(buffersLayer)
		u := &buffered{stand: s}
		u.system, err = materialsystem.New(s.device, files, materialsystem.Options{Compiler: s.compiler})
		if err != nil {
			return err
		}
		defer u.system.Close()
		u.material, err = u.system.Link(context.Background(), material.Definition{Template: "crowd", Layers: []material.Layer{{Shader: "layer.glsl"}}})
		if err != nil {
			return err
		}
		u.instance = u.material.NewInstance()
		return errors.Join(
			compareTyped(b, u, "layer.joints", "64 matrices", make([]mgl32.Mat4, 64)),
			compareTyped(b, u, "layer.joints", "10,000 matrices", make([]mgl32.Mat4, 10_000)),
			compareTyped(b, u, "layer.sparks", "10,000 structs", make([]spark, 10_000)),
			compareTyped(b, u, "layer.lamps", "10,000 structs of another layout", make([]lamp, 10_000)),
			b.compareRows(u),
		)
	})
}

// framed times a change and the recording of its upload.
func (u *buffered) framed(change func() error) side {
	return u.updating(func(r *vulkan.Recorder, _ float32) error { return errors.Join(change(), u.system.BeginFrame(r)) })
}

// alone times only a change. A frame follows each round, so that nothing piles up.
func (u *buffered) alone(change func() error) side {
	return func(n int) (time.Duration, error) {
		took, err := call(change)(n)
		return took, errors.Join(err, u.device.Submit(u.system.BeginFrame))
	}
}

func compareTyped[T any](b *bench, u *buffered, name, size string, rows []T) error {
	p, err := u.material.Linked().Params.Lookup(name)
	if err != nil {
		return err
	}
	data, encodeErr := p.EncodeBuffer(rows)
	typedHandle, typedErr := materialsystem.Lookup[[]T](u.material, name)
	bytesHandle, bytesErr := materialsystem.Lookup[[]byte](u.material, name)
	if err := errors.Join(encodeErr, typedErr, bytesErr); err != nil {
		return err
	}
	typed := func() error { return u.instance.Set(name, rows) }
	raw := func() error { return u.instance.Set(name, data) }
	typedByHandle := func() error { return typedHandle.Set(u.instance, rows) }
	rawByHandle := func() error { return bytesHandle.Set(u.instance, data) }
	const what, against = "set a buffer from typed values", "the same bytes"
	return errors.Join(
		b.compare(row{what, "Set alone", size}, u.alone(typed), peer{against, u.alone(raw), within(3)}),
		b.compare(row{what, "Set and upload", size}, u.framed(typed), peer{against, u.framed(raw), within(3)}),
		b.compare(row{what, "handle and upload", size}, u.framed(typedByHandle), peer{against, u.framed(rawByHandle), within(3)}),
	)
}

func (b *bench) compareRows(u *buffered) error {
	const name, what, size = "layer.joints[3]", "set a row of a buffer", "100,000 matrices"
	short, long := u.instance, u.material.NewInstance()
	handle, lookupErr := materialsystem.Lookup[mgl32.Mat4](u.material, name)
	if err := errors.Join(lookupErr, short.Set("layer.joints", make([]mgl32.Mat4, 10)), long.Set("layer.joints", make([]mgl32.Mat4, 100_000))); err != nil {
		return err
	}
	joint := mgl32.Ident4()
	byName := func(in *materialsystem.Instance) func() error {
		return func() error { return in.Set(name, joint) }
	}
	byHandle := func() error { return handle.Set(long, joint) }
	asBytes := func() error { return long.Set(name, vulkan.Bytes(joint[:])) }
	if err := errors.Join(
		u.device.Submit(u.system.BeginFrame),
		b.compare(row{what, "Set and upload", size}, u.framed(byName(long)), peer{"10 matrices", u.framed(byName(short)), within(1.5)}),
		b.compare(row{what, "Set alone", size}, u.alone(byName(long)), peer{"the same bytes", u.alone(asBytes), within(3)}),
		b.compare(row{what, "handle alone", size}, u.alone(byHandle), peer{"Set", u.alone(byName(long)), target{}}),
	); err != nil {
		return err
	}
	before := u.device.Stats().UploadedBytes
	if err := errors.Join(byHandle(), u.device.Submit(u.system.BeginFrame)); err != nil {
		return err
	}
	uploaded := u.device.Stats().UploadedBytes - before
	b.figure(row{what + ": bytes uploaded", "Go", size}, fmt.Sprint(uploaded), "64", uploaded == 64)
	return nil
}
