//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const modelName = "instant"

// roles are the parts that this program plays as a child of itself.
var roles = map[string]func(args []string) error{"serve": serve, "bare": bareClient}

// reply is a site note with a JSON verdict after it, and so complete for every item.
const reply = `Station: as given
Curve type: KH
Aquifer depth: 25 to 45 m
Recommendation: Drill to 45 m and screen the sand. Log the hole to confirm the depths.
{"curve_type": "KH", "label_correct": true, "curve_type_stated": "KH", "label_issue_flagged": false}`

// serve answers every chat at once, until its standard input closes.
func serve([]string) error {
	content, _ := json.Marshal(reply)
	answer := fmt.Appendf(nil, `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":%q,`+
		`"choices":[{"index":0,"message":{"role":"assistant","content":%s},"finish_reason":"stop"}],`+
		`"usage":{"prompt_tokens":300,"completion_tokens":80,"total_tokens":380}}`, modelName, content)
	var calls atomic.Int64
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		calls.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	})
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":[{"id":%q}]}`, modelName)
	})
	mux.HandleFunc("GET /v1/calls", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, calls.Swap(0)) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/v1\n", listener.Addr())
	go func() { log.Fatal(http.Serve(listener, mux)) }()
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func eachPrompt(path string, visit func(prompt string) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var item struct{ Prompts []string }
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		if err := visit(strings.Join(item.Prompts, "\n\n")); err != nil {
			return err
		}
	}
	return nil
}

// bareClient is the floor: it sends each prompt and decodes the reply, and
// neither scores nor stores it.
func bareClient(args []string) error {
	url, path := args[0], args[1]
	concurrency, err := strconv.Atoi(args[2])
	if err != nil {
		return err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}
	prompts := make(chan string)
	var workers sync.WaitGroup
	for range concurrency {
		workers.Go(func() {
			for prompt := range prompts {
				if err := bareCall(client, url, prompt); err != nil {
					log.Fatal(err)
				}
			}
		})
	}
	err = eachPrompt(path, func(prompt string) error { prompts <- prompt; return nil })
	close(prompts)
	workers.Wait()
	return err
}

func bareCall(client *http.Client, url, prompt string) error {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	body, err := json.Marshal(map[string]any{"model": modelName, "messages": []message{{"user", prompt}}})
	if err != nil {
		return err
	}
	resp, err := client.Post(url+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	var answer struct{ Choices []struct{ Message message } }
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		return err
	}
	if len(answer.Choices) == 0 {
		return errors.New("no reply")
	}
	return nil
}
