// Package version says which build of assay is running.
package version

import "runtime/debug"

// stamped is set by the release script through the linker's -X flag.
var stamped string

// String returns the release's version, else the one Go derived from the
// checkout, else "devel".
func String() string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
