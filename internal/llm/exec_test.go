//go:build unix

package llm

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

// eachLine begins a shell loop over requests, with the request's id in $id.
const eachLine = `while read -r line; do id=${line#*\"id\":}; id=${id%%,*}; `

func shellSubject(t *testing.T, source string, options Options) *Client {
	path := filepath.Join(t.TempDir(), "my subject.sh")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return openSpec(t, Spec{Provider: Exec, Name: "sh '" + path + "'"}, Settings{}, options)
}

func saying(text string) Request { return Request{Messages: []Message{{Role: User, Content: text}}} }

func TestAProgramIsStartedOnce(t *testing.T) {
	client := shellSubject(t, eachLine+`echo; printf '{"id":%s,"text":"%s"}\r\n' $id $$; done`, Options{})
	if first, second := mustChat(t, client, question), mustChat(t, client, question); first.Text != second.Text {
		t.Errorf("got processes %s and %s", first.Text, second.Text)
	}
}

func TestAProgramMayAnswerOnceAndLeave(t *testing.T) {
	client := shellSubject(t, eachLine+`printf '{"id":%s,"text":"42"}' $id; exit; done`, Options{Retries: -1})
	for range 3 {
		mustChat(t, client, question)
	}
}

func TestConcurrentCallsGetTheirOwnReplies(t *testing.T) {
	client := shellSubject(t, eachLine+`text=${line#*\"content\":}; echo "{\"id\":$id,\"text\":${text%%\}*}}"; done`, Options{})
	var callers sync.WaitGroup
	for caller := range 4 {
		callers.Go(func() {
			for call := range 20 {
				want := strconv.Itoa(100*caller + call)
				if reply, err := client.Chat(t.Context(), saying(want)); err != nil || reply.Text != want {
					t.Errorf("got %q, %v; want %s", reply.Text, err, want)
				}
			}
		})
	}
	callers.Wait()
}

func TestABrokenProgramStopsTheRun(t *testing.T) {
	for source, says := range map[string]string{
		"echo no module named torch " + testKey + " >&2; exit 7": "(exit status 7): no module named torch [redacted]",
		"echo loading; cat":                                "not a reply: loading",
		eachLine + `echo '{"text":"42"}'; done`:            `"id"`,
		eachLine + `echo "{\"id\":$id,\"reply\":1}"; done`: `"text"`,
	} {
		_, err := shellSubject(t, source, Options{}).Chat(t.Context(), question)
		wantFailure(t, err, KindProgram, says)
	}
	_, err := openSpec(t, Spec{Provider: Exec, Name: filepath.Join(t.TempDir(), "absent")}, Settings{}, Options{}).Describe(t.Context())
	wantFailure(t, err, KindUnreachable, "absent")
}

func TestAStrayLineIsNeverTheNextReply(t *testing.T) {
	client := shellSubject(t, eachLine+`echo "{\"id\":$id,\"text\":\"right\"}"; echo "{\"id\":$id,\"text\":\"stray\"}"; done`, Options{})
	for range 3 {
		if reply := mustChat(t, client, question); reply.Text != "right" {
			t.Errorf("got %q", reply.Text)
		}
	}
}

func TestACrashOrAHangCostsOneCall(t *testing.T) {
	source := eachLine + `case $line in *crash*) exit 1;; *hang*) sleep 600;; esac; echo "{\"id\":$id,\"text\":\"42\"}"; done`
	client := shellSubject(t, source, Options{Timeout: time.Second})
	mustChat(t, client, question)
	for text, kind := range map[string]Kind{"crash": KindServer, "hang": KindTimeout} {
		_, err := client.Chat(t.Context(), saying(text))
		wantFailure(t, err, kind)
		mustChat(t, client, question)
	}
}

func TestSplitCommand(t *testing.T) {
	for command, want := range map[string][]string{
		`python3  a.py`:            {"python3", "a.py"},
		`a "b c" 'd "e' f\ g ""`:   {"a", "b c", `d "e`, "f g", ""},
		`a $HOME * ; b > c`:        {"a", "$HOME", "*", ";", "b", ">", "c"},
		`a "unclosed`:              nil,
		`a backslash-at-the-end \`: nil,
	} {
		if got, err := splitCommand(command); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}
