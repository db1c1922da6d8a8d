// Package forward is the host's side of sinter/lit: a small forward renderer for
// programs that have no frame of their own, and a model for those that do.
//
// A [Renderer] owns the frame's descriptor set, the shadow map and the
// environment. Given a [Scene], it records the shadow pass and then each object's
// passes in the right order, and it supplies the scene's colour and depth to the
// layers that read them. It draws any template that asks no more of its engine
// than package scene describes.
//
// It uses only Sinter's public API, on an own or an adopted device.
// docs/forward.md describes a frame.
package forward
