package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// The folders under testdata/frozen were written by a release and are never made
// again. Each must open whole, with every key and count that its summary holds.
func TestFrozenRunFoldersOpenWhole(t *testing.T) {
	folders, _ := filepath.Glob("testdata/frozen/*/*")
	if len(folders) == 0 {
		t.Fatal("no frozen run folders")
	}
	for _, folder := range folders {
		stored, err := os.ReadFile(filepath.Join(folder, "summary.json"))
		if err != nil {
			t.Fatal(err)
		}
		// Without its summary, every figure has to come from the journal.
		raw := t.TempDir()
		if err := os.CopyFS(raw, os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
		if err := os.Remove(filepath.Join(raw, "summary.json")); err != nil {
			t.Fatal(err)
		}
		t.Run(folder, func(t *testing.T) {
			t.Chdir(raw)
			shown, _ := runExpecting(t, exitDone, "show . --json")
			got := keysAndCounts(t, []byte(shown))
			for key, want := range keysAndCounts(t, stored) {
				if value, found := got[key]; !found || value != want {
					t.Errorf("%s: got %v (present: %v), want %v", key, value, found, want)
				}
			}
		})
	}
}

// keysAndCounts lists the keys of a summary and of its metrics, with the values that are counts.
func keysAndCounts(t *testing.T, summary []byte) map[string]any {
	var keys map[string]any
	if err := json.Unmarshal(summary, &keys); err != nil {
		t.Fatal(err)
	}
	flat := map[string]any{}
	for key := range keys {
		flat[key] = nil
	}
	for key, count := range keys["counts"].(map[string]any) {
		flat["counts."+key] = count
	}
	for _, m := range keys["metrics"].([]any) {
		metric := m.(map[string]any)
		id := metric["id"].(string)
		for key := range metric {
			flat[id+"."+key] = nil
		}
		flat[id+".k"], flat[id+".n"] = metric["k"], metric["n"]
	}
	return flat
}
