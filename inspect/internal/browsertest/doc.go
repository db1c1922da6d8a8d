// Package browsertest tests the inspector's page in headless Chromium, against the
// demo. It imports nothing of Vulkan, so that its tests are not repeated on every driver.
package browsertest
