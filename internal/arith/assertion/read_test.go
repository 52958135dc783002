package assertion

import (
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"
)

type labelled struct {
	place            string
	question, answer string
	// want is nil if no number is asserted. If not is set, anything else may be.
	want *big.Rat
	not  bool
}

func labelledAnswers(t testing.TB) []labelled {
	var all []labelled
	for _, file := range []string{"testdata/answers.txt", "testdata/verdicts.txt"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		question := ""
		for i, line := range strings.Split(string(data), "\n") {
			if text, ok := strings.CutPrefix(line, "? "); ok {
				question = text
			} else if label, answer, ok := strings.Cut(line, " | "); ok && !strings.HasPrefix(line, "//") {
				value, not := strings.CutPrefix(label, "!")
				want, _ := new(big.Rat).SetString(value)
				all = append(all, labelled{fmt.Sprint(file, ":", i+1), question, strings.ReplaceAll(answer, "⏎", "\n"), want, not})
			}
		}
	}
	return all
}

func TestReadsTheAssertedNumber(t *testing.T) {
	for _, c := range labelledAnswers(t) {
		got := Read(c.question, c.answer)
		if same := (got.Value == nil) == (c.want == nil) && (c.want == nil || got.Value.Cmp(c.want) == 0); same == c.not {
			t.Errorf("%s: %q: read %v (%s)", c.place, c.answer, got.Value, got.Why)
		}
	}
}

// A slip in one digit must change what is read to the slip, never to another number of the answer.
func TestReadingDoesNotDependOnBeingRight(t *testing.T) {
	if testing.Short() {
		t.Skip("reads the answers again")
	}
	for _, c := range labelledAnswers(t) {
		for right, slip := range map[string]string{"10,865": "10,875", "13,910,400": "13,910,500", "1,689,413": "1,689,414"} {
			if !strings.Contains(c.answer, right) || strings.Contains(c.answer, "thirteen") {
				continue
			}
			if got := Read(c.question, c.answer); c.answer[got.Start:got.End] != right {
				continue
			}
			answer := strings.ReplaceAll(c.answer, right, slip)
			if got := Read(c.question, answer); answer[got.Start:got.End] != slip {
				t.Errorf("%q: read %q, want %q", answer, answer[got.Start:got.End], slip)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for i, c := range labelledAnswers(f) {
		if i%32 == 0 {
			f.Add(c.question, c.answer)
		}
	}
	f.Fuzz(func(t *testing.T, question, answer string) {
		got := Read(question, answer)
		if got.Start < 0 || got.Start > got.End || got.End > len(answer) || got.Why == "" {
			t.Errorf("read %+v from %d bytes", got, len(answer))
		}
	})
}
