package testenv

import (
	"os"
	"testing"
)

// Gauge returns the folder of a checkout of constraint-gauge, the tool that the
// winding bench is compared with. It does not ship with assay, so it is never required.
func Gauge(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("ASSAY_TEST_GAUGE")
	if dir == "" {
		t.Skip("needs a checkout of constraint-gauge; set ASSAY_TEST_GAUGE to its folder")
	}
	return dir
}
