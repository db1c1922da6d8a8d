package shaderlink

// Unit is a module indexed for linking.
type Unit struct{}
