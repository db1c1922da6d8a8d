package cpu

// Parameters is what generated setters write to. A *materialsystem.Instance is one.
type Parameters interface {
	// Set gives the parameter of a name a value, or says why it cannot.
	Set(name string, value any) error
}
