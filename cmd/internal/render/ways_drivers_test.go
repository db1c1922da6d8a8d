//go:build drivers

package render_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func TestManyRandomStacksLookAlikeInEachWay(t *testing.T) {
	kinds := slices.Concat(plainKinds, []layerKind{
		bricksKind,
		{"sinter/rust", "params = { amount = %.2f }"},
		{"sinter/snow", "params = { amount = %.2f }\nmask = 'textures/tread_wear.png'"},
		{"sinter/wetness", "opacity = %.2f"},
		{"sinter/clearcoat", "params = { amount = %.2f }"},
		{"sinter/sheen", "params = { roughness = %.2f }"},
		{"sinter/dissolve", "params = { amount = %.2f }"},
	})
	for _, driver := range []gputest.Driver{gputest.NewLavapipe, gputest.SwiftShader} {
		t.Run(string(driver), func(t *testing.T) {
			driver.Run(t, func() { randomStacks(t, 2, 8, kinds).expectAlike() })
		})
	}
}

func TestEveryVersion1HookDrawsInEachWay(t *testing.T) {
	gputest.OnNewerDriver(t, func() { versionOne(t, "hooks", "glass", "rusty_steel").expectAlike() })
}
