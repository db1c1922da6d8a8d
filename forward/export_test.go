package forward

// DrawsSceneApart reports whether the scene's textures have come from a target of their own.
func (r *Renderer) DrawsSceneApart() bool { return r.scene.target != nil }
