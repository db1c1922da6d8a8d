package materialsystem

import (
	"time"

	"github.com/sinter/sinter/materialsystem/internal/reload"
)

// Event says what reloading and background loading did at the start of a frame.
type Event struct {
	// Reloaded names the materials that have switched to a new version, and Loaded
	// those that have finished loading in the background.
	Reloaded, Loaded []string
	// Err is everything that is broken now, by this edit or an earlier one, with
	// files and lines. The last good versions go on drawing. The event that mends
	// the last fault has a nil Err.
	Err error
	// Unplaced names the values set on instances that the new versions have no
	// place for, as "material: parameter". They return if a later version has.
	// A value that does not fit its global's declaration is named as "global: name",
	// and one that looks misspelt as `global: rian; did you mean "rain"?`.
	Unplaced []string
	// Compiles, Links and Pipelines count the work done during the reload.
	Compiles, Links, Pipelines int
	Times                      Times
}

// Times says how long the steps of a reload took.
type Times struct {
	// Settle is the wait for the editor to finish saving.
	Settle time.Duration
	// Build is reading, compiling and linking. Compile and Link are parts of it,
	// summed over goroutines.
	Build, Compile, Link time.Duration
	// Create is making textures and pipelines, which is nearly all the driver's time.
	Create time.Duration
	// Apply is the only step on the render thread.
	Apply time.Duration
	// Total runs from noticing the save to the frame that shows it.
	Total time.Duration
}

func eventOf(r reload.Report, apply time.Duration) Event {
	return Event{
		Reloaded: r.Reloaded, Loaded: r.Loaded, Err: r.Err, Unplaced: r.Unplaced,
		Compiles: r.Compiles, Links: r.Links, Pipelines: r.Pipelines,
		Times: Times{Settle: r.Settle, Build: r.Build, Compile: r.Compile, Link: r.Link, Create: r.Create, Apply: apply, Total: r.Total},
	}
}

func (s *System) announce(event Event) {
	s.roster.note(event)
	log := s.device.Logger()
	if len(event.Reloaded) > 0 {
		log.Debug("materials reloaded", "materials", event.Reloaded, "pipelines", event.Pipelines, "took", event.Times.Total)
	}
	if s.onEvent != nil {
		s.onEvent(event)
		return
	}
	if event.Err != nil {
		log.Error("materials not loaded", "error", event.Err)
	}
	if len(event.Unplaced) > 0 {
		log.Warn("values have no place in their materials", "values", event.Unplaced)
	}
}
