//go:build unix

package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// usage covers a process and the children that it waited for.
type usage struct{ cpu, wall, peakMiB float64 }

func (u usage) String() string { return fmt.Sprintf("%.2f\t%.2f\t%.0f", u.cpu, u.wall, u.peakMiB) }

// measure runs a command, and fails unless the server saw just so many calls.
// A child's peak memory starts from its parent's, so this process holds no prompts.
func (b *benchmark) measure(dir string, calls int, command []string) (usage, error) {
	output, err := os.Create(filepath.Join(dir, "output.txt"))
	if err != nil {
		return usage{}, err
	}
	defer output.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, b.environment(dir), output, output
	began := time.Now()
	err = cmd.Run()
	wall := time.Since(began)
	if err == nil {
		err = b.checkCalls(calls)
	}
	if err != nil {
		said, _ := os.ReadFile(output.Name())
		return usage{}, fmt.Errorf("%w\n%s", err, said[max(len(said)-2000, 0):])
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return usage{(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), wall.Seconds(), peak}, nil
}

// environment passes on no key and no proxy, and turns telemetry off.
func (b *benchmark) environment(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "OPENAI_API_KEY=unused-by-this-server", "OPENAI_BASE_URL=" + b.url,
		"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1",
		"PROMPTFOO_DISABLE_REMOTE_GENERATION=1", "DO_NOT_TRACK=1",
	}
}

func (b *benchmark) checkCalls(want int) error {
	resp, err := http.Get(b.url + "/calls")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var got int
	if _, err := fmt.Fscan(resp.Body, &got); err != nil || got != want {
		return fmt.Errorf("the server saw %d calls, want %d", got, want)
	}
	return nil
}

func (b *benchmark) startServer() (stop func(), err error) {
	cmd := exec.Command(b.self, "serve")
	cmd.Stderr = os.Stderr
	// The server ends when this pipe closes, so it cannot outlive the benchmark.
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	url, err := bufio.NewReader(stdout).ReadString('\n')
	b.url = strings.TrimSpace(url)
	return func() { _, _ = stdin.Close(), cmd.Wait() }, err
}

func (b *benchmark) promptsFile() string { return filepath.Join(b.work, "prompts.jsonl") }

// writePrompts gives every contender the prompts that assay sends.
func (b *benchmark) writePrompts() error {
	file, err := os.Create(b.promptsFile())
	if err != nil {
		return err
	}
	defer file.Close()
	cmd := exec.Command(b.assay, slices.Concat([]string{"items"}, workload(b.calls), []string{"--json"})...)
	cmd.Stdout, cmd.Stderr = file, os.Stderr
	return cmd.Run()
}
