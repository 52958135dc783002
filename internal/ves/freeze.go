package ves

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"assay/internal/format/text"
	"assay/internal/ves/curve"
)

// A Freeze fixes a blind set's text. It is stored beside the set.
type Freeze struct {
	FormatVersion int       `json:"format_version"`
	FrozenAt      time.Time `json:"frozen_at"`
	// SHA256 is of the set as UTF-8 with plain line ends, so that a checkout on Windows still matches.
	SHA256 string `json:"sha256"`
}

// FreezePath returns where a set's freeze is kept.
func FreezePath(path string) string { return path + ".frozen.json" }

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// FreezeBlind freezes a set whose form is sound, or returns its faults. A set
// that is already frozen keeps its first date.
func FreezeBlind(path string, now time.Time) (freeze Freeze, faults []error, err error) {
	data, err := text.Read(path, nil, text.MaxYAML)
	if err != nil {
		return freeze, nil, err
	}
	if _, faults, err = parseBlind(path, data); err != nil || len(faults) > 0 {
		return freeze, faults, err
	}
	if _, err := os.Stat(FreezePath(path)); err == nil {
		freeze, err = verifyFreeze(path, data)
		return freeze, nil, err
	}
	freeze = Freeze{blindVersion, now.UTC().Truncate(time.Second), digest(data)}
	encoded, err := json.MarshalIndent(freeze, "", "  ")
	if err != nil {
		return freeze, nil, err
	}
	return freeze, nil, text.WriteFile(FreezePath(path), append(encoded, '\n'))
}

// ErrChanged is the cause when a set is not the text that was frozen.
var ErrChanged = errors.New("has changed since it was frozen")

// VerifyBlind returns a set's freeze, or nil if it has none.
func VerifyBlind(path string) (*Freeze, error) {
	data, err := text.Read(path, nil, text.MaxYAML)
	if err != nil {
		return nil, err
	}
	freeze, err := verifyFreeze(path, data)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return &freeze, err
}

func verifyFreeze(path string, data []byte) (Freeze, error) {
	var freeze Freeze
	switch err := text.ReadJSON(FreezePath(path), nil, text.MB, &freeze); {
	case err != nil:
		return freeze, err
	case freeze.FormatVersion != blindVersion:
		return freeze, fmt.Errorf("%s: format_version is %d, and this assay reads %d; upgrade assay", FreezePath(path), freeze.FormatVersion, blindVersion)
	case freeze.SHA256 != digest(data):
		return freeze, fmt.Errorf("%s %w on %s; restore it, or draft a new set", path, ErrChanged, freeze.FrozenAt.Format(time.DateOnly))
	}
	return freeze, nil
}

// BlindStations returns a frozen set's stations, if it is unchanged and the
// person's answers agree with the classifier.
func BlindStations(path string) ([]Station, error) {
	data, err := text.Read(path, nil, text.MaxYAML)
	if err != nil {
		return nil, err
	}
	freeze, err := verifyFreeze(path, data)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not frozen; answer it, then run `assay ves heldout freeze %s`", path, path)
	} else if err != nil {
		return nil, err
	}
	set, faults, err := parseBlind(path, data)
	if err = errors.Join(append(faults, err)...); err != nil {
		return nil, err
	}
	var stations []Station
	var disagreements []string
	for _, answered := range set.Stations {
		s := Station{Station: curve.Station{Name: answered.Name, Site: "held-out survey", Layers: answered.Layers}, Slice: Blind, WrongKind: Heldout, Frozen: &freeze}
		expected, _ := curve.Normalise(answered.ExpectedType)
		s.Correct, _ = curve.Normalise(answered.CorrectLabel)
		s.Wrong, _ = curve.Normalise(answered.WrongLabel)
		derived := curve.Judge(s.Station).Type
		if expected != derived || !curve.Accepts(derived, s.Correct) || curve.Accepts(derived, s.Wrong) {
			disagreements = append(disagreements, fmt.Sprintf("  %s: the layers (%s) give %s, but it has expected_type %s, correct_label %s and wrong_label %s",
				s.Name, curve.Shape(s.Station), derived, expected, s.Correct, s.Wrong))
		}
		stations = append(stations, s)
	}
	if len(disagreements) > 0 {
		return nil, fmt.Errorf("%s: the frozen answers disagree with the classifier:\n%s\nDraft a new set; or correct these, delete %s, freeze again, and say so when you publish",
			path, strings.Join(disagreements, "\n"), FreezePath(path))
	}
	return stations, nil
}
