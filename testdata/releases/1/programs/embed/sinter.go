package main

import (
	"context"
	"errors"
	"os"
	"unsafe"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// materials is all that the engine knows of Sinter.
type materials struct {
	device   *vulkan.Device
	system   *materialsystem.System
	forward  *materialsystem.Pass
	recorder *vulkan.Recorder
	ball     *materialsystem.Instance
}

func (m *materials) open(ctx context.Context, e *engine, dir string) (err error) {
	host := vulkan.Host{
		GetInstanceProcAddr: e.getInstanceProcAddr(), Instance: uintptr(unsafe.Pointer(e.instance)),
		PhysicalDevice: uintptr(unsafe.Pointer(e.gpu)), Device: uintptr(unsafe.Pointer(e.device)),
	}
	compiler, err := glsl.New(glsl.Options{}) // a game that ships a pack needs none
	if err != nil {
		return err
	} else if m.device, err = vulkan.Adopt(host); err != nil {
		return err
	} else if m.system, err = materialsystem.New(m.device, os.DirFS(dir), materialsystem.Options{Compiler: compiler}); err != nil {
		return err
	}
	pass := materialsystem.PassDesc{Name: "forward", Target: vulkan.Target{RenderPass: uint64(uintptr(unsafe.Pointer(e.renderPass)))}}
	pass.Target.Colors[0], pass.Target.Depth = colorFormat, depthFormat
	pass.Vertex.Buffers[0].Stride, pass.Vertex.Attributes[0].Format = vertexBytes, vulkan.RGB32F
	m.forward, m.recorder = m.system.NewPass(pass), m.device.NewRecorder(0)
	steel, err := m.system.Load(ctx, "rusty_steel.toml")
	if err != nil {
		return err
	}
	m.ball = steel.NewInstance()
	return errors.Join(m.ball.Set("rust.amount", 0.55), m.system.Watch(dir))
}

func (m *materials) beginFrame(cmd commandBuffer, frame, completed uint64) error {
	m.recorder.Reset(uintptr(unsafe.Pointer(cmd)))
	return errors.Join(m.device.BeginFrame(frame, completed), m.system.BeginFrame(m.recorder))
}

func (m *materials) bind() (draw bool, err error) { return m.forward.Bind(m.recorder, m.ball) }

func (m *materials) close() error {
	m.system.Close()
	return m.device.Close()
}
